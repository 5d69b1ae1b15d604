#pragma once

#include "app/explore/excerpt.h"
#include "app/explore/view_state.h"

namespace slicewise {

// Keeps all of the view that does not belong to the last stack.
ViewState forNewStack(ViewState view, const OpenStack& stack);

// For the next file of a folder. The place is the same along each axis, as far as that reaches.
ViewState forNeighbour(ViewState view, const Position& at, const StackInfo& before,
                       const OpenStack& stack);

// For the first picture, before the panes have said what they show.
Sight guessedSightOf(const ViewState& view, const Shape& shape);

} // namespace slicewise
