#pragma once

#include "gpu/core/recipe.h"
#include "gpu/lab/race.h"

namespace slicewise {

// One short race for each output size, or for each number of slices. Against the number of slices,
// times include the set-up, since that is what more slices pay back.
class Sweeper {
public:
    // The slices must outlive it.
    Sweeper(Device& device, const Recipe& recipe, std::vector<Strategy> strategies,
            const Slices& slices, SweepAxis axis, Stalls stalls = Stalls::Counted);

    // Works for one slot, and leaves the device idle. True if that finished a point.
    bool step();

    const Sweep& sweep() const { return m_sweep; }

private:
    void startPoint(int at);
    SweepPoint finishPoint(int at) const;

    Device& m_device;
    Recipe m_recipe;
    Slices m_slices;
    Stalls m_stalls;
    std::vector<int> m_positions;
    std::optional<Race> m_race;
    Sweep m_sweep;
};

} // namespace slicewise
