#pragma once

#include "app/tracing/call_stack.h"
#include "app/tracing/receiver.h"
#include "gpu/trace/process_log.h"

#include <mutex>

namespace slicewise::watch {

// What has been seen of all the processes of one run. One thread gives it records, and one other
// may ask for snapshots meanwhile.
class Observation final : public RecordSink {
public:
    struct Snapshot {
        std::vector<ProcessSummary> processes;
        std::string device;
        std::string problem;
        // When the last of them exited. Nothing if one has not, or was killed.
        std::optional<Nanoseconds> lastExit;
    };

    void take(int number, RecordType type, std::span<const std::byte> body) override;
    void end(int number) override;

    Snapshot snapshot();

private:
    struct Site {
        CallStack stack;
        std::optional<Origin> origin; // Only the snapshots' thread touches it.
    };
    struct Process {
        std::unique_ptr<ProcessLog> log = std::make_unique<ProcessLog>(); // Until it has ended.
        ProcessSummary summary;
        std::map<std::uint32_t, Site> sites;
        std::map<std::string, ObjectFile*> files;
        std::optional<Nanoseconds> exit;
    };

    ObjectFile* fileOf(Process& process, const std::string& path);

    std::mutex m_mutex;
    std::map<int, Process> m_processes;
    // By path and time of change.
    std::map<std::pair<std::string, std::int64_t>, ObjectFile> m_files;
    std::string m_device;
    std::string m_problem;
};

} // namespace slicewise::watch
