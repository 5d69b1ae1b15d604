// Measures how far the lab's own figures can be trusted. It needs a GPU, and a display whose OpenGL
// runs on it. docs/measuring.md has the results.
//
//     bench_lab [noise] [streaming] [live] [timeline]

#include "app/compare/racer.h"
#include "app/machine/qt_application.h"
#include "gpu/core/error.h"
#include "gpu/lab/budget.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/race.h"
#include "gpu/lab/verdict.h"
#include "gpu/recipe/flags.h"
#include "tests/support/stacks.h"
#include "ui/compare/race_plot.h"
#include "ui/plots/timeline.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QLabel>
#include <QTemporaryDir>
#include <QTimer>
#include <QWheelEvent>
#include <fmt/core.h>

#include <set>

using namespace slicewise;

namespace {

struct Workload {
    const char* input;
    const char* options;

    Recipe recipe() const { return parseRecipe(options); }
    HostStack read() const
    {
        return test::readFirstPlanes(*openSource(input), std::size_t(2) << 30);
    }
};

constexpr Workload phantom{"sample:phantom", "--scale 2 --edges magnitude"};
constexpr Workload small{"sample:noise:100x100x250:float32",
                         "--size 1024x1024 --edges magnitude --reduce sum"};
constexpr Workload large{"sample:noise:2048x2048x64:float32", "--reduce sum"};

std::vector<Strategy> named(std::initializer_list<const char*> names)
{
    std::vector<Strategy> strategies;
    for (const char* name : names)
        strategies.push_back(strategyNamed(name));
    return strategies;
}

Comparison race(Device& device, const Recipe& recipe, const std::vector<Strategy>& strategies,
                const Slices& slices)
{
    Race race(device, recipe, strategies, slices);
    while (!race.isConclusive() && !(race.isComplete() && race.elapsed() > 10))
        race.advance(commandSlot);
    return race.comparison();
}

void raceAgainstItself(Device& device)
{
    const HostStack stack = phantom.read();
    for (const char* name : {"per-iteration", "preallocated"}) {
        int ties = 0;
        for (int run = 0; run < 20; ++run) {
            const Verdict verdict =
                judge(race(device, phantom.recipe(), named({name, name}), stack.batch()));
            ties += !verdict.winner && !verdict.winnerOnce;
        }
        fmt::print("{} against itself: no winner in {} of 20 runs\n", name, ties);
    }
}

void measureStreaming(Device& device)
{
    const HostStack stack = large.read();
    const LaneResult lane =
        race(device, large.recipe(), named({"streamed"}), stack.batch()).lanes[0];
    const double rate = static_cast<double>(lane.counts.bytesUploaded) / lane.wall.median;
    const double ceiling = measureCeilings(device).upload;
    fmt::print("streamed: {:.1f} GB/s, {:.0f}% of the pinned upload rate\n", rate / 1e9,
               100 * rate / ceiling);
}

void wait(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

Comparison raceInWindow(Racer& racer)
{
    racer.restartRace();
    racer.setPaused(false);
    while (!racer.report().comparison.isComplete()) {
        if (racer.report().hasFailed)
            throw Error("The race failed.");
        wait(100);
    }
    wait(2100); // The frame rate is then that of a whole second of racing.
    return racer.report().comparison;
}

// The two take turns, since the speed of a shared host drifts from one second to the next.
void compareLiveWithAlone(Device& device, const Workload& work,
                          const std::vector<Strategy>& strategies)
{
    constexpr int rounds = 3;
    WindowModel model(Backend::Cuda, work.recipe());
    Workspace& workspace = model.workspace();
    auto& racer = model.controller<Racer>();
    MainWindow window(model, Settings());
    window.show();
    racer.open(work.input, work.recipe(), strategies);
    while (!workspace.stack())
        wait(100);
    std::vector<std::vector<double>> live(strategies.size());
    std::vector<std::vector<double>> alone(strategies.size());
    fmt::print("Live against alone, {}, at", work.input);
    for (int round = 0; round < rounds; ++round) {
        const Comparison seen = raceInWindow(racer);
        fmt::print(" {}", window.findChild<QLabel*>("frameRate")->text().toStdString());
        racer.setPaused(true);
        wait(100);
        const Slices slices = workspace.stack()->slicesFor(work.recipe()).part(0, seen.slices);
        for (std::size_t i = 0; i < strategies.size(); ++i) {
            live[i].push_back(seen.lanes[i].wall.median);
            alone[i].push_back(
                race(device, work.recipe(), {strategies[i]}, slices).lanes[0].wall.median);
        }
    }
    for (std::size_t i = 0; i < strategies.size(); ++i) {
        const Estimate shown = estimateMedian(live[i]);
        const Estimate usual = estimateMedian(alone[i]);
        const auto percent = [&](double seconds) { return 100 * (seconds / usual.median - 1); };
        fmt::print("\n  {} {:+.0f}% (live {:+.0f}% to {:+.0f}%, alone {:+.0f}% to {:+.0f}%)",
                   strategies[i].name, percent(shown.median), percent(shown.low),
                   percent(shown.high), percent(usual.low), percent(usual.high));
    }
    fmt::print("\n");
}

// Zooms out until a whole pass of four lanes is in sight, then in again.
void timeTimeline()
{
    const Workload work{"sample:noise:16x16x1000:float32", "--scale 2 --edges magnitude"};
    WindowModel model(Backend::Cuda, work.recipe());
    Workspace& workspace = model.workspace();
    auto& racer = model.controller<Racer>();
    Comparison comparison = race(*openDevice(Backend::Cuda).device, work.recipe(),
                                 named({"round-trip"}), work.read().batch());
    Trace trace = *comparison.lanes[0].trace;
    while (trace.spans.size() < Trace::mostSpans) // One measured pass after another.
        appendSlot(trace, comparison.lanes[0].trace->spans, comparison.lanes[0].trace->seconds);
    trace.spans.resize(Trace::mostSpans);
    comparison.lanes[0].trace = std::make_shared<const Trace>(trace);
    comparison.lanes.resize(mostLanes, comparison.lanes[0]);
    comparison.input = work.input;
    comparison.recipe = work.options;
    const QTemporaryDir folder;
    const std::string path = folder.filePath("long.json").toStdString();
    ComparisonFile(path, ComparisonFormat::Json).save(comparison);

    Timeline timeline("timeline");
    followRace(&timeline, racer);
    timeline.resize(1600, 300);
    timeline.show();
    workspace.open(path);
    QObject::connect(&workspace, &Workspace::openFailed,
                     [](const Failure& failure) { qFatal("%s", qPrintable(failure.message)); });
    while (!racer.recording())
        wait(100);
    wait(300);
    double slowest = 0;
    for (int turn = 0; turn < 200; ++turn) {
        QWheelEvent wheel({800, 150}, {}, {}, {0, turn < 100 ? -120 : 120}, {}, {},
                          Qt::NoScrollPhase, false);
        const auto start = Clock::now();
        QApplication::sendEvent(&timeline, &wheel);
        timeline.repaint();
        slowest = std::max(slowest, secondsSince(start));
    }
    fmt::print("Timeline of {} lanes with {} spans each: the slowest zoom step took {:.1f} ms\n",
               mostLanes, Trace::mostSpans, 1000 * slowest);
}

} // namespace

int main(int count, char** words)
{
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    try {
        const std::set<std::string> chosen(words + 1, words + count);
        const auto wants = [&](const char* part) {
            return chosen.empty() || chosen.contains(part);
        };
        const auto device = openDevice(Backend::Cuda).device;
        fmt::print("{}\n", device->capabilities().name);
        if (wants("noise"))
            raceAgainstItself(*device);
        if (wants("streaming"))
            measureStreaming(*device);
        if (!wants("live") && !wants("timeline"))
            return 0;
        const auto application = makeApplication<QApplication>();
        applyTheme();
        if (wants("timeline"))
            timeTimeline();
        if (wants("live")) {
            const auto first = named({"per-iteration", "preallocated", "streamed", "fastest"});
            compareLiveWithAlone(*device, phantom, first);
            compareLiveWithAlone(*device, phantom,
                                 named({"round-trip", "pool", "resident", "graph"}));
            compareLiveWithAlone(*device, small, first);
            compareLiveWithAlone(*device, large, first);
        }
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench_lab: {}\n", error.what());
        return 1;
    }
    return 0;
}
