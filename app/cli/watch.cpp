#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/signal_relay.h"
#include "app/report/watch_report_text.h"
#include "app/saved/watch_file.h"
#include "app/tracing/reuse_trial.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

watch::Ending awaitEnd(watch::Session& session)
{
    session.start();
    ProgressLine line;
    for (; !session.isOver(); std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        if (const auto progress = session.progress(); progress.run > 0 && line.isDue())
            line.show(fmt::format("Trying reuse: run {} of {}", progress.run, progress.runs));
    }
    return session.ending();
}

bool failsCheck(const watch::WatchReport& report, const std::vector<watch::Kind>& kinds)
{
    const auto matches = [&](const watch::Finding& finding) {
        return std::ranges::count(kinds, finding.kind) > 0;
    };
    return !kinds.empty() && (!report.usedCuda || std::ranges::any_of(report.findings, matches));
}

} // namespace

int runWatch(const Arguments& arguments, const ShowSession& showInWindow)
{
    std::optional<WatchFile> file;
    if (!arguments.savePath.empty())
        file.emplace(arguments.savePath, arguments.force);
    if (arguments.tries) {
        printMessage(
            fmt::format("--try runs the program up to {} more times, with no input and its "
                        "output hidden. Whatever else it does, it does each time.",
                        2 * watch::mostPairs));
    }
    const auto session = std::make_shared<watch::Session>(
        watch::Session::Order{{arguments.program}, arguments.tries, arguments.opensWindow});
    std::optional<SignalRelay> relay(*session);
    if (arguments.opensWindow)
        showInWindow(session);
    const watch::Ending ending = awaitEnd(*session);
    relay.reset();
    const watch::WatchReport report = *session->progress().report;
    std::fputs(reportText(report).c_str(), stderr);
    if (file)
        file->save(report);
    if (failsCheck(report, arguments.failingKinds))
        return 1;
    if (ending.signal != 0)
        endBySignal(ending.signal);
    return ending.status;
}

} // namespace slicewise
