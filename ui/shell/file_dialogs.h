#pragma once

#include "app/window/window_model.h"

class QWidget;

namespace slicewise {

// None of these dialogs blocks the window.
void askForFiles(QWidget* parent, Workspace& workspace);
void askForFolder(QWidget* parent, Workspace& workspace);
void askForRawFile(QWidget* parent, Workspace& workspace);

void askForSteps(QWidget* parent, Workspace& workspace);
void askWhereToSaveSteps(QWidget* parent, Workspace& workspace);

// It calls then() once the workspace has been saved.
void askWhereToSaveWorkspace(QWidget* parent, WindowModel& model, View view,
                             const std::function<void()>& then = {});

// Says how large the result is, and exports it.
void askWhereToExport(QWidget* parent, WindowModel& model);

// The input's folder, without a slash at its end. A sample has none.
QString folderOf(const Workspace& workspace);

// The input's name with another ending, in its folder.
QString nameBesideInput(const Workspace& workspace, const QString& ending);

} // namespace slicewise
