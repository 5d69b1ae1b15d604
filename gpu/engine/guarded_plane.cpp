#include "gpu/engine/guarded_plane.h"

#include <algorithm>
#include <cstring>

namespace slicewise {

GuardedPlane::GuardedPlane(Buffer buffer, const Shape& shape, std::size_t mostGuardBytes)
    : m_buffer(std::move(buffer))
{
    // The bands reach as far as the usual mistakes: a block's overhang, rows and columns swapped,
    // and a pitch in bytes taken for one in pixels.
    constexpr std::size_t overhang = 64;
    const std::size_t pixelBytes = sizeOf(shape.type) * shape.samples;
    const std::size_t pitch = roundUp<std::size_t>(shape.rowBytes() + overhang * pixelBytes, 128);
    const std::size_t mostRows = std::max<std::size_t>(mostGuardBytes / pitch, 1);
    const std::size_t reach =
        std::max<std::size_t>(shape.width, (sizeOf(shape.type) - 1) * shape.height);
    m_rowsBefore = static_cast<int>(std::min(overhang, mostRows));
    const int rows =
        m_rowsBefore + shape.height + static_cast<int>(std::min(reach + overhang, mostRows));

    const Shape whole{static_cast<int>(pitch / sizeof(double)), rows, 1, PixelType::Float64};
    m_whole = m_buffer.reserve(whole, 1, Layout::Packed);
    m_plane = {{m_whole.first.row(m_rowsBefore), shape, pitch, m_whole.first.place}};
    m_onHost = HostStack(whole, 1);
}

void GuardedPlane::fill(std::byte pattern, Queue& queue)
{
    m_pattern = pattern;
    std::fill_n(m_onHost[0].data, m_onHost.shape().bytes(), pattern);
    queue.copy(m_onHost.batch(), m_whole);
    queue.wait();
}

void GuardedPlane::fetch(Queue& queue)
{
    queue.copy(m_whole, m_onHost.batch());
    queue.wait();
}

Plane GuardedPlane::fetched() const
{
    return {m_onHost[0].row(m_rowsBefore), m_plane.shape(), m_plane.first.pitch};
}

std::optional<GuardedPlane::Spot> GuardedPlane::firstStrayWrite() const
{
    const Shape& shape = m_plane.shape();
    const auto pitch = static_cast<long>(m_plane.first.pitch);
    const auto rowBytes = static_cast<long>(shape.rowBytes());
    const long pixelBytes = rowBytes / shape.width;
    const std::vector<std::byte> untouched(pitch, m_pattern);
    for (int y = 0; y < m_whole.shape().height; ++y) {
        const long row = y - m_rowsBefore;
        const long first = row >= 0 && row < shape.height ? rowBytes : 0;
        const std::byte* bytes = m_onHost[0].row(y);
        if (std::memcmp(bytes + first, untouched.data(), pitch - first) == 0)
            continue;
        const long at =
            std::mismatch(bytes + first, bytes + pitch, untouched.begin()).first - bytes;
        // The far half of the padding is nearer to the start of the next row.
        if (at - rowBytes > pitch - at)
            return Spot{row + 1, -divideUp(pitch - at, pixelBytes)};
        return Spot{row, at / pixelBytes};
    }
    return std::nullopt;
}

} // namespace slicewise
