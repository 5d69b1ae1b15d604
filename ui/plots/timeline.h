#pragma once

#include "ui/plots/trace_plot.h"

namespace slicewise {

// What the host and each of the device's queues did, lane by lane.
class Timeline : public TracePlot {
    Q_OBJECT

public:
    explicit Timeline(const Racer& racer);

    // The tooltip there, if any.
    QString describe(QPointF point) const;

protected:
    void lanesChanged() override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Row {
        const TracedLane* lane;
        int number;
        TimelineRow spans;
    };

    QRectF placeOf(std::size_t row) const;
    void drawBar(QPainter& painter, const Bar& bar, const QRectF& row) const;

    std::vector<Row> m_rows;
};

} // namespace slicewise
