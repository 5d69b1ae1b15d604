#include "gpu/core/sink.h"
#include "gpu/display/texture_writer.h"

#include <algorithm>

namespace slicewise {
namespace {

class HostWriter final : public TextureWriter, private HostSink {
public:
    explicit HostWriter(Texture& texture) : m_texture(texture) { }

    Range<float> write(const Plane& plane, const TextureLayout& layout, Queue& queue) override
    {
        m_layout = layout;
        take({plane}, queue);
        m_texture.upload(m_texels.data(), layout);
        Range<float> range{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
        for (const float value : m_texels) {
            if (std::isfinite(value))
                range = {std::min(range.low, value), std::max(range.high, value)};
        }
        return range;
    }

private:
    void consume(const Plane& plane) override
    {
        m_texels.resize(std::size_t(m_layout.width) * m_layout.height * m_layout.channels);
        float* texel = m_texels.data();
        const bool isWholeRows = plane.shape.samples == 1 && m_layout.width == plane.shape.width
                                 && m_layout.height == plane.shape.height;
        for (int y = 0; y < m_layout.height; ++y) {
            if (isWholeRows) {
                visitType(plane.shape.type, [&](auto pixel) {
                    texel = std::copy_n(plane.row<decltype(pixel)>(y), m_layout.width, texel);
                });
                continue;
            }
            for (int x = 0; x < m_layout.width; ++x, texel += m_layout.channels)
                readTexel(plane, m_layout, x, y, texel);
        }
    }

    Texture& m_texture;
    TextureLayout m_layout;
    std::vector<float> m_texels;
};

} // namespace

std::unique_ptr<TextureWriter> makeHostWriter(Texture& texture)
{
    return std::make_unique<HostWriter>(texture);
}

} // namespace slicewise
