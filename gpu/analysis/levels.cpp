#include "gpu/analysis/levels.h"

#include <algorithm>

namespace slicewise {
namespace {

// How many slots from the start hold no more than so many values together.
template <class Iterator>
int slotsWithin(double allowed, const Iterator& first, const Iterator& last)
{
    return static_cast<int>(
        std::find_if(first, last, [&](double count) { return (allowed -= count) < 0; }) - first);
}

} // namespace

void LevelSearch::add(Analyst& analyst, const Plane& plane)
{
    m_isInteger = isInteger(plane.shape.type);
    if (m_pass == 0)
        return m_levels.tally.add(analyst.tally(plane, m_samples));
    std::vector<double>& counts = m_levels.counts;
    std::ranges::transform(counts, analyst.histogram(plane, m_samples, m_levels.bins),
                           counts.begin(), std::plus());
}

bool LevelSearch::endPass()
{
    constexpr int mostHistograms = 3;
    constexpr int enoughBins = 256;
    const Tally& tally = m_levels.tally;
    if (tally.count == 0)
        return true;
    m_levels.limits = {tally.low, tally.high};
    if (m_pass++ == 0) {
        startHistogram(tally.low, tally.high);
        return false;
    }
    if (m_pass == 2)
        m_widest = m_levels;
    const std::vector<double>& counts = m_levels.counts;
    const Bins bins = m_levels.bins;
    const double allowed = tally.count * m_percent / 100;
    const int first = slotsWithin(allowed, counts.begin(), counts.end()) - 1;
    const int last = bins.count - slotsWithin(allowed, counts.rbegin(), counts.rend());
    const double low = std::max(tally.low, bins.edge(first));
    const double high = std::min(tally.high, bins.edge(last + 1) - (m_isInteger ? 1 : 0));
    if (m_percent > 0 && last - first < enoughBins && low < high && m_pass <= mostHistograms
        && !(m_isInteger && bins.width == 1)) {
        const double margin = (high - low) / 2;
        startHistogram(std::max(tally.low, low - margin), std::min(tally.high, high + margin));
        return false;
    }
    if (first < last && low < high && m_percent > 0)
        m_levels.limits = {low, high};
    else
        m_levels = m_widest;
    return true;
}

// Bins of integers are whole numbers wide, so that none gets more than its share.
void LevelSearch::startHistogram(double low, double high)
{
    Bins& bins = m_levels.bins;
    if (m_isInteger) {
        const double values = std::ceil(high) - std::floor(low) + 1;
        const double width = std::ceil(values / Bins::most);
        bins = {std::floor(low), width, static_cast<int>(std::ceil(values / width))};
    } else {
        const double width = high / (Bins::most - 1) - low / (Bins::most - 1);
        bins = width > 0 ? Bins{low, width, Bins::most} : Bins{low, 1, 1};
    }
    m_levels.counts.assign(bins.count + 2, 0);
}

Levels levelsOf(Analyst& analyst, const Plane& plane, SampleRange samples, double percent)
{
    LevelSearch search(samples, percent);
    do {
        search.add(analyst, plane);
    } while (!search.endPass());
    return search.levels();
}

SampleRange colourSamplesOf(const Shape& shape)
{
    return {0, shape.samples < 3 ? 1 : 3};
}

} // namespace slicewise
