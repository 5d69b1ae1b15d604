#pragma once

#include "ui/plots/trace_plot.h"

namespace slicewise {

// What the host and each of the device's queues did, lane by lane.
class Timeline : public TracePlot {
    Q_OBJECT

public:
    explicit Timeline(const char* name, int marginDigits = 32);

    // Dims all but the lane's spans with those labels. Without labels nothing is dimmed.
    void highlight(int lane, std::set<int> labels);
    // Moves to a highlighted span, unless one is in view.
    void revealHighlight();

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
        TimelineRow highlighted;
    };

    QRectF placeOf(std::size_t row) const;
    void drawBar(QPainter& painter, const Trace& trace, const Bar& bar, const QRectF& row) const;
    void drawGaps(QPainter& painter, const Trace& trace, const QRectF& row) const;

    std::vector<Row> m_rows;
    int m_highlightedLane = 0;
    std::set<int> m_highlightedLabels;
};

} // namespace slicewise
