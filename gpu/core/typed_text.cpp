#include "gpu/core/typed_text.h"

#include "gpu/core/error.h"
#include "gpu/core/number_text.h"
#include "gpu/core/words.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

// The mark may group thousands if it has one to three digits before it and three after it.
void refuseAmbiguous(std::string_view number, char mark)
{
    const std::string_view digits = number.substr(number.find_first_of("+-") == 0 ? 1 : 0);
    const std::size_t at = digits.find(mark);
    if (at < 1 || at > 3 || digits.size() != at + 4 || digits[0] == '0'
        || std::ranges::count_if(digits, [](char c) { return c < '0' || c > '9'; }) != 1)
        return;
    std::string thousands(number);
    std::erase(thousands, mark);
    std::string decimal(number);
    std::ranges::replace(decimal, mark, '.');
    throw UsageError("\"" + std::string(number) + "\" is ambiguous. Type " + thousands + " or "
                     + exactText(parseNumber<double>(decimal).value_or(0)) + ".");
}

std::optional<double> decimalIn(std::string_view text)
{
    refuseAmbiguous(trimmed(text), ',');
    std::string number(trimmed(text));
    std::ranges::replace(number, ',', '.');
    const auto value = number.starts_with("+-") ? std::nullopt : parseNumber<double>(number);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

} // namespace

std::string plainText(std::string_view typed)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> replacements{{
        {"\u2212", "-"},
        {"\u2013", "-"},
        {"\u00D7", "x"},
        {"\u2044", "/"},
        {"\u00A0", " "},
        {"\u2009", " "},
        {"\u202F", " "},
        {"\uFEFF", ""},
    }};
    std::string text(typed);
    for (const auto& [typeset, plain] : replacements) {
        for (auto at = text.find(typeset); at != std::string::npos; at = text.find(typeset, at))
            text.replace(at, typeset.size(), plain);
    }
    return std::string(trimmed(text));
}

std::optional<double> typedNumber(std::string_view typed, Percent percent)
{
    std::string text = plainText(typed);
    if (text.ends_with('%') && percent == Percent::IsHundredth) {
        text.pop_back();
        // Moving the point gives the very number that 0.007 does. Dividing 0.7 by 100 does not.
        const auto hundredths = decimalIn(text);
        if (!hundredths)
            return std::nullopt;
        return parseNumber<double>(exactText(*hundredths) + "e-2").value_or(*hundredths / 100);
    }
    const auto parts = splitText(text, "/");
    const auto numerator = decimalIn(parts[0]);
    const auto denominator = parts.size() == 2 ? decimalIn(parts[1]) : 1.0;
    if (parts.size() > 2 || !numerator || !denominator || !std::isfinite(*numerator / *denominator))
        return std::nullopt;
    return *numerator / *denominator;
}

std::optional<std::int64_t> typedWhole(std::string_view typed, std::int64_t least,
                                       std::int64_t most)
{
    const std::string text = plainText(typed);
    refuseAmbiguous(text, '.');
    auto whole = parseNumber<std::int64_t>(text);
    if (const auto number = typedNumber(text, Percent::Refused);
        !whole && number && *number == std::trunc(*number) && std::abs(*number) < 0x1p53)
        whole = static_cast<std::int64_t>(*number);
    return whole && *whole >= least && *whole <= most ? whole : std::nullopt;
}

std::vector<int> typedSides(std::string_view typed, int most)
{
    const std::string text = plainText(typed);
    std::vector<int> sides;
    for (const std::string_view piece : splitText(text, "xX*")) {
        const auto side = typedWhole(piece, 1, most);
        if (!side)
            return {};
        sides.push_back(static_cast<int>(*side));
    }
    return sides;
}

} // namespace slicewise
