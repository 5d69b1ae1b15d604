#pragma once

#include "gpu/lab/comparison.h"

#include <QPolygonF>
#include <QRectF>

namespace slicewise {

struct TimePlotLayout {
    struct Tick {
        double y;
        double seconds;
    };
    std::vector<Tick> ticks;      // From zero up.
    std::vector<QPolygonF> lines; // One for each lane. The newest point is at the right.
};

TimePlotLayout layOutTimePlot(const Comparison& comparison, const QRectF& area);

} // namespace slicewise
