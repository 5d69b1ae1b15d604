#pragma once

#include "app/window/window_model.h"

class QWidget;

namespace slicewise {

// Returns false if quitting loses nothing. Otherwise it opens a question, and calls quit() if the
// user agrees or has saved the workspace, which will open in the given view.
bool askBeforeQuitting(QWidget* window, WindowModel& model, View view,
                       const std::function<void()>& quit);

} // namespace slicewise
