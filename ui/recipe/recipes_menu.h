#pragma once

#include "app/workspace/workspace.h"

class QMenu;

namespace slicewise {

// The items that save the recipe under a name, apply a saved one, and forget one.
void addNamedRecipes(QMenu* menu, Workspace& workspace);

} // namespace slicewise
