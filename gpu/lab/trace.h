#pragma once

#include "gpu/trace/trace.h"

#include <limits>
#include <memory>
#include <span>

namespace slicewise {

// A lane's trace is one pass, with the turns of other lanes cut out. This adds a slot that took so
// many seconds, and whose spans count from its own start.
void appendSlot(Trace& trace, std::span<const Span> spans, double seconds);

// A timeline opens on the first slices of a pass, where one stall would fill the view. So it gets
// the pass that stalled least there, and of equals the newest.
class TraceChoice {
public:
    // Each piece is the time of one slice. With none, no stall is seen.
    void offer(Trace trace, const std::vector<double>& pieces);
    const std::shared_ptr<const Trace>& chosen() const { return m_chosen; }

private:
    std::shared_ptr<const Trace> m_chosen;
    double m_leastStalled = std::numeric_limits<double>::infinity();
};

struct Account {
    PhaseTimes phases;
    double overlap = 0; // The phases' total less this is the length of the pass.
};

// The host's calls count only where they allocate or free: the rest is work for the device.
Account accountFor(std::span<const Span> spans, double seconds);

struct MemoryChange {
    double at;
    std::uint64_t bytes; // In use from then on.
};

std::vector<MemoryChange> memoryOverTime(const Trace& trace);

// "host", or for the rows of a device "GPU", "GPU uploads" and "GPU downloads".
std::string rowName(int row, bool isGpu);
// "allocate", "wait", "upload call" and so on.
std::string spanName(const Span& span);

} // namespace slicewise
