#pragma once

#include "app/workspace/workspace.h"

class QWidget;

namespace slicewise {

// Asks for sizes, a type and a count, and races the lanes on noise of that kind.
void askForSizes(QWidget* parent, Workspace& workspace);

} // namespace slicewise
