#include "gpu/recipe/text_file.h"

#include "gpu/core/error.h"

#include <charconv>
#include <cstring>
#include <fstream>

namespace slicewise {

std::string readTextFile(const std::string& path, const std::string& what)
{
    constexpr std::size_t mostBytes = 1 << 20;
    const std::string failure = "Could not read " + what + " from \"" + path + "\": ";
    std::ifstream file(path, std::ios::binary);
    std::string text(mostBytes + 1, '\0');
    file.read(text.data(), std::ssize(text));
    if (!file.is_open() || file.bad())
        throw UsageError(failure + std::strerror(errno) + ".");
    text.resize(file.gcount());
    if (text.size() > mostBytes)
        throw UsageError(failure + "it is longer than 1 MB.");
    if (text.find('\0') != std::string::npos)
        throw UsageError(failure + "it is not UTF-8 text. If it is UTF-16, save it as UTF-8.");
    text.shrink_to_fit();
    return text;
}

std::string escapedPath(const std::string& path)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char c : path) {
        if ((c >= 0 && c < ' ') || c == '"' || c == '\'' || c == '\\')
            text += {'\\', 'x', digits[c / 16], digits[c % 16]};
        else
            text += c;
    }
    return text;
}

std::string unescapedPath(const std::string& text)
{
    std::string path;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        const bool isEscape =
            text.size() >= i + 4 && text.compare(i, 2, "\\x") == 0
            && std::from_chars(&text[i + 2], &text[i + 4], code, 16).ptr == &text[i + 4]
            && code != 0;
        path += isEscape ? static_cast<char>(code) : text[i];
        i += isEscape ? 3 : 0;
    }
    return path;
}

} // namespace slicewise
