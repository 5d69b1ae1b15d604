#pragma once

#include "gpu/trace/busy_times.h"
#include "gpu/trace/tally.h"

namespace slicewise::watch {

// Finds waits after which the host has nothing to read, or only a number, and goes on launching.
// Without them it would have queued that work in time.
class WaitRule {
public:
    // busy does not have the event's own work yet. The host may read managed memory after any wait.
    void see(const Event& event, const BusyTimes& busy, bool hasManagedMemory, Tallies& tallies);

private:
    struct Suspect {
        std::uint32_t site;
        std::uint32_t stream;
        Nanoseconds waited;
        Nanoseconds idleFrom;
        std::uint64_t bytes;
    };

    void suspect(const Event& event, Nanoseconds idleFrom);
    void seeWork(const Event& event);
    void startAnew(Tallies& tallies);

    std::optional<Suspect> m_suspect;
    // The last wait's site and cost. It stands once no other stream has had work before the next.
    std::optional<std::pair<std::uint32_t, Waste>> m_charge;
    std::optional<std::uint32_t> m_stream; // Of the work since the last wait.
    bool m_isWaitNeeded = false;           // By that work.
};

} // namespace slicewise::watch
