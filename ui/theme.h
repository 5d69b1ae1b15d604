#pragma once

#include "gpu/core/reading.h"

#include <QColor>

class QFormLayout;
class QLabel;
class QWidget;

namespace slicewise {

void applyTheme();

// One colour per phase, the same everywhere, from Okabe and Ito's set for colour-blind readers.
QColor phaseColour(Phase phase);
QColor laneColour(int lane);

inline const QColor pictureBackground(0x10, 0x12, 0x16);
inline const QColor trackColour(0x33, 0x39, 0x43);
inline const QColor quietTextColour(0xa5, 0xad, 0xb9);

// A label that never takes its text for mark-up. The role selects a style from the theme.
QLabel* makeLabel(const char* name, const char* role = "");

// The same, for text that changes: its length never moves anything else.
QLabel* makeSteadyLabel(const char* name, const char* role = "");

// A row of a form, with its tooltip and its name for screen readers. A check box needs no label.
void addField(QFormLayout* form, const char* name, const QString& label, QWidget* control,
              const QString& help);

// A small square of colour, for legends.
QLabel* makeSwatch(const QColor& colour);

inline QString qt(const std::string& utf8)
{
    return QString::fromStdString(utf8);
}

// Tooltips take anything that looks like mark-up for it.
inline QString plainToolTip(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>";
}

} // namespace slicewise
