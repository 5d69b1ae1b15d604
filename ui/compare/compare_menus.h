#pragma once

#include "app/compare/racer.h"

class QAction;
class QMenu;
class QWidget;

namespace slicewise {

struct RunActions {
    QList<QAction*> onlyInCompare;
    QList<QAction*> buttons; // Beside the verdict.
};

// Each function adds its items to the menu. The plot is what a PNG is made of.
void addExportItems(QMenu* menu, Racer& racer, QWidget* plot);
RunActions addRunItems(QMenu* menu, Racer& racer);
void addExperimentItems(QMenu* menu, Racer& racer);

} // namespace slicewise
