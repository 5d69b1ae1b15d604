// Watches a program on a GPU, and writes its first process's records for tst_findings.
//
//     record_trace FILE.gz PROGRAM ARGS...

#include "app/report/watch_report_text.h"
#include "app/tracing/watcher.h"
#include "tests/gpu/trace/recorded_trace.h"

#include <iostream>

using namespace slicewise;
using namespace slicewise::watch;

namespace {

class Recorder final : public RecordSink {
public:
    test::RecordedTrace trace;

    void take(int process, RecordType type, std::span<const std::byte> body) override
    {
        if (process == 0 && type == RecordType::Call)
            trace.records.emplace_back(recordIn<Call>(body).value());
        if (process == 0 && type == RecordType::Work)
            trace.records.emplace_back(recordIn<Work>(body).value());
        if (process == 0 && type == RecordType::Arrival)
            trace.records.emplace_back(recordIn<Arrival>(body).value());
    }
};

} // namespace

int main(int count, char** words)
{
    try {
        if (count < 3)
            throw std::runtime_error("Give a file and a program.");
        Recorder recorder;
        Watcher watcher({{words + 2, words + count}}, &recorder);
        while (!watcher.waitForEnd(std::chrono::seconds(1))) { }
        const WatchReport report = watcher.report({});
        std::cerr << reportText(report);
        recorder.trace.device = report.device;
        recorder.trace.origins = watcher.snapshot().processes.at(0).origins;
        recorder.trace.write(words[1]);
    } catch (const std::exception& error) {
        std::cerr << "record_trace: " << error.what() << '\n';
        return 1;
    }
    return 0;
}
