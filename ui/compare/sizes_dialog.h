#pragma once

#include "app/compare/racer.h"

class QWidget;

namespace slicewise {

// Asks for sizes, a type and a count, and races the lanes on noise of that kind.
void askForSizes(QWidget* parent, Racer& racer);

} // namespace slicewise
