#pragma once

#include "gpu/trace/process_log.h"
#include "gpu/trace/watch_report.h"

#include <span>

namespace slicewise::watch {

// Bytes a second between pinned memory and the card. Until they have been measured, they are those
// of 16 lanes of PCIe 3 and of PCIe 5.
struct LinkRates {
    struct Bounds {
        double slowest = 12e9;
        double fastest = 55e9;
    };

    Bounds upload;
    Bounds download;
};

// The findings that are worth a change, the largest saving first. Those of one kind at one line are
// one, whichever stack or process they come from.
std::vector<Finding> findingsIn(std::span<const ProcessSummary> processes, const LinkRates& link);

} // namespace slicewise::watch
