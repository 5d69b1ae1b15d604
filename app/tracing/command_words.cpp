#include "app/tracing/command_words.h"

#include "gpu/core/error.h"

#include <QRegularExpression>

#include <wordexp.h>

#include <filesystem>
#include <memory>

namespace slicewise::watch {
namespace {

bool setsVariable(const std::string& word)
{
    static const QRegularExpression pattern(R"(^[A-Za-z_]\w*=)");
    return QString::fromStdString(word).contains(pattern);
}

} // namespace

Launch launchFrom(const std::string& line)
{
    wordexp_t expanded{};
    const int failure = wordexp(line.c_str(), &expanded, WRDE_NOCMD);
    if (failure == WRDE_SYNTAX)
        throw UsageError("The command has a quote or a bracket that is not closed.");
    if (failure != 0)
        throw UsageError("The command needs a shell. Put it in a script, or write sh -c '...'.");
    const std::unique_ptr<wordexp_t, decltype(&wordfree)> owned(&expanded, wordfree);
    Launch launch;
    for (const std::string word : std::span(expanded.we_wordv, expanded.we_wordc)) {
        if (const std::size_t sign = word.find('='); launch.command.empty() && setsVariable(word))
            launch.environment[word.substr(0, sign)] = word.substr(sign + 1);
        else
            launch.command.push_back(word);
    }
    if (launch.command.empty())
        throw UsageError(
            "Type the command that starts your program, such as ./loop or python3 loop.py.");
    return launch;
}

std::vector<std::string> withoutVariables(std::vector<std::string> command)
{
    for (auto word = command.begin(); word != command.end(); ++word) {
        if (std::filesystem::path(*word).filename() != "env")
            continue;
        // A variable may follow env's options and their values, but not the program's own words.
        auto end = word + 1;
        while (
            end != command.end()
            && (setsVariable(*end) || end->starts_with('-') || end[-1] == "-u" || end[-1] == "-C"))
            ++end;
        command.erase(std::remove_if(word + 1, end, setsVariable), end);
    }
    return command;
}

} // namespace slicewise::watch
