#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/channel_tints.h"
#include "gpu/core/plane.h"

#include <array>

namespace slicewise {

// How a plane lies in a texture of floats. Of one that is too large, it holds the part in view,
// sampled at regular steps.
struct TextureLayout {
    int width = 0;
    int height = 0;
    int channels = 1; // Or 4 for colour: CUDA cannot write a texture of three.
    int samples = 1;  // Those of a pixel that are shown.
    int stepX = 1;
    int stepY = 1;
    int left = 0;
    int top = 0;

    // Each four samples have a band of rows, one below the other.
    SLICEWISE_PORTABLE int bands() const { return (samples + 3) / 4; }
    SLICEWISE_PORTABLE int rowsInBand() const { return height / bands(); }

    bool coversSameAs(const TextureLayout& other) const
    {
        return width == other.width && height == other.height && stepX == other.stepX
               && stepY == other.stepY && left == other.left && top == other.top;
    }
};

// Texels beyond the plane repeat its edge.
SLICEWISE_PORTABLE void readTexel(const Plane& plane, const TextureLayout& layout, int x, int y,
                                  float* texel)
{
    const Shape& shape = plane.shape;
    x = layout.left + x * layout.stepX;
    const int band = layout.samples > 4 ? y / layout.rowsInBand() : 0;
    y = layout.top + (y - band * layout.rowsInBand()) * layout.stepY;
    visitType(shape.type, [&](auto zero) {
        const auto* pixel = plane.row<decltype(zero)>(y < shape.height ? y : shape.height - 1)
                            + std::ptrdiff_t(x < shape.width ? x : shape.width - 1) * shape.samples;
        for (int i = 0; i < layout.channels; ++i)
            texel[i] = static_cast<float>(pixel[4 * band + i < layout.samples ? 4 * band + i : 0]);
    });
}

// In fractions of a picture's width and height.
struct Region {
    double left = 0;
    double top = 0;
    double width = 1;
    double height = 1;
};

inline constexpr int mostInComposite = maxSamples;

// What a picture shows.
struct FrameCaption {
    int slice = 0;
    long lap = 0;
    long request = 0;   // The explorer's, which it answers.
    Region extent = {}; // Of its source. A border or rounding can make that other than all of it.
    int channel = 0;    // The first, in a composite.
    double coarseness = 1; // How many of the stack's finest pixels one of its source's spans.
    bool isComposite = false;
    std::array<Range<double>, mostInComposite> limits = {}; // Of automatic contrast, by channel.
};

// A finished picture, ready to draw.
struct Frame {
    unsigned texture = 0;
    TextureLayout layout;
    Shape shape;
    Range<float> range{}; // Of the finite values. Empty (low > high) if there are none.
    FrameCaption caption;
    std::uint64_t serial = 0; // Counts the frames of one pane, from 1.

    // An RGB picture is one channel.
    int channelCount() const { return caption.isComposite ? shape.samples : 1; }
};

} // namespace slicewise
