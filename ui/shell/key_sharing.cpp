#include "ui/shell/key_sharing.h"

#include "ui/widgets/histogram_slider.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QSlider>
#include <QTabBar>

namespace slicewise {
namespace {

class KeySharing final : public QObject {
public:
    KeySharing(QWidget* window, std::function<void()> giveBack)
        : QObject(window), m_giveBack(std::move(giveBack))
    {
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* control = qobject_cast<QWidget*>(watched);
        if (!control || control->window() != parent())
            return false;
        switch (event->type()) {
        case QEvent::ShortcutOverride:
            if (watched != parent() || !isForFocusedControl(*static_cast<QKeyEvent*>(event)))
                return false;
            event->accept();
            return true;
        case QEvent::MouseButtonPress:
            notePress(control);
            return false;
        case QEvent::MouseButtonRelease:
            if (qobject_cast<QSlider*>(control) || qobject_cast<HistogramSlider*>(control))
                m_giveBack();
            return false;
        case QEvent::FocusIn:
            noteFocus(control, static_cast<QFocusEvent*>(event)->reason());
            return false;
        default:
            return false;
        }
    }

private:
    // A button that was clicked keeps the focus, for the keys of its card, but gives up Space.
    bool isForFocusedControl(const QKeyEvent& event) const
    {
        const QWidget* focus = QApplication::focusWidget();
        if (event.key() == Qt::Key_Space)
            return qobject_cast<const QAbstractButton*>(focus) && focus != m_clickedButton;
        const bool moves = event.key() >= Qt::Key_Home && event.key() <= Qt::Key_PageDown
                           && !(event.modifiers() & Qt::ControlModifier);
        return moves
               && (qobject_cast<const QAbstractSlider*>(focus)
                   || qobject_cast<const QTabBar*>(focus)
                   || qobject_cast<const QAbstractItemView*>(focus));
    }

    void notePress(QWidget* control)
    {
        if (qobject_cast<QAbstractButton*>(control))
            m_clickedButton = control;
        if (const auto* choice = qobject_cast<QComboBox*>(control)) {
            disconnect(m_endOfUse);
            m_endOfUse =
                connect(choice, &QComboBox::activated, this, m_giveBack, Qt::SingleShotConnection);
        }
    }

    void noteFocus(QWidget* control, Qt::FocusReason reason)
    {
        if (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason)
            m_clickedButton.clear();
        if (!qobject_cast<QLineEdit*>(control))
            return;
        // The editor of an item lies in its list's viewport.
        if (const auto* list = qobject_cast<QAbstractItemView*>(control->parent()->parent())) {
            const auto giveBackFromList = [this, list] {
                if (list->hasFocus())
                    m_giveBack();
            };
            disconnect(m_endOfUse);
            m_endOfUse = connect(list->itemDelegate(), &QAbstractItemDelegate::closeEditor, list,
                                 giveBackFromList, Qt::SingleShotConnection);
        }
    }

    std::function<void()> m_giveBack;
    QMetaObject::Connection m_endOfUse;
    QPointer<QWidget> m_clickedButton;
};

} // namespace

void shareKeys(QWidget* window, std::function<void()> giveBack)
{
    qApp->installEventFilter(new KeySharing(window, std::move(giveBack)));
}

} // namespace slicewise
