#pragma once

#include <string_view>

namespace slicewise {

// Without the spaces, tabs and line endings round it.
constexpr std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

// Whether somebody typed this word, in any letter case and with any blanks round it. Only A to Z
// have a case here, so that the locale changes nothing.
constexpr bool isWord(std::string_view typed, std::string_view word)
{
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    typed = trimmed(typed);
    bool isSame = typed.size() == word.size();
    for (std::size_t i = 0; isSame && i < word.size(); ++i)
        isSame = lower(typed[i]) == lower(word[i]);
    return isSame;
}

} // namespace slicewise
