#pragma once

#include "app/compare/racer.h"
#include "ui/plots/trace_plot.h"

namespace slicewise {

// A plot of the comparison, which follows the race.
class RacePlot : public Plot {
    Q_OBJECT

protected:
    RacePlot(const Racer& racer, const char* name, const QString& title);

    const Comparison& comparison() const { return m_racer.report().comparison; }
    bool isRecording() const { return m_racer.recording() != nullptr; }
    // Says why the plot has no data.
    void drawAbsence(QPainter& painter, const QString& whenRecorded) const;

private:
    const Racer& m_racer;
};

// Gives the plot one pass of each lane, opened on the first few slices. Returns the plot.
TracePlot* followRace(TracePlot* plot, const Racer& racer);

} // namespace slicewise
