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
    static const QRegularExpression takesLine("^(-[a-z]*c|-S|--split-string)$");
    static const QRegularExpression takesValue("^(-u|--unset|-C|--chdir)$");
    static const QRegularExpression inLine(
        R"((?<![^\s;&|(])[A-Z_][A-Z0-9_]*=('[^']*'|"[^"]*"|[^\s;])*\s*)");
    std::vector<std::string> kept;
    bool isInEnv = false; // Among env's own words, and not yet the program's.
    QString before;
    for (std::string& word : command) {
        if (before.contains(takesLine))
            word = QString::fromStdString(word).remove(inLine).toStdString();
        else if (isInEnv && setsVariable(word))
            continue;
        isInEnv = std::filesystem::path(word).filename() == "env"
                  || (isInEnv && (word.starts_with('-') || before.contains(takesValue)));
        before = QString::fromStdString(kept.emplace_back(word));
    }
    return kept;
}

} // namespace slicewise::watch
