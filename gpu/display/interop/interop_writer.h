#pragma once

#include "gpu/display/texture_writer.h"

namespace slicewise::cuda {

// A kernel writes the texture in place. No pixel goes to the host: only the two numbers of the
// range do. Throws DeviceError if CUDA and OpenGL are not on the same GPU.
std::unique_ptr<TextureWriter> makeInteropWriter(Texture& texture);

} // namespace slicewise::cuda
