#pragma once

#include "gpu/lab/lane.h"

namespace slicewise {

inline constexpr Seconds slotLength{0.005};

// Lanes that take turns on one device. One that cannot run says why, and the others run on.
class Race {
public:
    // The slices must outlive the race. Throws a DeviceError if no lane can run.
    Race(Device& device, const Recipe& recipe, std::span<const Strategy> strategies,
         const Slices& slices, Stalls stalls = Stalls::Counted);

    // Gives one slot to one lane.
    void step(Seconds length = slotLength);

    // Takes a lane out of the race, for a reason found elsewhere.
    void retire(std::size_t lane, const std::string& problem);
    bool runs(std::size_t lane) const { return m_entries[lane].lane != nullptr; }

    bool isComplete() const;
    // Complete, and run for a second: ten short passes would all fall within one moment's load.
    bool isConclusive() const { return isComplete() && m_elapsed >= 1; }
    double elapsed() const { return m_elapsed; }

    // The caller names the input and the recipe.
    Comparison comparison() const;

private:
    struct Entry {
        Strategy strategy;
        std::unique_ptr<Lane> lane = nullptr;
        std::string problem = {};
        double ranAt = 0;
    };

    Entry& nextEntry();
    void requireOneLane() const;

    Capabilities m_device;
    int m_slices;
    std::uint64_t m_workBytes;
    std::vector<Entry> m_entries;
    double m_elapsed = 0;
    Clock::time_point m_lastStepEnd;
};

} // namespace slicewise
