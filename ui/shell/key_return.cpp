#include "ui/shell/key_return.h"

#include "ui/widgets/histogram_slider.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

namespace slicewise {
namespace {

const QAbstractItemView* listEditedBy(const QWidget* control)
{
    return qobject_cast<const QLineEdit*>(control)
               ? qobject_cast<const QAbstractItemView*>(control->parentWidget()->parentWidget())
               : nullptr;
}

class KeyReturn final : public QObject {
public:
    KeyReturn(QWidget* window, std::function<void()> giveBack)
        : QObject(window), m_giveBack(std::move(giveBack))
    {
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (type != QEvent::MouseButtonPress && type != QEvent::MouseButtonRelease
            && type != QEvent::FocusIn)
            return false;
        const auto* control = qobject_cast<QWidget*>(watched);
        if (!control || control->window() != parent())
            return false;
        if (const auto* choice = qobject_cast<const QComboBox*>(control);
            choice && type == QEvent::MouseButtonPress) {
            disconnect(m_awaited);
            m_awaited =
                connect(choice, &QComboBox::activated, this, m_giveBack, Qt::SingleShotConnection);
        } else if (const auto* list = listEditedBy(control); list && type == QEvent::FocusIn) {
            const auto giveBackFromList = [this, list] {
                if (list->hasFocus())
                    m_giveBack();
            };
            disconnect(m_awaited);
            m_awaited = connect(list->itemDelegate(), &QAbstractItemDelegate::closeEditor, list,
                                giveBackFromList, Qt::SingleShotConnection);
        } else if (type == QEvent::MouseButtonRelease
                   && (qobject_cast<const QSlider*>(control)
                       || qobject_cast<const HistogramSlider*>(control))) {
            m_giveBack();
        }
        return false;
    }

private:
    std::function<void()> m_giveBack;
    QMetaObject::Connection m_awaited;
};

} // namespace

void returnKeysAfterUse(QWidget* window, std::function<void()> giveBack)
{
    qApp->installEventFilter(new KeyReturn(window, std::move(giveBack)));
}

} // namespace slicewise
