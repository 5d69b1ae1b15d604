#include "gpu/trace/verdict.h"

#include "gpu/lab/units.h"
#include "gpu/trace/advice.h"
#include "gpu/trace/process_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace slicewise::watch {
namespace {

std::string activityOf(Kind kind)
{
    constexpr std::array activities{"Allocating again and again",
                                    "Pinning memory again and again",
                                    "Setting up again and again",
                                    "Copying with pageable memory",
                                    "Copying in small pieces",
                                    "A round trip through the host",
                                    "A needless wait",
                                    "A leak"};
    return activities[static_cast<std::size_t>(kind)];
}

std::string verdictOf(const WatchReport& report)
{
    if (!report.usedCuda) {
        return !report.problem.empty() ? "Nothing could be watched. " + report.problem
               : report.exitStatus ? "The program did not use CUDA, so there was nothing to watch."
                                   : "Waiting for the program to start CUDA.";
    }
    if (constexpr int fewest = 5;
        report.findings.empty() && report.exitStatus && report.iterations() < fewest)
        return "The program has no loop of five iterations or more, so there is nothing to judge.";
    if (report.findings.empty()) {
        return report.exitStatus ? "Nothing in its use of CUDA is worth changing."
                                 : "Nothing so far is worth changing.";
    }
    const Finding& first = report.findings.front();
    const std::string place = shortPlaceText(first.place);
    const std::string subject =
        activityOf(first.kind)
        + (place.empty() ? "" : (first.place.file.empty() ? " in " : " at ") + place);
    if (first.kind == Kind::Leak)
        return fmt::format("{} has lost {}.", subject, bytesText(first.bytes));
    return fmt::format("{} costs about {} of {}.", subject, durationText(first.likelySaved()),
                       durationText(report.seconds));
}

std::vector<std::string> notesOn(const WatchReport& report,
                                 std::span<const ProcessSummary> processes)
{
    const auto anyProcess = [&](auto test) { return std::ranges::any_of(processes, test); };
    std::vector<std::string> notes;
    if (report.usedCuda && !report.problem.empty())
        notes.push_back("A process could not be watched. " + report.problem);
    if (report.lostRecords > 0)
        notes.push_back(fmt::format("The program outran the watcher, which lost {}. Counts and "
                                    "savings are too low by as much.",
                                    countText(report.lostRecords, "record")));
    if (anyProcess([](const auto& each) { return 2 * each.launchesWithoutWork > each.launches; }))
        notes.emplace_back("The GPU's times are missing for most launches, so findings are missing "
                           "or too large. The program ended abruptly, captured them in a graph, or "
                           "ran a profiler that took CUPTI.");
    if (anyProcess(
            [](const auto& each) { return !each.tallies.empty() && each.tallies[0].calls > 0; }))
        notes.emplace_back("Some calls have no place, and so are in no finding.");
    if (std::ranges::any_of(report.findings,
                            [](const auto& each) { return each.place.file.empty(); }))
        notes.emplace_back(
            "To get files and lines, compile with -g, and do not strip the program.");
    if (report.findings.size() > 1)
        notes.emplace_back("Each saving is for that change alone, so they may not add up.");
    if (processes.size() > 1 && !report.findings.empty())
        notes.push_back(fmt::format("Savings are summed over {} processes.", processes.size()));
    return notes;
}

} // namespace

void conclude(WatchReport& report, std::vector<ProcessSummary> processes, const LinkRates& link)
{
    std::erase_if(processes, [](const ProcessSummary& process) { return !process.start; });
    std::ranges::stable_sort(processes, std::greater(), &ProcessSummary::calls);
    report.usedCuda = !processes.empty();
    report.findings = findingsIn(processes, link);
    report.calls = 0;
    report.processes.clear();
    for (const ProcessSummary& process : processes) {
        report.calls += process.calls;
        if (report.processes.size() < mostProcessesShown)
            report.processes.push_back(reportOn(process));
    }
    report.verdict = verdictOf(report);
    report.notes = notesOn(report, processes);
}

std::string savingText(const Finding& finding)
{
    return durationText(finding.leastSaved) + " to " + durationText(finding.mostSaved);
}

std::string triedText(const Tried& tried)
{
    const auto signedText = [](double seconds) {
        return (seconds < 0 ? "-" : "") + durationText(std::abs(seconds));
    };
    const std::string gain =
        tried.blocksReused == 0U ? "No freed block could be used again, so nothing was changed"
        : tried.gain.low > 0
            ? fmt::format("Reusing freed blocks saved {} ({} to {})", signedText(tried.gain.median),
                          signedText(tried.gain.low), signedText(tried.gain.high))
            : fmt::format("Reusing freed blocks gave no clear gain ({} to {})",
                          signedText(tried.gain.low), signedText(tried.gain.high));
    return fmt::format("{}: {} as it is, and {} with reuse{}. {}", gain,
                       durationText(tried.asIs.median), durationText(tried.changed.median),
                       tried.pairs ? ", in " + countText(*tried.pairs, "pair") + " of runs" : "",
                       tried.hasSameOutput    ? "The output was the same."
                       : tried.variesByItself ? "The output differs from run to run even as it is, "
                                                "so it could not be compared."
                                              : "The output was NOT the same: the program may read "
                                                "memory that it has not written.");
}

} // namespace slicewise::watch
