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

TextureLayout textureLayoutFor(const Shape& shape)
{
    constexpr GLint longestSide = 8192; // Three textures for each pane add up.
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    limit = std::clamp(limit, 1, longestSide);
    const int stepX = divideUp(shape.width, limit);
    const int stepY = divideUp(shape.height, limit);
    return {divideUp(shape.width, stepX), divideUp(shape.height, stepY), shape.samples < 3 ? 1 : 4,
            stepX, stepY};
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
