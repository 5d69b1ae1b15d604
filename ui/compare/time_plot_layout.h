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
    struct Spread {
        double low;
        double high;
        QRectF band;
    };
    double seconds = 0; // From the left to the right.
    std::vector<Spread> spreads;
    std::vector<Tick> ticks;      // From zero up.
    std::vector<QPolygonF> lines; // One for each lane. The newest point is at the right.
};

TimePlotLayout layOutTimePlot(const Comparison& comparison, const QRectF& area);

} // namespace slicewise
