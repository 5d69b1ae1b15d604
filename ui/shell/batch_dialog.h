#pragma once

#include "app/window/window_model.h"

class QWidget;

namespace slicewise {

// Process a Folder: takes each of a folder's files through the recipe, into a folder of results.
void askForBatch(QWidget* parent, WindowModel& model);

} // namespace slicewise
