#pragma once

#include "gpu/core/mistake.h"

#include <optional>

namespace slicewise {

// A stretch of the text, without its quotes or the blanks round it.
struct Piece {
    std::string text;
    TextPlace place;
};

struct WrittenArgument {
    std::optional<Piece> name;
    Piece value;
};

// A step as it stands in the text, before anything is known of its name or its arguments.
struct WrittenStep {
    Piece name;
    std::vector<WrittenArgument> arguments;
    bool isOn = true;
};

// Throws a Mistake if brackets, quotes or separators are wrong, or if there are too many steps.
std::vector<WrittenStep> splitIntoSteps(const std::string& text);

} // namespace slicewise
