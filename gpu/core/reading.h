#pragma once

#include "gpu/core/names.h"

#include <chrono>
#include <cstdint>
#include <vector>

namespace slicewise {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline double secondsSince(Clock::time_point start)
{
    return Seconds(Clock::now() - start).count();
}

// Allocate and Free are on the host's clock; Upload, Compute and Download on the device's.
// Other is the time that none of them explains.
enum class Phase { Allocate, Upload, Compute, Download, Free, Other };

inline constexpr Names<Phase, 6> phaseNames{{{
    {Phase::Allocate, "allocate"},
    {Phase::Upload, "upload"},
    {Phase::Compute, "compute"},
    {Phase::Download, "download"},
    {Phase::Free, "free"},
    {Phase::Other, "other"},
}}};

class PhaseTimes {
public:
    double& operator[](Phase phase) { return m_seconds[static_cast<std::size_t>(phase)]; }
    double operator[](Phase phase) const { return m_seconds[static_cast<std::size_t>(phase)]; }

    double total() const
    {
        double sum = 0;
        for (const double seconds : m_seconds)
            sum += seconds;
        return sum;
    }

private:
    std::array<double, phaseNames.entries.size()> m_seconds{};
};

struct Counts {
    std::uint64_t allocations = 0;
    std::uint64_t frees = 0;
    std::uint64_t bytesUploaded = 0;
    std::uint64_t bytesDownloaded = 0;

    Counts& operator+=(const Counts& more)
    {
        allocations += more.allocations;
        frees += more.frees;
        bytesUploaded += more.bytesUploaded;
        bytesDownloaded += more.bytesDownloaded;
        return *this;
    }
};

// A stretch of one row of a timeline. On the host's row it is a call, and Other is a wait. On a
// queue's row it is the work itself.
struct Span {
    double start = 0;
    double end = 0;
    std::uint64_t bytes = 0;
    int calls = 1;
    Phase phase = Phase::Other;
    int row = 0;   // Queues count from 1.
    int label = 0; // Among those of its trace, if that has any.
};

struct Reading {
    Counts counts;
    std::vector<Span> spans; // Only while timing.
};

} // namespace slicewise
