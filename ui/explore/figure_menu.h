#pragma once

#include "app/explore/explorer.h"
#include "app/window/export_queue.h"

class QMenu;

namespace slicewise {

// The items that save what Explore shows as a figure or a movie.
void addFigureItems(QMenu* menu, Explorer& explorer, ExportQueue& exports);

} // namespace slicewise
