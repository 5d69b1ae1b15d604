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

OutOfMemory noRoomFor(const TextureLayout& layout)
{
    return OutOfMemory("OpenGL could not make a picture of " + std::to_string(layout.width) + " x "
                       + std::to_string(layout.height) + ". Lower the output size.");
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
        throw noRoomFor(layout);
    }
}

Texture::~Texture()
{
    glDeleteTextures(1, &m_name);
}

bool Texture::suits(const TextureLayout& picture) const
{
    const TextureLayout wanted = grownFor(picture);
    return wanted.width == m_layout.width && wanted.height == m_layout.height
           && wanted.channels == m_layout.channels;
}

bool Texture::dwarfs(const TextureLayout& picture) const
{
    return double(m_layout.width) * m_layout.height > 2.0 * picture.width * picture.height;
}

TextureLayout Texture::grownFor(const TextureLayout& picture) const
{
    constexpr double mostSpareTexels = 4096 * 4096;
    TextureLayout grown = picture;
    grown.width = std::max(picture.width, m_layout.width);
    grown.height = std::max(picture.height, m_layout.height);
    const double spare =
        double(grown.width) * grown.height - double(picture.width) * picture.height;
    return picture.channels == m_layout.channels && spare <= mostSpareTexels ? grown : picture;
}

void Texture::upload(const float* texels, const TextureLayout& picture)
{
    glBindTexture(GL_TEXTURE_2D, m_name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture.width, picture.height, formatOf(m_layout),
                    GL_FLOAT, texels);
    glBindTexture(GL_TEXTURE_2D, 0);
    if (glGetError() != GL_NO_ERROR) // A driver may find the memory only at the first upload.
        throw noRoomFor(picture);
}

TextureLayout textureLayoutFor(const Shape& shape, bool isComposite, const Region& inView,
                               int paneSide)
{
    constexpr GLint longestSide = 8192; // Three textures for each pane add up.
    constexpr GLint partSide = 4096;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int samples = isComposite ? shape.samples : shape.samples < 3 ? 1 : 3;
    const int bands = TextureLayout{.samples = samples}.bands();
    limit = std::clamp(limit / bands, 1, longestSide / bands);
    // The shader averages a few texels for each of the screen's pixels, and can use no more.
    if (constexpr int texelsPerPixel = 3; paneSide > 0)
        limit = std::min(limit, std::max(1024, roundUp(texelsPerPixel * paneSide, 256)));
    const Stretch across =
        stretchOver(shape.width, inView.left, inView.width,
                    shape.width > limit ? std::min(limit, partSide) : shape.width);
    const Stretch down =
        stretchOver(shape.height, inView.top, inView.height,
                    shape.height > limit ? std::min(limit, partSide) : shape.height);
    return {across.texels, down.texels * bands, samples == 1 ? 1 : 4, samples,
            across.step,   down.step,           across.first,         down.first};
}

std::vector<float> texelsOf(const Frame& frame)
{
    const TextureLayout& layout = frame.layout;
    GLint width = 0;
    GLint height = 0;
    glBindTexture(GL_TEXTURE_2D, frame.texture);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    std::vector<float> stored(std::size_t(width) * height * layout.channels);
    glGetTexImage(GL_TEXTURE_2D, 0, formatOf(layout), GL_FLOAT, stored.data());
    glBindTexture(GL_TEXTURE_2D, 0);
    std::vector<float> texels;
    for (std::size_t y = 0; y < std::size_t(layout.height); ++y) {
        const float* row = &stored[y * width * layout.channels];
        texels.insert(texels.end(), row, row + layout.width * layout.channels);
    }
    return texels;
}

} // namespace slicewise
