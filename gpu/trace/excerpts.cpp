#include "gpu/trace/excerpts.h"

namespace slicewise::watch {

void Excerpts::add(const Event& event, std::uint64_t count)
{
    constexpr std::size_t mostRecent = 3000;
    constexpr std::size_t mostOlder = 6000;
    constexpr std::size_t stretch = 500;
    constexpr std::uint64_t callsToWarmUp = 5;
    if (count == callsToWarmUp && m_stillToKeep == 0 && m_chosen < mostOlder) {
        m_stillToKeep = stretch;
        m_chosen += stretch;
    }
    m_recent.push_back({event, m_stillToKeep > 0});
    m_stillToKeep -= m_stillToKeep > 0;
    if (m_recent.size() <= mostRecent)
        return;
    if (m_recent.front().isToKeep)
        m_older.push_back({m_recent.front().event, m_hasDropped});
    m_hasDropped = !m_recent.front().isToKeep;
    m_recent.pop_front();
}

std::vector<Excerpts::Kept> Excerpts::all() const
{
    std::vector<Kept> kept = m_older;
    for (const Recent& recent : m_recent)
        kept.push_back({recent.event, m_hasDropped && &recent == &m_recent.front()});
    return kept;
}

} // namespace slicewise::watch
