#include "ui/shell/key_return.h"

#include "ui/widgets/histogram_slider.h"

#include <QApplication>
#include <QComboBox>
#include <QSlider>

namespace slicewise {
namespace {

class KeyReturn final : public QObject {
public:
    KeyReturn(QWidget* window, std::function<void()> giveBack)
        : QObject(window), m_giveBack(std::move(giveBack))
    {
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (type != QEvent::MouseButtonPress && type != QEvent::MouseButtonRelease)
            return false;
        const auto* control = qobject_cast<QWidget*>(watched);
        if (!control || control->window() != parent())
            return false;
        if (const auto* choice = qobject_cast<const QComboBox*>(control);
            choice && type == QEvent::MouseButtonPress) {
            disconnect(m_choosing);
            m_choosing =
                connect(choice, &QComboBox::activated, this, m_giveBack, Qt::SingleShotConnection);
        } else if (type == QEvent::MouseButtonRelease
                   && (qobject_cast<const QSlider*>(control)
                       || qobject_cast<const HistogramSlider*>(control))) {
            m_giveBack();
        }
        return false;
    }

private:
    std::function<void()> m_giveBack;
    QMetaObject::Connection m_choosing;
};

} // namespace

void returnKeysAfterMouse(QWidget* window, std::function<void()> giveBack)
{
    qApp->installEventFilter(new KeyReturn(window, std::move(giveBack)));
}

} // namespace slicewise
