#pragma once

#include "app/compare/racer.h"

class QWidget;

namespace slicewise {

// The lanes' loops side by side, with the lines that differ marked, and the kernels that are
// written for steps. It opens on the loops, or on the kernel of the given step.
void showCode(QWidget* parent, Racer& racer, std::optional<int> firstStep = {});

} // namespace slicewise
