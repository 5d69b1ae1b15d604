#pragma once

#include "gpu/lab/comparison.h"

#include <deque>

namespace slicewise {

// What a lane has measured lately. A live race so follows the machine's load.
class LaneSamples {
public:
    void addSetUp(double seconds) { remember(m_setUps, seconds); }
    void addOnce(double seconds) { remember(m_onces, seconds); }
    void addWall(double seconds) { remember(m_walls, seconds); }
    void addTimed(const Account& account) { remember(m_timedPasses, account); }
    // One point for each moment of the race.
    void addSlot(const SlotSample& slot);

    bool areEnough() const;
    bool needsTimedPass() const { return std::ssize(m_timedPasses) < leastTimedSamples; }

    // Fills in the figures that come from statistics.
    void summarise(LaneResult& result) const;

private:
    template <class Sample>
    static void remember(std::deque<Sample>& samples, const Sample& sample)
    {
        samples.push_back(sample);
        if (constexpr std::size_t mostSamples = 500; samples.size() > mostSamples)
            samples.pop_front();
    }

    std::deque<double> m_setUps;
    std::deque<double> m_onces;
    std::deque<double> m_walls;
    std::deque<Account> m_timedPasses;
    std::deque<SlotSample> m_history;
};

} // namespace slicewise
