#pragma once

#include "gpu/trace/block_rule.h"
#include "gpu/trace/copy_rule.h"
#include "gpu/trace/event_queue.h"
#include "gpu/trace/excerpts.h"
#include "gpu/trace/history.h"
#include "gpu/trace/origin.h"
#include "gpu/trace/wait_rule.h"

namespace slicewise::watch {

// What one process has done so far.
struct ProcessSummary {
    std::optional<Nanoseconds> start; // The end of CUDA's start.
    Nanoseconds end = 0;              // Of the last call or work.
    std::uint64_t calls = 0;
    std::uint64_t launches = 0;
    std::uint64_t launchesWithoutWork = 0;
    Tallies tallies;
    History history;
    std::vector<Excerpts::Kept> events;

    // Whoever knows the process fills these in.
    std::string name = {};
    std::vector<Origin> origins = {}; // One for each tally.
};

// Takes one process's records as they come, in memory that does not grow with their number.
class ProcessLog {
public:
    template <class Record>
    void add(const Record& record)
    {
        m_queue.add(record);
        digest(false);
    }

    // No more records will come.
    void finish() { digest(true); }

    ProcessSummary summary() const;

private:
    void digest(bool isEnd);
    void see(const Event& event);
    Tally& count(const Event& event);
    void account(const Event& event, Nanoseconds idle, Tally& tally);

    EventQueue m_queue;
    BusyTimes m_busy;
    BlockRule m_blocks;
    CopyRule m_copies;
    WaitRule m_waits;
    Excerpts m_excerpts;
    ProcessSummary m_summary;
};

// The colour of a call, and of its work.
Phase phaseOf(const Event& event);

} // namespace slicewise::watch
