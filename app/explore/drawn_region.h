#pragma once

#include "app/io/stack_info.h"
#include "gpu/core/names.h"

#include <QPolygonF>

namespace slicewise {

enum class RegionKind { Rectangle, Ellipse, Polygon, Line };

inline constexpr Names<RegionKind, 4> regionKindNames{{{
    {RegionKind::Rectangle, "rectangle"},
    {RegionKind::Ellipse, "ellipse"},
    {RegionKind::Polygon, "polygon"},
    {RegionKind::Line, "line"},
}}};

// Some pixels of one row.
struct PixelRun {
    int y;
    int begin;
    int end;
};

// A shape that the user has drawn. Its points are in the source's pixels, with 0 at the corner of
// the first: a polygon's corners, a line's ends, or two opposite corners of the box.
struct DrawnRegion {
    RegionKind kind = RegionKind::Rectangle;
    std::string name;
    QPolygonF points;

    bool operator==(const DrawnRegion&) const = default;

    // The pixels whose centres lie inside, or for a line the nearest one at each step, by rows.
    std::vector<PixelRun> pixelsIn(const Shape& plane) const;
    // Of its bounds, as far as they lie on the plane. It may be empty.
    PixelBox boxIn(const Shape& plane) const;
};

struct RegionSize {
    double value = 0; // A line's length, or else the area of the region's pixels.
    std::string unit;
};

RegionSize sizeOf(const DrawnRegion& region, const StackInfo& stack);

} // namespace slicewise
