#pragma once

#include "app/workspace/workspace.h"

#include <functional>

class QWidget;

namespace slicewise {

// Each gives a file that the user has just chosen or made, and so allows.
void askForKernel(QWidget* parent, Workspace& workspace,
                  const std::function<void(const std::string&)>& use);
void askForNewKernel(QWidget* parent, Workspace& workspace,
                     const std::function<void(const std::string&)>& use);

void askForArray(QWidget* parent, Workspace& workspace, const std::string& name);

} // namespace slicewise
