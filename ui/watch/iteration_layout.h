#pragma once

#include "gpu/trace/watch_report.h"

namespace slicewise {

struct IterationLayout {
    // Bins of the history that are taken together, with the mean of their iterations.
    struct Column {
        std::size_t firstBin;
        std::size_t endBin;
        PhaseTimes seconds;
    };

    std::vector<Column> columns;
    double usualMost = 0; // A stall may be taller, so that it does not flatten the rest.
};

IterationLayout layOutIterations(const watch::ProcessReport& process);

} // namespace slicewise
