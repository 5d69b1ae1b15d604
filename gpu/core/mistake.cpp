#include "gpu/core/mistake.h"

#include "gpu/core/words.h"

#include <algorithm>

namespace slicewise {
namespace {

bool startsCharacter(char utf8)
{
    return (utf8 & 0xC0) != 0x80;
}

std::size_t charactersIn(std::string_view utf8)
{
    return std::ranges::count_if(utf8, startsCharacter);
}

// The line's text round the place, which is never cut inside a character.
std::string marked(std::string line, TextPlace place)
{
    constexpr std::size_t context = 40;
    std::ranges::replace_if(
        line, [](char c) { return (c >= 0 && c < ' ') || c == 0x7F; }, ' ');
    const auto wholeFrom = [&](std::size_t at) {
        while (at < line.size() && !startsCharacter(line[at]))
            ++at;
        return at;
    };
    const std::size_t first =
        std::min(place.begin, wholeFrom(place.begin - std::min(place.begin, context)));
    const std::string wrong = line.substr(place.begin, std::min(place.end - place.begin, context));
    return "\n  " + line.substr(first, wholeFrom(first + 3 * context) - first) + "\n  "
           + std::string(charactersIn(line.substr(first, place.begin - first)), ' ')
           + std::string(std::max<std::size_t>(charactersIn(wrong), 1), '^');
}

// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t editsBetween(std::string_view a, std::string_view b)
{
    const auto agree = [&](std::size_t i, std::size_t j) {
        return isWord(a.substr(i - 1, 1), b.substr(j - 1, 1));
    };
    std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            edits[i][j] = i == 0 || j == 0 ? i + j
                                           : std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                                                       edits[i - 1][j - 1] + !agree(i, j)});
            if (i > 1 && j > 1 && agree(i, j - 1) && agree(i - 1, j))
                edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits.back().back();
}

} // namespace

std::string pointedOut(const Mistake& mistake, const std::string& subject, const std::string& text)
{
    const TextPlace& place = mistake.place;
    const std::string_view before = std::string_view(text).substr(0, place.begin);
    const std::size_t lineBegin = before.find_last_of("\r\n") + 1;
    const std::size_t lineEnd = text.find_first_of("\r\n", place.begin);
    std::string where;
    if (lineBegin > 0 || lineEnd != std::string::npos) {
        const auto endings =
            std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
        where = "line " + std::to_string(endings + 1) + ", ";
    }
    return subject + " has a mistake at " + where + "character "
           + std::to_string(charactersIn(before.substr(lineBegin)) + 1) + ". " + mistake.what()
           + marked(text.substr(lineBegin, lineEnd - lineBegin),
                    {place.begin - lineBegin, place.end - lineBegin});
}

std::string suggestionFor(std::string_view typed, const std::vector<std::string_view>& words)
{
    constexpr std::size_t longestWord = 32;
    constexpr std::size_t shortestStart = 3;
    typed = trimmed(typed).substr(0, longestWord);
    std::string_view nearest;
    std::size_t fewest = (typed.size() + 1) / 2 + (typed.size() > 1);
    for (const std::string_view word : words) {
        const std::size_t shared = std::min(typed.size(), word.size());
        const bool startsAlike =
            shared >= shortestStart && isWord(typed.substr(0, shared), word.substr(0, shared));
        const std::size_t edits =
            std::min(editsBetween(typed, word), startsAlike ? 2 : longestWord);
        if (edits < fewest) {
            fewest = edits;
            nearest = word;
        }
    }
    return nearest.empty() ? "" : "Did you mean " + std::string(nearest) + "? ";
}

} // namespace slicewise
