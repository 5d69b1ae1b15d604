#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"

namespace slicewise {

// How a plane lies in a texture of floats. One that is too large is sampled at regular steps.
struct TextureLayout {
    int width = 0;
    int height = 0;
    int channels = 1; // Or 4 for colour: CUDA cannot write a texture of three.
    int stepX = 1;
    int stepY = 1;

    bool hasStorageOf(const TextureLayout& other) const
    {
        return width == other.width && height == other.height && channels == other.channels;
    }
};

// Alpha is left out.
SLICEWISE_PORTABLE void readTexel(const Plane& plane, const TextureLayout& layout, int x, int y,
                                  float* texel)
{
    visitType(plane.shape.type, [&](auto zero) {
        const auto* pixel = plane.row<decltype(zero)>(y * layout.stepY)
                            + std::ptrdiff_t(x) * layout.stepX * plane.shape.samples;
        for (int i = 0; i < layout.channels; ++i)
            texel[i] = static_cast<float>(pixel[i < 3 ? i : 0]);
    });
}

// Which slice a picture shows.
struct FrameCaption {
    int slice = 0;
    long lap = 0;
};

// A finished picture, ready to draw.
struct Frame {
    unsigned texture = 0;
    TextureLayout layout;
    Shape shape;
    Range<float> range{}; // Of the finite values. Empty (low > high) if there are none.
    FrameCaption caption;
    std::uint64_t serial = 0; // Counts the frames of one pane, from 1.
};

} // namespace slicewise
