#include "gpu/expression/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace slicewise {
namespace {

struct Spelling {
    std::string_view written;
    std::string_view meant; // Empty for a space.
};

// The longer of two that start alike comes first. The last few are what word processors put in.
constexpr std::array<Spelling, 37> spellings{{
    {" ", ""},        {"\t", ""},       {"\n", ""},      {"\r", ""},      {".*", "*"},
    {"./", "/"},      {".^", "^"},      {"<=", "<="},    {">=", ">="},    {"==", "=="},
    {"~=", "~="},     {"!=", "~="},     {"+", "+"},      {"-", "-"},      {"*", "*"},
    {"/", "/"},       {"^", "^"},       {"<", "<"},      {">", ">"},      {"(", "("},
    {")", ")"},       {",", ","},       {";", ";"},      {"&&", "&"},     {"||", "|"},
    {"&", "&"},       {"|", "|"},       {"~", "~"},      {"!", "~"},      {"\u00A0", ""},
    {"\u2009", ""},   {"\u202F", ""},   {"\u2212", "-"}, {"\u2013", "-"}, {"\u00D7", "*"},
    {"\u2264", "<="}, {"\u2265", ">="},
}};

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Token numberAt(std::string_view text, std::size_t begin)
{
    Token token{Token::Kind::Number, {}, {begin, begin}};
    const auto [end, error] =
        std::from_chars(text.data() + begin, text.data() + text.size(), token.number);
    token.place.end = end - text.data();
    token.text = text.substr(begin, token.place.end - begin);
    if (error != std::errc())
        throw Mistake("This number is out of range.", token.place);
    return token;
}

Token nameAt(std::string_view text, std::size_t begin)
{
    std::size_t end = begin;
    while (end < text.size() && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '_'))
        ++end;
    return {Token::Kind::Name, text.substr(begin, end - begin), {begin, end}};
}

[[noreturn]] void refuseCharacterAt(std::string_view text, std::size_t begin)
{
    std::size_t end = begin + 1;
    while (end < text.size() && (text[end] & 0xC0) == 0x80) // The rest of it, in UTF-8.
        ++end;
    if (text[begin] == '=')
        throw Mistake("Give only the right side of an assignment, or compare with ==.",
                      {begin, end});
    throw Mistake("This character has no meaning in a stencil.", {begin, end});
}

} // namespace

std::vector<Token> tokensOf(std::string_view text)
{
    std::vector<Token> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (isDigit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && isDigit(rest[1]))) {
            at = tokens.emplace_back(numberAt(text, at)).place.end;
            continue;
        }
        if (isLetter(rest[0])) {
            at = tokens.emplace_back(nameAt(text, at)).place.end;
            continue;
        }
        const auto* found = std::ranges::find_if(
            spellings, [&](const Spelling& any) { return rest.starts_with(any.written); });
        if (found == spellings.end())
            refuseCharacterAt(text, at);
        if (!found->meant.empty())
            tokens.push_back({Token::Kind::Symbol, found->meant, {at, at + found->written.size()}});
        at += found->written.size();
    }
    if (!tokens.empty() && tokens.back().is(";")) // As a line of MATLAB ends.
        tokens.pop_back();
    tokens.push_back({Token::Kind::End, {}, {text.size(), text.size()}});
    return tokens;
}

} // namespace slicewise
