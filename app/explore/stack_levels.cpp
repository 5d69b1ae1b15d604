#include "app/explore/stack_levels.h"

#include <numeric>
#include <utility>

namespace slicewise {
namespace {

constexpr int sampledPlanes = 8;

} // namespace

std::optional<Range<double>> StackLevels::limitsOf(int channel) const
{
    const auto found = m_found.find(channel);
    return found == m_found.end() ? std::nullopt : std::optional(found->second);
}

void StackLevels::setQuestion(const Recipe& recipe, double percent, bool isSampled)
{
    if (m_recipe == recipe && m_percent == percent && m_isSampled == isSampled)
        return;
    m_isSampled = isSampled;
    m_recipe = recipe;
    m_percent = percent;
    m_found.clear();
    pause();
}

// A stride with a factor of the depth would meet the same few slices in every frame.
PlaneColumn StackLevels::columnOf(int channel) const
{
    const int planes = m_axes.z * m_axes.t;
    int stride = m_isSampled ? divideUp(planes, sampledPlanes) : 1;
    while (m_axes.t > 1 && std::gcd(stride, m_axes.z) > 1)
        ++stride;
    return {channel, m_axes.c * stride, divideUp(planes, stride)};
}

// Percentiles of all the planes together would clip the brightest of them.
bool StackLevels::sample(Layer& layer, Analyst& analyst)
{
    ResultScan& walk = m_walk.value();
    walk.advance([&](int /*place*/, const Plane& plane) {
        const Levels own = levelsOf(analyst, plane, colourSamplesOf(plane.shape), m_percent);
        const Range<double> before = m_widest.value_or(own.limits);
        if (own.tally.count > 0)
            m_widest = {std::min(before.low, own.limits.low),
                        std::max(before.high, own.limits.high)};
    });
    if (!walk.isDone())
        return false;
    // A time lapse that bleaches is brightest somewhere in its first volume.
    if (m_axes.t > 1 && m_axes.z > 1 && !std::exchange(m_isInFirstVolume, true)) {
        const int stride = divideUp(m_axes.z, sampledPlanes);
        m_walk.emplace(m_supply, m_reader, layer,
                       PlaneColumn{m_channel, m_axes.c * stride, divideUp(m_axes.z, stride)});
        return false;
    }
    m_found[m_channel] = m_widest.value_or(Range<double>{0, 0});
    return true;
}

bool StackLevels::advance(Layer& layer, Analyst& analyst, int firstChannel, int channels)
{
    int channel = firstChannel;
    while (channel < firstChannel + channels && m_found.contains(channel))
        ++channel;
    if (channel == firstChannel + channels) {
        pause();
        return false;
    }
    if (!m_walk || channel != m_channel) {
        m_channel = channel;
        m_search.reset();
        m_widest.reset();
        m_isInFirstVolume = false;
        m_walk.emplace(m_supply, m_reader, layer, columnOf(channel));
    }
    if (m_isSampled)
        return sample(layer, analyst);
    m_walk->advance([&](int /*place*/, const Plane& plane) {
        if (!m_search)
            m_search.emplace(colourSamplesOf(plane.shape), m_percent);
        m_search->add(analyst, plane);
    });
    if (!m_walk->isDone())
        return false;
    m_walk->repeat();
    if (!m_search->endPass())
        return false;
    m_found[channel] = m_search->levels().limits;
    return true;
}

} // namespace slicewise
