#pragma once

#include "ui/compare/race_plot.h"

namespace slicewise {

// Time per slice against output size or number of slices, both on logarithmic scales. The strip
// along the bottom has the colour of each clear winner.
class SweepPlot : public RacePlot {
    Q_OBJECT

public:
    explicit SweepPlot(const Racer& racer);

protected:
    void paintEvent(QPaintEvent* event) override;
};

// "Preallocated wins up to 256; no clear winner at 512; ..."
QString describeWinners(const Sweep& sweep);

} // namespace slicewise
