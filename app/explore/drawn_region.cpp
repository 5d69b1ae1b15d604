#include "app/explore/drawn_region.h"

#include <QLineF>
#include <QRectF>

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

int firstCentreFrom(double place, int size)
{
    return static_cast<int>(std::clamp<double>(std::ceil(place - 0.5), 0, size));
}

// Where the outline crosses a height, from left to right.
std::vector<double> crossingsOf(const DrawnRegion& region, double y)
{
    const QRectF bounds = region.points.boundingRect();
    if (region.kind == RegionKind::Rectangle)
        return {bounds.left(), bounds.right()};
    if (region.kind == RegionKind::Ellipse) {
        const double height = 2 * (y - bounds.center().y()) / bounds.height();
        const double reach = bounds.width() / 2 * std::sqrt(std::max(0.0, 1 - height * height));
        return {bounds.center().x() - reach, bounds.center().x() + reach};
    }
    std::vector<double> crossings;
    for (QPointF from = region.points.back(); const QPointF to : region.points) {
        if ((from.y() <= y) != (to.y() <= y))
            crossings.push_back(from.x()
                                + (y - from.y()) / (to.y() - from.y()) * (to.x() - from.x()));
        from = to;
    }
    std::ranges::sort(crossings);
    return crossings;
}

std::vector<PixelRun> pixelsAlong(const QLineF& line, const Shape& plane)
{
    std::vector<PixelRun> runs;
    const double steps = std::max(1.0, std::round(line.length()));
    for (int step = 0; step <= steps; ++step) {
        const QPointF at = line.pointAt(step / steps);
        const auto x = static_cast<int>(std::floor(at.x()));
        const auto y = static_cast<int>(std::floor(at.y()));
        if (std::min(x, y) >= 0 && x < plane.width && y < plane.height)
            runs.push_back({y, x, x + 1});
    }
    std::ranges::stable_sort(runs, {}, &PixelRun::y);
    return runs;
}

} // namespace

std::vector<PixelRun> DrawnRegion::pixelsIn(const Shape& plane) const
{
    if (kind == RegionKind::Line)
        return pixelsAlong({points[0], points[1]}, plane);
    std::vector<PixelRun> runs;
    const PixelBox box = boxIn(plane);
    for (int y = box.top; y < box.top + box.height; ++y) {
        const std::vector<double> crossings = crossingsOf(*this, y + 0.5);
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
            const PixelRun run{y, firstCentreFrom(crossings[i], plane.width),
                               firstCentreFrom(crossings[i + 1], plane.width)};
            if (run.begin < run.end)
                runs.push_back(run);
        }
    }
    return runs;
}

PixelBox DrawnRegion::boxIn(const Shape& plane) const
{
    const QRectF bounds = points.boundingRect();
    const int left = firstCentreFrom(bounds.left(), plane.width);
    const int top = firstCentreFrom(bounds.top(), plane.height);
    return {left, top, firstCentreFrom(bounds.right(), plane.width) - left,
            firstCentreFrom(bounds.bottom(), plane.height) - top};
}

RegionSize sizeOf(const DrawnRegion& region, const StackInfo& stack)
{
    const Calibration& voxel = stack.calibration;
    const std::string unit = lengthUnitOf(stack);
    const bool isReal = voxel.x > 0 && voxel.y > 0 && !unit.empty();
    const double width = isReal ? voxel.x : 1;
    const double height = isReal ? voxel.y : 1;
    if (region.kind == RegionKind::Line) {
        const QPointF span = region.points[1] - region.points[0];
        return {std::hypot(span.x() * width, span.y() * height), isReal ? unit : "pixels"};
    }
    double pixels = 0;
    for (const PixelRun& run : region.pixelsIn(stack.shape))
        pixels += run.end - run.begin;
    return {pixels * width * height, isReal ? unit + "²" : "pixels"};
}

} // namespace slicewise
