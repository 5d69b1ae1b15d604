#pragma once

#include "gpu/trace/trace.h"

#include <set>

namespace slicewise {

struct TimeAxis {
    double start;
    double length;
    double left; // In pixels.
    double width;

    double toPixel(double time) const { return left + (time - start) * width / length; }
    double toTime(double pixel) const { return start + (pixel - left) * length / width; }
};

// One span, or several that are too narrow to be told apart.
struct Bar {
    double left = 0;
    double right = 0;
    const Span* first = nullptr;
    int spanCount = 1;
    PhaseTimes seconds;
    std::uint64_t bytes = 0;
};

// One row of a trace. Laying it out takes time in proportion to the pixels, not to the spans.
class TimelineRow {
public:
    // With labels, it has only the spans that bear one of them.
    TimelineRow(const Trace& trace, int row, const std::set<int>* labels = nullptr);

    bool isEmpty() const { return m_spans.empty(); }
    std::vector<Bar> layOut(const TimeAxis& axis) const;

private:
    struct Totals {
        PhaseTimes seconds;
        std::uint64_t bytes = 0;
    };

    std::vector<Span> m_spans;
    std::vector<Totals> m_before; // The totals before each span, and at the end.
};

} // namespace slicewise
