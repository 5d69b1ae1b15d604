#pragma once

#include "app/window/export_queue.h"
#include "ui/explore/figure.h"

namespace slicewise {

// Colours the planes of one of a figure's layers, and joins their channels into pictures.
class LayerWriter : public PlaneWriter {
public:
    // It sets the plan's share to the planes that the figure shows.
    LayerWriter(const Figure& figure, const FigureLayer& layer, ExportPlan& job);

    void write(const Batch& planes) final;

private:
    // The place is among all of the result's planes.
    virtual void take(QImage picture, const Position& at) = 0;

    Share m_share;
    int m_levels;
    int m_shownLevel;
    FigureColours m_colours;
    QImage m_picture;
    int m_taken = 0;
};

} // namespace slicewise
