#include "app/report/watch_report_text.h"

#include "app/report/shell_word.h"
#include "gpu/lab/units.h"
#include "gpu/trace/advice.h"
#include "gpu/trace/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace slicewise::watch {
namespace {

std::string findingText(const Finding& finding, int number)
{
    constexpr std::size_t mostCallers = 2;
    std::string text = fmt::format("\n{}. {}: {}\n", number, kindNames.nameOf(finding.kind),
                                   placeText(finding.place));
    for (std::size_t i = 0; i < std::min(finding.callers.size(), mostCallers); ++i)
        text += "   called from " + shortPlaceText(finding.callers[i]) + "\n";
    for (const Place& caller : finding.otherCallers)
        text += "   also called from " + shortPlaceText(caller) + "\n";
    if (const int index = finding.place.line - finding.source.firstLine;
        index >= 0 && index < std::ssize(finding.source.lines))
        text += "   | " + qt(finding.source.lines[index]).simplified().toStdString() + "\n";
    return text
           + fmt::format("   {}. Predicted saving: {}.\n   {}\n", amountText(finding),
                         savingText(finding), finding.advice);
}

std::string runText(const WatchReport& report)
{
    const std::string loop = report.iterations() == 0
                                 ? "no loop"
                                 : countText(report.iterations(), "iteration") + " of "
                                       + durationText(report.processes.front().secondsEach);
    return fmt::format("{}{}: {}, {}", durationText(report.seconds),
                       report.device.empty() ? "" : " on " + report.device, loop,
                       countText(report.calls, "call"));
}

} // namespace

std::string reportText(const WatchReport& report)
{
    std::string text = "slicewise: " + report.verdict + "\n";
    if (report.usedCuda)
        text += runText(report) + ".\n";
    for (int number = 0; const Finding& finding : report.findings)
        text += findingText(finding, ++number);
    if (report.tried)
        text += "\n" + triedText(*report.tried) + "\n";
    for (const std::string& note : report.notes)
        text += (&note == report.notes.data() ? "\n" : "") + note + "\n";
    // Names and lines come from the user's files, and must not work the terminal.
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, ' ');
    return text;
}

std::string placeText(const Place& place)
{
    if (place.file.empty())
        return place.function.empty() ? "an unknown place" : place.function;
    return fmt::format("{}:{}{}", place.file, place.line,
                       place.function.empty() ? "" : " in " + place.function);
}

std::string amountText(const Finding& finding)
{
    return countText(finding.calls, "call")
           + (finding.bytes > 0 ? ", " + bytesText(finding.bytes) : "");
}

std::string commandText(const std::vector<std::string>& command)
{
    std::string text;
    for (const std::string& word : command)
        text += (text.empty() ? "" : " ") + shellWord(word);
    return text;
}

} // namespace slicewise::watch
