#pragma once

#include "app/report/qt_text.h"
#include "app/window/theme_names.h"
#include "gpu/core/reading.h"

#include <QColor>
#include <QIcon>

namespace slicewise {

void applyTheme(Theme theme = Theme::Dark);
Theme currentTheme();

// One colour per phase, the same everywhere, from Okabe and Ito's set for colour-blind readers.
QColor phaseColour(Phase phase);
QColor laneColour(int lane);

// Dark in both themes, for the pictures' sake.
inline const QColor pictureBackground(0x10, 0x12, 0x16);

QColor trackColour();
QColor quietTextColour();
QColor accentColour();

// From resources/icons.
QIcon themedIcon(const QString& name);

// With this share of white.
QColor paler(const QColor& colour, float share);

} // namespace slicewise
