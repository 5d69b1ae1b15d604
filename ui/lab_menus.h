#pragma once

#include "app/workspace/workspace.h"

class QMenu;
class QWidget;

namespace slicewise {

// Both add their items to the menu. plot is what a PNG is made of.
void addExportItems(QMenu* menu, Workspace& workspace, QWidget* plot);
void addExperimentItems(QMenu* menu, Workspace& workspace);

} // namespace slicewise
