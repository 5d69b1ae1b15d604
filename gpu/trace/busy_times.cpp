#include "gpu/trace/busy_times.h"

#include <algorithm>

namespace slicewise::watch {

void BusyTimes::add(Nanoseconds start, Nanoseconds end)
{
    constexpr std::size_t mostKept = 8192; // Several times the launches that a queue holds.
    const auto first = std::ranges::lower_bound(m_stretches, start, {}, &Stretch::end);
    auto last = first;
    for (; last != m_stretches.end() && last->start <= end; ++last) {
        start = std::min(start, last->start);
        end = std::max(end, last->end);
    }
    m_stretches.insert(m_stretches.erase(first, last), {start, end});
    if (m_stretches.size() > mostKept)
        m_stretches.pop_front();
}

Nanoseconds BusyTimes::idleWithin(Nanoseconds start, Nanoseconds end) const
{
    if (end <= start)
        return 0;
    Nanoseconds idle = end - start;
    for (auto busy = std::ranges::upper_bound(m_stretches, start, {}, &Stretch::end);
         busy != m_stretches.end() && busy->start < end; ++busy)
        idle -= std::min(end, busy->end) - std::max(start, busy->start);
    return idle;
}

} // namespace slicewise::watch
