#pragma once

#include "ui/compare/race_plot.h"

namespace slicewise {

// Each lane's time per slice over the last few seconds, on a band that shows its spread.
class TimePlot : public RacePlot {
    Q_OBJECT

public:
    explicit TimePlot(const Racer& racer);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace slicewise
