#include "gpu/trace/wait_rule.h"

#include "gpu/trace/copy_rule.h"

#include <algorithm>

namespace slicewise::watch {
namespace {

bool fetchesNumber(const Event& event)
{
    constexpr std::uint64_t largestNumber = 16;
    return event.is(WorkKind::Download) && event.call.bytes <= largestNumber
           && (!event.call.isAsync || event.work->isPageable || event.returnsAt > event.call.end);
}

// The host would wait for the GPU in such a call, if it had not just done so.
bool blocks(const Event& event)
{
    if (!event.isHostCopy())
        return false;
    if (event.returnsAt > event.call.end)
        return true;
    if (event.work->isPageable)
        return event.is(WorkKind::Download) || event.call.bytes > smallCopyBytes;
    return !event.call.isAsync;
}

} // namespace

void WaitRule::see(const Event& event, const BusyTimes& busy, bool hasManagedMemory,
                   Tallies& tallies)
{
    const Action action = event.call.action;
    if (event.isPartOfCopy)
        return;
    if (action == Action::Wait || fetchesNumber(event)) {
        if (m_suspect) {
            m_suspect->waited += event.returnsAt - event.call.start;
        } else if (m_stream && !m_isWaitNeeded && !hasManagedMemory) {
            suspect(event, busy.lastEnd());
        }
        startAnew(tallies);
    } else if (blocks(event) || action == Action::ReadTimer
               || ((action == Action::Free || action == Action::Unpin) && !event.call.isAsync)) {
        m_suspect.reset();
        startAnew(tallies);
    } else if (event.work) {
        seeWork(event);
    }
}

void WaitRule::startAnew(Tallies& tallies)
{
    if (m_charge)
        tallies[m_charge->first].needlessWaits += m_charge->second;
    m_charge.reset();
    m_stream.reset();
    m_isWaitNeeded = false;
}

void WaitRule::suspect(const Event& event, Nanoseconds idleFrom)
{
    m_suspect = {event.call.site, *m_stream, event.returnsAt - event.call.start, idleFrom,
                 event.call.bytes};
}

// Without the wait an iteration takes as long as the slower of host and GPU. So the saving is the
// GPU's idle time, or the host's if that is less.
void WaitRule::seeWork(const Event& event)
{
    constexpr Nanoseconds gapInFullQueue = 2000;
    const Work& work = *event.work;
    if (m_suspect && m_suspect->stream == work.stream) {
        const Nanoseconds idle = work.start - m_suspect->idleFrom;
        const auto saved = [&](Nanoseconds gap) {
            return std::max<Nanoseconds>(0, std::min(idle - gap, m_suspect->waited));
        };
        m_charge = {m_suspect->site, {1, m_suspect->bytes, saved(gapInFullQueue), saved(0)}};
    }
    m_suspect.reset();
    // A wait may be what orders two streams, or what gives pinned memory back to the host.
    const bool isOtherStream = m_stream && *m_stream != work.stream;
    if (isOtherStream)
        m_charge.reset();
    m_isWaitNeeded =
        m_isWaitNeeded || isOtherStream || work.isGraph || (event.isHostCopy() && !work.isPageable);
    m_stream = work.stream;
}

} // namespace slicewise::watch
