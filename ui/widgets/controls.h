#pragma once

#include "ui/widgets/steady_label.h"

#include <QColor>
#include <QIcon>
#include <QObject>

#include <functional>

class QAction;
class QFormLayout;
class QScrollArea;
class QToolButton;
class QWidget;

namespace slicewise {

QToolButton* makeToolButton(QAction* action);

// A label that never takes its text for mark-up. The role selects a style from the theme.
QLabel* makeLabel(const char* name, const char* role = "");

// The same for text that changes.
SteadyLabel* makeSteadyLabel(const char* name, const char* role = "");

// Shows the contents whole if there is room, and else with scroll bars.
QScrollArea* makeScrolling(QWidget* contents);

// Gives a control its tooltip, and its title for screen readers.
void nameControl(QWidget* control, const char* name, const QString& title, const QString& help);

// Names a control, and adds it as a row of a form. A check box needs no label.
void addField(QFormLayout* form, const char* name, const QString& label, QWidget* control,
              const QString& help);

// In a list that scrolls, the wheel must not change a control that merely passes under the pointer.
void takeWheelOnlyWithFocus(QWidget* control);

// A small square of colour, for legends.
QWidget* makeSwatch(std::function<QColor()> colour);

QIcon swatchIcon(const QColor& colour);

// Translates text in code that belongs to no QObject.
inline QString tr(const char* text)
{
    return QObject::tr(text);
}

// Tooltips take anything that looks like mark-up for it.
inline QString plainToolTip(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>";
}

} // namespace slicewise
