#pragma once

#include "app/workspace/workspace.h"

class QWidget;

namespace slicewise {

// Asks which array or series of an input to read, and along which axes. Before anything has been
// read, the stack has only its choices.
void askHowToRead(QWidget* parent, Workspace& workspace, const Input& input,
                  const StackInfo& stack);

} // namespace slicewise
