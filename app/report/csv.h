#pragma once

#include <string>

namespace slicewise {

// A spreadsheet would run text that starts like a formula, even in quotes.
inline std::string csvCell(const std::string& text)
{
    const std::size_t start = text.find_first_not_of(' ');
    std::string cell =
        start != std::string::npos
                && std::string_view("=+-@\t\r\n").find(text[start]) != std::string_view::npos
            ? "\"'"
            : "\"";
    for (const char character : text)
        cell.append(character == '"' ? 2 : 1, character);
    return cell + '"';
}

} // namespace slicewise
