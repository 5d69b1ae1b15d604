#pragma once

#include <string>

namespace slicewise {

// Only A to Z, so that the locale changes nothing.
inline char lowered(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lowered(std::string text)
{
    for (char& letter : text)
        letter = lowered(letter);
    return text;
}

} // namespace slicewise
