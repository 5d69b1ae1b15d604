#pragma once

#include "gpu/inject/records.h"

#include <deque>

namespace slicewise::watch {

// When the GPU has lately been at work. Only time in which it was idle can be saved: time that the
// host spends beside a running kernel would be spent in the next wait.
class BusyTimes {
public:
    void add(Nanoseconds start, Nanoseconds end);
    Nanoseconds idleWithin(Nanoseconds start, Nanoseconds end) const;
    Nanoseconds lastEnd() const { return m_stretches.empty() ? 0 : m_stretches.back().end; }

private:
    struct Stretch {
        Nanoseconds start;
        Nanoseconds end;
    };

    std::deque<Stretch> m_stretches; // In order, and apart from each other.
};

} // namespace slicewise::watch
