#pragma once

#include "gpu/display/presenter.h"

namespace slicewise {

// How results get to the screen.
struct DisplayPath {
    TextureWriterFactory makeWriter = makeHostWriter;
    bool isShared = false; // CUDA writes the textures.
    std::string reason;    // Why CUDA does not write them, in a few words.
    std::string detail;    // How pictures reach the screen and why, with what to try.
};

// A real round trip decides, never the name of the platform. Needs a current GL context.
DisplayPath chooseDisplayPath(Device& device, const std::string& renderer);

} // namespace slicewise
