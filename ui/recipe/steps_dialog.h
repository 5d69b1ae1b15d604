#pragma once

#include "app/workspace/workspace.h"

class QWidget;

namespace slicewise {

// The recipe as text, to be changed, copied or pasted over. The dialog does not block the window.
void editStepsAsText(QWidget* parent, Workspace& workspace);

} // namespace slicewise
