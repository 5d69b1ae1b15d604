#pragma once

#include "app/explore/explorer.h"

namespace slicewise {

// The channel is counted within the frame.
Range<double> limitsOf(const Look& look, const FrameCaption& frame, int channel);
// The frame's other channels are held as they are.
void holdLimits(Explorer& explorer, int side, const FrameCaption& frame, int channel,
                Range<double> limits);
// Holds both sides at this slice's percentiles.
void holdAutomaticLimits(Explorer& explorer);

// Holds the chosen channel of the source, and of a result that has the same kind of values.
void holdWindow(Explorer& explorer, Range<double> limits);
// A scan's window suits its result too, as long as that has the same kind of values.
void shareWindow(ViewState& view, const Recipe& recipe);

// A result's steady limits depend on the slice on which its recipe was tuned, so a workspace keeps
// them, in the place of held ones.
ViewState withSteadyLimits(const Explorer& explorer);
SteadyLimits takeSteadyLimits(ViewState& saved);

} // namespace slicewise
