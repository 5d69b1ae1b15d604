#pragma once

#include "gpu/display/frame.h"

#include <vector>

namespace slicewise {

// A texture of floats. Its GL context, or one that shares with it, must be current throughout.
class Texture {
public:
    explicit Texture(const TextureLayout& layout);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    unsigned name() const { return m_name; }

    // A picture may fill only a corner, so that planes of many sizes can share one texture.
    bool suits(const TextureLayout& picture) const;
    bool dwarfs(const TextureLayout& picture) const; // It has more than twice the texels.
    // The storage that should replace it: room for both, unless most of that would lie idle.
    TextureLayout grownFor(const TextureLayout& picture) const;

    void upload(const float* texels, const TextureLayout& picture);

private:
    unsigned m_name = 0;
    TextureLayout m_layout;
};

TextureLayout textureLayoutFor(const Shape& shape, bool isComposite, const Region& inView,
                               int paneSide);

// Reads a frame back, to check what was written.
std::vector<float> texelsOf(const Frame& frame);

} // namespace slicewise
