#pragma once

#include "gpu/lab/comparison.h"

#include <QRectF>

namespace slicewise {

// An array, as wide as its pitch and as tall as its rows.
struct MappedArray {
    GridArray array;
    QRectF pixels;
    QRectF padding;
};

// One way to lay out the arrays, which several lanes may share.
struct MapBand {
    Arrays kind = Arrays::Separate;
    Layout layout = Layout::Pitched;
    ArrayTotals totals;
    QRectF place;
    std::vector<MappedArray> arrays;
};

// All bands have one scale, so an area is the same number of bytes everywhere.
std::vector<MapBand> layOutMemoryMap(std::span<const LaneResult> lanes, const QRectF& area);

} // namespace slicewise
