#include "gpu/display/texture.h"

#include "gpu/core/error.h"
#include "gpu/display/gl.h"

#include <algorithm>

namespace slicewise {
namespace {

GLenum formatOf(const TextureLayout& layout)
{
    return layout.channels == 1 ? GL_RED : GL_RGBA;
}

struct Stretch {
    int texels;
    int step;
    int first;
};

// Along one axis. It has room to spare and moves in jumps, so that a small pan needs no new one.
Stretch stretchOver(int pixels, double from, double length, int texels)
{
    constexpr double spare = 1.25;
    const double seen = std::min(1.0, length * spare) * pixels;
    const int step = std::max(1, static_cast<int>(std::ceil(seen / texels)));
    const int jump = step * std::max(1, texels / 16);
    const double first = (from + length / 2) * pixels - step * (texels / 2.0);
    const int last = roundUp(std::max(0, pixels - step * texels), step);
    return {texels, step,
            static_cast<int>(std::clamp<double>(std::round(first / jump) * jump, 0, last))};
}

} // namespace

Texture::Texture(const TextureLayout& layout) : m_layout(layout)
{
    glGenTextures(1, &m_name);
    glBindTexture(GL_TEXTURE_2D, m_name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, layout.channels == 1 ? GL_R32F : GL_RGBA32F, layout.width,
                 layout.height, 0, formatOf(layout), GL_FLOAT, nullptr);
    glBindTexture(GL_TEXTURE_2D, 0);
    if (glGetError() != GL_NO_ERROR) {
        glDeleteTextures(1, &m_name);
        throw OutOfMemory("OpenGL could not make a picture of " + std::to_string(layout.width)
                          + " x " + std::to_string(layout.height) + ". Lower the output size.");
    }
}

Texture::~Texture()
{
    glDeleteTextures(1, &m_name);
}

void Texture::upload(const float* texels)
{
    glBindTexture(GL_TEXTURE_2D, m_name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, m_layout.width, m_layout.height, formatOf(m_layout),
                    GL_FLOAT, texels);
    glBindTexture(GL_TEXTURE_2D, 0);
}

TextureLayout textureLayoutFor(const Shape& shape, bool isComposite, const Region& inView)
{
    constexpr GLint longestSide = 8192; // Three textures for each pane add up.
    constexpr GLint partSide = 4096;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    limit = std::clamp(limit, 1, longestSide);
    const Stretch across =
        stretchOver(shape.width, inView.left, inView.width,
                    shape.width > limit ? std::min(limit, partSide) : shape.width);
    const Stretch down =
        stretchOver(shape.height, inView.top, inView.height,
                    shape.height > limit ? std::min(limit, partSide) : shape.height);
    const int samples = isComposite ? shape.samples : shape.samples < 3 ? 1 : 3;
    return {across.texels, down.texels, samples == 1 ? 1 : 4, samples,
            across.step,   down.step,   across.first,         down.first};
}

std::vector<float> texelsOf(const Frame& frame)
{
    const TextureLayout& layout = frame.layout;
    std::vector<float> texels(std::size_t(layout.width) * layout.height * layout.channels);
    glBindTexture(GL_TEXTURE_2D, frame.texture);
    glGetTexImage(GL_TEXTURE_2D, 0, formatOf(layout), GL_FLOAT, texels.data());
    glBindTexture(GL_TEXTURE_2D, 0);
    return texels;
}

} // namespace slicewise
