#include "app/explore/probe.h"

#include <algorithm>
#include <cmath>

namespace slicewise {

Patch Probe::at(Analyst& analyst, Point point) const
{
    const auto [x, y] = inPixels(point);
    if (x < 0 || y < 0 || x >= m_plane.shape.width || y >= m_plane.shape.height)
        return {};
    return {pixelAt(point), analyst.values(m_plane, pixelAt(point))};
}

Patch Probe::within(Analyst& analyst, const Region& region) const
{
    constexpr int longestSide = 256;
    const PixelBox first = pixelAt({region.left, region.top});
    const PixelBox last = pixelAt({region.left + region.width, region.top + region.height});
    const PixelBox box{first.left, first.top, last.left - first.left + 1, last.top - first.top + 1};
    if (std::max(box.width, box.height) > longestSide || std::min(box.width, box.height) < 1)
        return {};
    return {box, analyst.values(m_plane, box)};
}

std::vector<double> Probe::along(Analyst& analyst, const Line& line) const
{
    const Point from = inPixels(line.from);
    const Point to = inPixels(line.to);
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const double intervals = std::clamp<double>(std::round(length), 1, Analyst::mostLinePoints - 1);
    const Point step{(to.x - from.x) / intervals, (to.y - from.y) / intervals};
    std::vector<double> values =
        analyst.line(m_plane, {from.x, from.y, step.x, step.y}, static_cast<int>(intervals) + 1);
    const Shape& shape = m_plane.shape;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto place = static_cast<double>(std::size_t(i / shape.samples));
        const Point at{from.x + place * step.x, from.y + place * step.y};
        if (std::min(at.x, at.y) < -1 || at.x > shape.width + 1 || at.y > shape.height + 1)
            values[i] = NAN;
    }
    return values;
}

PixelBox Probe::pixelAt(Point point) const
{
    const auto [x, y] = inPixels(point);
    return {static_cast<int>(std::clamp<double>(x, 0, m_plane.shape.width - 1)),
            static_cast<int>(std::clamp<double>(y, 0, m_plane.shape.height - 1)), 1, 1};
}

Region Probe::ownPartOf(const Region& region) const
{
    return {(region.left - m_extent.left) / m_extent.width,
            (region.top - m_extent.top) / m_extent.height, region.width / m_extent.width,
            region.height / m_extent.height};
}

Point Probe::inPixels(Point point) const
{
    const Region own = ownPartOf({point.x, point.y});
    return {own.left * m_plane.shape.width, own.top * m_plane.shape.height};
}

} // namespace slicewise
