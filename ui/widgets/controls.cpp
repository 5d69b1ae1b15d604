#include "ui/widgets/controls.h"

#include <QEvent>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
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

// A plain scroll area would keep the arrows and Page Down from the view in it.
class KeylessScrollArea final : public QScrollArea {
protected:
    void keyPressEvent(QKeyEvent* event) override { event->ignore(); }
};

template <class Label>
Label* asPlainLabel(Label* label, const char* name, const char* role)
{
    label->setObjectName(name);
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    return label;
}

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
    return asPlainLabel(new QLabel, name, role);
}

SteadyLabel* makeSteadyLabel(const char* name, const char* role)
{
    return asPlainLabel(new SteadyLabel, name, role);
}

QScrollArea* makeScrolling(QWidget* contents)
{
    auto* area = new KeylessScrollArea;
    area->setWidget(contents);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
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
