#pragma once

#include "gpu/trace/process_log.h"

namespace slicewise::watch {

struct Loop {
    std::uint64_t iterations = 0;
    Nanoseconds start = 0; // Of the first iteration, and of the last.
    Nanoseconds lastStart = 0;
    std::vector<std::uint32_t> sites; // Together they are called once in each iteration.
    std::vector<std::uint32_t> iterationsInBin;

    double secondsEach() const;
    double seconds() const { return secondsEach() * static_cast<double>(iterations); }
};

// The loop in which the process spends its time. It has no iterations if there is none.
Loop findLoop(const ProcessSummary& process);

} // namespace slicewise::watch
