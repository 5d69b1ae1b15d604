#pragma once

#include "app/explore/region_measurer.h"
#include "ui/plots/plot.h"

namespace slicewise {

// One figure of the chosen region through Z or time, with a line for each channel that is on. A
// click goes to that place.
class RegionPlot : public Plot {
    Q_OBJECT

public:
    RegionPlot(Explorer& explorer, const RegionMeasurer& measurer);

    void setFigure(double RegionFigures::*figure);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    // By channel. Each point is a place and its value.
    std::map<int, QPolygonF> curves() const;

    Explorer& m_explorer;
    const RegionMeasurer& m_measurer;
    double RegionFigures::*m_figure = &RegionFigures::mean;
};

} // namespace slicewise
