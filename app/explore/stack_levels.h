#pragma once

#include "app/explore/result_scan.h"
#include "gpu/analysis/levels.h"

namespace slicewise {

// The percentiles of one layer over all the planes of a channel, or the widest of those of a few.
class StackLevels {
public:
    StackLevels(DevicePlanes& supply, int reader, const Axes& axes)
        : m_supply(supply), m_reader(reader), m_axes(axes)
    {
    }

    // Returns nothing until the channel's limits have been found.
    std::optional<Range<double>> limitsOf(int channel) const;
    // How far the pass under way has come, if there is one.
    std::optional<double> progress() const
    {
        return m_walk ? std::optional(m_walk->share()) : std::nullopt;
    }

    // Forgets the limits found so far if any of these differs.
    void setQuestion(const Recipe& recipe, double percent, bool isSampled);
    // Works on the first of these channels that has no limits. Returns true on finding them.
    bool advance(Layer& layer, Analyst& analyst, int firstChannel, int channels);
    void pause() { m_walk.reset(); }

private:
    PlaneColumn columnOf(int channel) const;
    bool sample(Layer& layer, Analyst& analyst);

    DevicePlanes& m_supply;
    int m_reader;
    Axes m_axes;
    Recipe m_recipe;
    double m_percent = 0;
    bool m_isSampled = false;
    std::map<int, Range<double>> m_found;
    int m_channel = 0;
    std::optional<ResultScan> m_walk;
    std::optional<LevelSearch> m_search;
    std::optional<Range<double>> m_widest;
    bool m_isInFirstVolume = false;
};

} // namespace slicewise
