#pragma once

#include "gpu/core/reading.h"
#include "gpu/trace/tally.h"

namespace slicewise::watch {

// A whole run in a fixed number of bins, which double in length as it goes on. Times count from the
// run's start.
class History {
public:
    static constexpr std::size_t mostBins = 256;

    struct Bin {
        PhaseTimes seconds; // Without Other, which is the rest.
        std::uint64_t mostBytes = 0;
    };

    // Makes room up to that time. The tallies' bins are joined as its own are.
    void reach(Nanoseconds time, Tallies& tallies);

    // Each of these is for times that have been reached.
    void countCall(Nanoseconds time, Tally& tally) const;
    void spend(Phase phase, Nanoseconds start, Nanoseconds end, Nanoseconds spent);
    void setBytes(Nanoseconds time, std::uint64_t bytes);

    const std::vector<Bin>& bins() const { return m_bins; }
    Nanoseconds binLength() const { return m_binLength; }

private:
    std::size_t binOf(Nanoseconds time) const;

    std::vector<Bin> m_bins{1};
    Nanoseconds m_binLength = 100'000;
    std::uint64_t m_bytes = 0;
    std::size_t m_binOfBytes = 0; // Later bins, which queued work has reached, lack their bytes.
};

} // namespace slicewise::watch
