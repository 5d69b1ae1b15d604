#pragma once

#include "app/window/export_queue.h"
#include "ui/explore/figure.h"

namespace slicewise {

// For ExportOrder::drawings. The pinned recipe is given if its result is the figure's underlay.
std::vector<Drawing> drawingsOf(const Figure& figure, const std::shared_ptr<const OpenStack>& stack,
                                const Recipe& recipe, const std::optional<Recipe>& pinned);

} // namespace slicewise
