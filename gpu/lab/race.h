#pragma once

#include "gpu/lab/lane.h"

namespace slicewise {

inline constexpr Seconds slotLength{0.005};

// Lanes that take turns on one device, and stay level in the number of passes they have made.
class Race {
public:
    // The slices must outlive the race.
    Race(Device& device, const Recipe& recipe, std::span<const Strategy> strategies,
         const Batch& slices);

    // Gives one slot to the lane that is furthest behind.
    void step(Seconds length = slotLength);

    bool isComplete() const;
    double elapsed() const { return m_elapsed; }

    // The caller names the input and the recipe.
    Comparison comparison() const;

private:
    Capabilities m_device;
    int m_slices;
    std::vector<std::unique_ptr<Lane>> m_lanes;
    double m_elapsed = 0;
    Clock::time_point m_lastStepEnd = Clock::now();
};

} // namespace slicewise
