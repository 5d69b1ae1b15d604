#pragma once

#include "gpu/core/strategy.h"

class QWidget;

namespace slicewise {

// The strategies' loops side by side, with the lines that differ marked.
void showCode(QWidget* parent, const std::vector<Strategy>& strategies);

} // namespace slicewise
