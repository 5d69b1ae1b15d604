#pragma once

#include "ui/plots/plot.h"
#include "ui/plots/timeline_layout.h"

#include <functional>
#include <memory>

namespace slicewise {

// A plot of traces against time. The wheel zooms, a drag pans, and a double click goes back to the
// stretch that it opened on. It keeps its traces while the user looks round in them.
class TracePlot : public Plot {
    Q_OBJECT

public:
    struct TracedLane {
        int index;
        QString title;
        std::shared_ptr<const Trace> trace;
        bool isGpu = true;

        bool operator==(const TracedLane&) const = default;
    };

    struct Scene {
        std::vector<TracedLane> lanes;
        double start = 0; // Of the stretch to open on.
        double length = 1;
        QString notice; // In place of no lanes.
    };

    // The source is asked by refresh(), and only while the plot can be seen.
    void setSource(std::function<Scene()> source) { m_source = std::move(source); }
    void refresh();
    // The next refresh takes the new traces, wherever the user has been looking.
    void letGo() { m_isHeld = false; }

    TimeAxis axis() const;

protected:
    TracePlot(const char* name, const QString& title, int marginDigits);

    void holdAt(double start);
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
    void showStretch(double start, double length);

    std::function<Scene()> m_source;
    QString m_notice;
    int m_marginDigits;
    std::vector<TracedLane> m_lanes;
    double m_start = 0;
    double m_length = 1;
    bool m_isHeld = false;
    double m_dragFrom = 0;
};

} // namespace slicewise
