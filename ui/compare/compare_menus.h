#pragma once

#include "app/workspace/workspace.h"

class QAction;
class QMenu;
class QWidget;

namespace slicewise {

struct RunActions {
    QList<QAction*> onlyInCompare;
    QList<QAction*> buttons; // Beside the verdict.
};

// Each adds its items to the menu. The plot is what a PNG is made of.
void addExportItems(QMenu* menu, Workspace& workspace, QWidget* plot);
RunActions addRunItems(QMenu* menu, Workspace& workspace);
void addExperimentItems(QMenu* menu, Workspace& workspace);

} // namespace slicewise
