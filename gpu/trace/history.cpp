#include "gpu/trace/history.h"

#include <algorithm>

namespace slicewise::watch {
namespace {

template <class Value, class Join>
void joinPairs(std::vector<Value>& values, Join join)
{
    for (std::size_t i = 0; i < values.size(); i += 2)
        values[i / 2] = i + 1 < values.size() ? join(values[i], values[i + 1]) : values[i];
    values.resize((values.size() + 1) / 2);
}

} // namespace

std::size_t History::binOf(Nanoseconds time) const
{
    return static_cast<std::size_t>(std::max<Nanoseconds>(time, 0) / m_binLength);
}

void History::reach(Nanoseconds time, Tallies& tallies)
{
    while (binOf(time) >= mostBins) {
        m_binLength *= 2;
        m_binOfBytes /= 2;
        joinPairs(m_bins, [](Bin one, const Bin& other) {
            for (const auto& phase : phaseNames.entries)
                one.seconds[phase.value] += other.seconds[phase.value];
            one.mostBytes = std::max(one.mostBytes, other.mostBytes);
            return one;
        });
        for (Tally& tally : tallies)
            joinPairs(tally.callsInBin, std::plus());
    }
    m_bins.resize(std::max(m_bins.size(), binOf(time) + 1));
}

void History::countCall(Nanoseconds time, Tally& tally) const
{
    tally.callsInBin.resize(std::max(tally.callsInBin.size(), binOf(time) + 1));
    ++tally.callsInBin[binOf(time)];
}

void History::spend(Phase phase, Nanoseconds start, Nanoseconds end, Nanoseconds spent)
{
    if (end <= start || spent <= 0)
        return;
    const double share = static_cast<double>(spent) / static_cast<double>(end - start);
    for (std::size_t bin = binOf(start); bin <= binOf(end); ++bin) {
        const Nanoseconds from = static_cast<Nanoseconds>(bin) * m_binLength;
        const Nanoseconds within = std::min(end, from + m_binLength) - std::max(start, from);
        m_bins[bin].seconds[phase] += share * inSeconds(std::max<Nanoseconds>(within, 0));
    }
}

void History::setBytes(Nanoseconds time, std::uint64_t bytes)
{
    while (m_binOfBytes < binOf(time))
        m_bins[++m_binOfBytes].mostBytes = m_bytes;
    m_bytes = bytes;
    m_bins[m_binOfBytes].mostBytes = std::max(m_bins[m_binOfBytes].mostBytes, bytes);
}

} // namespace slicewise::watch
