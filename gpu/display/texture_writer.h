#pragma once

#include "gpu/core/device.h"
#include "gpu/display/texture.h"

namespace slicewise {

// A way of getting planes into one texture. It lives no longer than the texture.
class TextureWriter {
public:
    virtual ~TextureWriter() = default;
    // Returns the range of the finite values, once the texture is written.
    virtual Range<float> write(const Plane& plane, const TextureLayout& layout, Queue& queue) = 0;
};

using TextureWriterFactory = std::unique_ptr<TextureWriter> (*)(Texture& texture);

// Works everywhere: brings the plane to the host, if it is not there, and uploads it.
std::unique_ptr<TextureWriter> makeHostWriter(Texture& texture);

} // namespace slicewise
