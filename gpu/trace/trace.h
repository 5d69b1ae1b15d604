#pragma once

#include "gpu/core/reading.h"

#include <string>

namespace slicewise {

// Rows of spans against time, from the meter or from a watched program. The spans of a row are in
// time order and do not overlap.
struct Trace {
    static constexpr std::size_t mostSpans = 100'000;

    struct Stretch {
        double start;
        double end;
    };

    std::vector<Span> spans;
    double seconds = 0;
    std::size_t bytesAtStart = 0; // Of the memory where kernels run.

    // A race has none of these: its rows and spans are named by their numbers and phases.
    std::vector<std::string> rowNames = {};
    std::vector<std::string> labels = {};
    std::vector<Stretch> gaps = {}; // Where spans were not kept.
};

} // namespace slicewise
