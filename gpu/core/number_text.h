#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slicewise {

// Reads the whole text or nothing. Unlike strtod it ignores the locale's decimal mark.
template <class Number>
std::optional<Number> parseNumber(std::string_view text)
{
    if (text.starts_with('+'))
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return number;
}

// The shortest text that reads back as the same number.
inline std::string exactText(double number)
{
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

// Drops the last digits, in which 0.1 + 0.2 differs from 0.3.
inline double withoutNoise(double number)
{
    std::array<char, 32> text{};
    const char* end =
        std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 14).ptr;
    return parseNumber<double>({text.data(), end}).value_or(number);
}

// The pieces between any of the separators, without the spaces round them.
inline std::vector<std::string_view> splitText(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> pieces;
    for (bool more = true; more;) {
        const std::size_t end = text.find_first_of(separators);
        std::string_view piece = text.substr(0, end);
        while (piece.starts_with(' '))
            piece.remove_prefix(1);
        while (piece.ends_with(' '))
            piece.remove_suffix(1);
        pieces.push_back(piece);
        more = end != std::string_view::npos;
        text.remove_prefix(more ? end + 1 : 0);
    }
    return pieces;
}

} // namespace slicewise
