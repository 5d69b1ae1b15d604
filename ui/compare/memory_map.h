#pragma once

#include "ui/compare/memory_map_layout.h"
#include "ui/compare/race_plot.h"

namespace slicewise {

// The arrays of the lanes that hold grids, to scale and with their padding.
class MemoryMap : public RacePlot {
    Q_OBJECT

public:
    explicit MemoryMap(const Racer& racer);

    std::vector<MapBand> bands() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
};

} // namespace slicewise
