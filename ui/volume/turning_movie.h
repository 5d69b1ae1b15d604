#pragma once

#include "ui/volume/volume_pane.h"

namespace slicewise {

// Asks for a name, and records one turn of the volume about the pane's vertical, at the pane's
// size.
void askForTurningMovie(VolumePane& pane, VolumeController& controller);

} // namespace slicewise
