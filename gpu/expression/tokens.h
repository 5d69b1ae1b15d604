#pragma once

#include "gpu/core/mistake.h"

#include <string_view>
#include <vector>

namespace slicewise {

struct Token {
    enum class Kind { Number, Name, Symbol, End };

    Kind kind = Kind::End;
    std::string_view text; // A symbol has its plain spelling: * for .* too.
    TextPlace place;
    double number = 0;

    bool is(std::string_view symbol) const { return kind == Kind::Symbol && text == symbol; }
};

// The last one is the End. They refer to the text. Throws Mistake.
std::vector<Token> tokensOf(std::string_view text);

} // namespace slicewise
