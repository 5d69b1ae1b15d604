#pragma once

#include "gpu/trace/event.h"

#include <deque>
#include <string>
#include <vector>

namespace slicewise::watch {

// Calls that a change would do away with, and bounds on the time that they take.
struct Waste {
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    Nanoseconds least = 0;
    Nanoseconds most = 0;

    Waste& operator+=(const Waste& more)
    {
        calls += more.calls;
        bytes += more.bytes;
        least += more.least;
        most += more.most;
        return *this;
    }
};

// All that is remembered of one site. Its size does not grow with the number of calls.
struct Tally {
    Action action = Action::Launch;
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    Nanoseconds firstStart = 0;
    Nanoseconds lastStart = 0;
    std::uint64_t rounds = 0; // Calls that have a launch between them and the one before.
    std::uint64_t launchesBeforeFirst = 0;
    std::uint64_t launchesBefore = 0; // In the whole process, before the last call.
    // The site that releases what it makes, or downloads what it uploads.
    std::uint32_t partner = 0;
    std::vector<std::uint32_t> callsInBin; // Of the history.

    // Of blocks and handles.
    Memory memory = Memory::Plain;
    Waste making; // With their releases, and without the first of each.
    std::uint64_t releases = 0;
    std::uint64_t remakes = 0; // Calls after the first release.
    std::uint64_t bytesHeld = 0;
    // When it last held more than ever: how many, the process's launches before that, and the site
    // of the next launch with its calls until then.
    std::uint64_t mostHeld = 0;
    std::uint64_t launchesAtPeak = 0;
    std::uint32_t nextLaunch = 0;
    std::uint64_t callsOfNextLaunch = 0;

    // Of copies.
    WorkKind direction = WorkKind::Kernel;
    Waste pageable;
    std::uint64_t sameMemory = 0; // Copies of the host's memory of the one before.
    Waste joinable;
    Waste returnedUnchanged;
    std::uint64_t returnsInPlace = 0; // From the memory into which the download went.
    Waste returned;                   // Changed or not, straight after one site's download.

    Waste needlessWaits;
};

// By the number of the site. A reference stays good as more are added.
using Tallies = std::deque<Tally>;

} // namespace slicewise::watch
