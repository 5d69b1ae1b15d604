#include "gpu/trace/process_log.h"

namespace slicewise::watch {

Phase phaseOf(const Event& event)
{
    switch (event.call.action) {
    case Action::Allocate:
    case Action::Pin:
    case Action::Create:
    case Action::Ask:
        return Phase::Allocate;
    case Action::Free:
    case Action::Unpin:
    case Action::Destroy:
        return Phase::Free;
    case Action::Copy:
    case Action::Launch:
        return event.is(WorkKind::Upload)     ? Phase::Upload
               : event.is(WorkKind::Download) ? Phase::Download
                                              : Phase::Compute;
    default:
        return Phase::Other;
    }
}

void ProcessLog::digest(bool isEnd)
{
    while (const auto event = m_queue.take(isEnd))
        see(*event);
}

void ProcessLog::see(const Event& event)
{
    const Call& call = event.call;
    if (!m_summary.start) { // What comes before the first context is part of CUDA's start.
        if (call.action == Action::StartContext)
            m_summary.end = m_summary.start.emplace(call.end);
        if (call.action == Action::StartContext || call.action == Action::Create
            || call.action == Action::Ask)
            return;
        m_summary.start = call.start;
    }
    Tally& tally = count(event);
    const Nanoseconds idle = m_busy.idleWithin(call.start, call.end);
    m_blocks.see(call, idle, m_summary.tallies);
    m_copies.see(event, m_summary.tallies);
    m_waits.see(event, m_busy, m_blocks.hasManagedMemory(), m_summary.tallies);
    m_excerpts.add(event, tally.calls);
    account(event, idle, tally);
    if (event.work)
        m_busy.add(event.work->start, event.work->end);
    if (call.action == Action::Launch) {
        ++m_summary.launches;
        m_summary.launchesWithoutWork += !event.work;
    }
}

Tally& ProcessLog::count(const Event& event)
{
    const Call& call = event.call;
    if (call.site >= m_summary.tallies.size())
        m_summary.tallies.resize(call.site + 1);
    Tally& tally = m_summary.tallies[call.site];
    ++m_summary.calls;
    if (tally.calls++ == 0) {
        tally.firstStart = event.time();
        tally.launchesBefore = tally.launchesBeforeFirst = m_summary.launches;
    }
    tally.rounds += tally.launchesBefore != m_summary.launches;
    tally.action = call.action;
    tally.bytes += call.bytes;
    tally.lastStart = event.time();
    tally.launchesBefore = m_summary.launches;
    return tally;
}

// Each moment goes to one phase at most, so that the phases add up to the time that has passed.
void ProcessLog::account(const Event& event, Nanoseconds idle, Tally& tally)
{
    const Nanoseconds origin = *m_summary.start;
    const Call& call = event.call;
    const Phase phase = phaseOf(event);
    History& history = m_summary.history;
    m_summary.end = std::max({m_summary.end, call.end, event.work ? event.work->end : 0});
    history.reach(m_summary.end - origin, m_summary.tallies);
    history.countCall(event.time() - origin, tally);
    history.setBytes(call.end - origin, m_blocks.deviceBytes());
    if (phase == Phase::Allocate || phase == Phase::Free) {
        history.spend(phase, call.start - origin, call.end - origin, idle);
    } else if (const auto& work = event.work) {
        history.spend(phase, work->start - origin, work->end - origin,
                      m_busy.idleWithin(work->start, work->end));
    }
}

ProcessSummary ProcessLog::summary() const
{
    ProcessSummary summary = m_summary;
    summary.events = m_excerpts.all();
    return summary;
}

} // namespace slicewise::watch
