#pragma once

#include "gpu/lab/comparison.h"

#include <optional>

namespace slicewise {

struct Verdict {
    std::optional<std::size_t> winner; // A lane. None if the best two cannot be told apart.
    bool identical = false;
    std::string headline;
    std::string advice;

    std::string text() const { return advice.empty() ? headline : headline + " " + advice; }
};

// Before the comparison is complete, the verdict says what is known so far.
Verdict judge(const Comparison& comparison);

} // namespace slicewise
