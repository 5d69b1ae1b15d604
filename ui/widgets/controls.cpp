#include "ui/widgets/controls.h"

#include <QEvent>
#include <QFormLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace slicewise {
namespace {

class Swatch final : public QWidget {
public:
    explicit Swatch(std::function<QColor()> colour) : m_colour(std::move(colour))
    {
        setFixedSize(10, 10);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(m_colour());
        painter.drawRoundedRect(rect(), 2, 2);
    }

private:
    std::function<QColor()> m_colour;
};

} // namespace

void takeWheelOnlyWithFocus(QWidget* control)
{
    class WheelGuard final : public QObject {
    public:
        using QObject::QObject;

        bool eventFilter(QObject* watched, QEvent* event) override
        {
            if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
                return false;
            event->ignore();
            return true;
        }
    };
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(new WheelGuard(control));
}

QWidget* makeSwatch(std::function<QColor()> colour)
{
    return new Swatch(std::move(colour));
}

QToolButton* makeToolButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setProperty("role", "tool");
    button->setIconSize({18, 18});
    return button;
}

QLabel* makeLabel(const char* name, const char* role)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel* makeSteadyLabel(const char* name, const char* role)
{
    QLabel* label = makeLabel(name, role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QIcon swatchIcon(const QColor& colour)
{
    QPixmap square(14, 14);
    square.fill(colour);
    QIcon icon(square);
    icon.addPixmap(square, QIcon::Selected);
    return icon;
}

void nameControl(QWidget* control, const char* name, const QString& title, const QString& help)
{
    control->setObjectName(name);
    control->setAccessibleName(title);
    control->setToolTip(help);
    control->setAccessibleDescription(help);
}

void addField(QFormLayout* form, const char* name, const QString& label, QWidget* control,
              const QString& help)
{
    nameControl(control, name, QString(label).remove('&'), help);
    if (label.isEmpty())
        form->addRow(control);
    else
        form->addRow(label, control);
}

} // namespace slicewise
