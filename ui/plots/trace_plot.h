#pragma once

#include "ui/plots/plot.h"
#include "ui/plots/timeline_layout.h"

namespace slicewise {

// A plot of one pass of each lane against time. The wheel zooms, a drag pans, and a double click
// goes back to the first few slices. It keeps its passes while the user looks round in them.
class TracePlot : public Plot {
    Q_OBJECT

public:
    TimeAxis axis() const;

protected:
    struct TracedLane {
        int index;
        QString title;
        std::shared_ptr<const Trace> trace;

        bool operator==(const TracedLane&) const = default;
    };

    TracePlot(const Racer& racer, const char* name, const QString& title, int marginDigits);

    const std::vector<TracedLane>& lanes() const { return m_lanes; }
    QRectF place() const { return area(m_marginDigits); }
    virtual void lanesChanged() = 0;
    // Returns false, and draws a notice, if there is nothing to plot.
    bool drawFrame(QPainter& painter) const;

    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void takeLanes();
    void showStretch(double start, double length);

    int m_marginDigits;
    std::vector<TracedLane> m_lanes;
    double m_start = 0;
    double m_length = 1;
    bool m_isHeld = false;
    double m_dragFrom = 0;
};

} // namespace slicewise
