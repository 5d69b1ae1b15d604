#pragma once

#include "app/report/qt_text.h"

#include <algorithm>
#include <cstring>

namespace slicewise {

// The word, quoted if a shell would otherwise take it for more than text.
inline std::string shellWord(const std::string& word)
{
    if (!word.empty() && std::ranges::all_of(word, [](char c) {
            return c > 0 && (std::isalnum(c) || std::strchr("_-./:,+=", c));
        }))
        return word;
    return "'" + qt(word).replace("'", "'\\''").toStdString() + "'";
}

} // namespace slicewise
