#pragma once

#include "app/watch/watch_controller.h"
#include "ui/plots/plot.h"

namespace slicewise {

// A plot of the busiest process's whole run.
class HistoryPlot : public Plot {
    Q_OBJECT

protected:
    HistoryPlot(const WatchController& controller, const char* name, const QString& title);

    // Null if there is nothing to plot.
    const watch::ProcessReport* process() const;
    QRectF place() const { return area(9); }
    double xOfBin(std::size_t bin) const;
    void drawTimeMarks(QPainter& painter) const;

private:
    const WatchController& m_controller;
};

// The time of one iteration, by phase.
class IterationPlot : public HistoryPlot {
    Q_OBJECT

public:
    explicit IterationPlot(const WatchController& controller);

protected:
    void paintEvent(QPaintEvent* event) override;
};

// The device memory that the program holds.
class HeldMemoryPlot : public HistoryPlot {
    Q_OBJECT

public:
    explicit HeldMemoryPlot(const WatchController& controller);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace slicewise
