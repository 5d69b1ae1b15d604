#pragma once

#include "gpu/core/error.h"

#include <string>
#include <vector>

namespace slicewise {

// Some bytes of a text. An empty place is where something is missing.
struct TextPlace {
    std::size_t begin = 0;
    std::size_t end = 0;
};

// Something wrong at one place in a text that the user has written.
struct Mistake : UsageError {
    Mistake(const std::string& sentence, TextPlace where) : UsageError(sentence), place(where) { }

    TextPlace place;
};

// "SUBJECT has a mistake at character 7. ...", then the text round it with a line of marks below.
std::string pointedOut(const Mistake& mistake, const std::string& subject, const std::string& text);

// "Did you mean smooth? ", or nothing if no word is near the typed one.
std::string suggestionFor(std::string_view typed, const std::vector<std::string_view>& words);

} // namespace slicewise
