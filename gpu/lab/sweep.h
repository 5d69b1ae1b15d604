#pragma once

#include "gpu/lab/race.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// One short race for each output size, or for each number of slices. Against the number of slices,
// times include the set-up, since that is what more slices pay back.
class Sweeper {
public:
    // The slices must outlive it. A command's sweep has a budget, which its points share.
    Sweeper(Device& device, const Recipe& recipe, std::vector<Strategy> strategies,
            const Slices& slices, SweepAxis axis, std::optional<Seconds> budget = {});

    // Works for one slot, and leaves the device idle. True if that finished a point.
    bool advance();

    const Sweep& sweep() const { return m_sweep; }

private:
    Recipe recipeAtSize(int at) const;
    void startPoint(int at);
    SweepPoint finishPoint(int at) const;

    Device& m_device;
    Recipe m_recipe;
    Slices m_slices;
    std::optional<Seconds> m_budget;
    Clock::time_point m_start = Clock::now();
    double m_secondsForPoint = 0;
    std::vector<int> m_positions;
    std::optional<Race> m_race;
    Sweep m_sweep;
};

// Throws UsageError if the recipe cannot follow that axis.
void requireSweepable(const Recipe& recipe, SweepAxis axis);

} // namespace slicewise
