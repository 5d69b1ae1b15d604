#include "app/tracing/watcher.h"

#include "app/tracing/command_words.h"
#include "gpu/core/error.h"
#include "gpu/trace/verdict.h"

#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QLibrary>
#include <QTextStream>

namespace slicewise::watch {
namespace {

constexpr const char* injectionVariable = "CUDA_INJECTION64_PATH";

SourceLines sourceRound(const Place& place)
{
    constexpr int reach = 4;
    constexpr int longestLine = 200;
    constexpr qint64 largestFile = 16 << 20;
    const QFileInfo info(QString::fromStdString(place.file));
    QFile file(info.filePath());
    if (!info.isFile() || info.size() > largestFile || !file.open(QIODevice::ReadOnly))
        return {};
    SourceLines source{std::max(1, place.line - reach), {}};
    QTextStream stream(&file);
    QString line;
    for (int number = 1; number - reach <= place.line && stream.readLineInto(&line); ++number) {
        if (number >= source.firstLine)
            source.lines.push_back(line.left(longestLine).toStdString());
    }
    return source;
}

class Tee final : public RecordSink {
public:
    Tee(RecordSink& first, RecordSink* second) : m_first(first), m_second(second) { }

    void take(int process, RecordType type, std::span<const std::byte> body) override
    {
        m_first.take(process, type, body);
        if (m_second)
            m_second->take(process, type, body);
    }

    void end(int process) override { m_first.end(process); }

private:
    RecordSink& m_first;
    RecordSink* m_second;
};

// The driver says nothing if it cannot load the observer, so the program would seem to use no CUDA.
void requireLoadable(const std::string& path)
{
    QLibrary library(QString::fromStdString(path));
    if (!library.load())
        throw Error(library.errorString().toStdString() + ".");
}

} // namespace

Watcher::Watcher(const Launch& launch, RecordSink* tap)
    : m_program(withObserver(launch)),
      m_thread([this, tap](const std::stop_token& stop) { follow(stop, tap); })
{
}

Launch Watcher::withObserver(Launch launch)
{
    m_facts.command = withoutVariables(launch.command);
    m_facts.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    if (const QString holder = QString::fromStdString(launch.variable(injectionVariable));
        !holder.isEmpty() && !holder.endsWith("/libslicewise_observer.so")) {
        m_facts.problem = std::string("CUPTI is taken by the tool that has set ")
                          + injectionVariable
                          + ". Run the program without that, since only one can watch.";
        return launch;
    }
    if (!mayMakeRing()) {
        m_facts.problem = "The limit on the size of files, ulimit -f, must be over 16 MiB.";
        return launch;
    }
    try {
        const std::string library = injectedLibrary("observer");
        requireLoadable(library);
        launch.environment[injectionVariable] = library;
        launch.environment[channelVariable] = m_receiver.address();
    } catch (const Error& error) {
        m_facts.problem = error.what();
    }
    return launch;
}

void Watcher::follow(const std::stop_token& stop, RecordSink* tap)
{
    Tee sink(m_observation, tap);
    while (!stop.stop_requested()) {
        const std::optional<Ending> ending = m_program.poll();
        m_receiver.drain(sink, ending.has_value());
        m_lostRecords = m_receiver.lostRecords();
        if (ending)
            return m_promise.set_value(*ending);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

std::optional<Ending> Watcher::waitForEnd(std::chrono::milliseconds patience) const
{
    return m_ending.wait_for(patience) == std::future_status::ready ? std::optional(m_ending.get())
                                                                    : std::nullopt;
}

WatchReport Watcher::report(const LinkRates& link)
{
    const std::optional<Ending> ending = waitForEnd({});
    const Nanoseconds time = ending ? ending->time : now();
    Observation::Snapshot seen = m_observation.snapshot();
    WatchReport report = m_facts;
    report.exitStatus = ending ? std::optional(ending->status) : std::nullopt;
    report.device = seen.device;
    report.problem += seen.problem;
    report.lostRecords = m_lostRecords;
    for (const ProcessSummary& process : seen.processes) {
        const Nanoseconds end = std::max(process.end, seen.lastExit.value_or(time));
        report.seconds = std::max(report.seconds, inSeconds(end - process.start.value_or(end)));
    }
    conclude(report, std::move(seen.processes), link);
    for (Finding& finding : report.findings)
        finding.source = sourceRound(finding.place);
    return report;
}

} // namespace slicewise::watch
