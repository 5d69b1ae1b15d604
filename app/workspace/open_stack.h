#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/recipe.h"
#include "gpu/lab/comparison.h"

namespace slicewise {

// A stack, with as much of its start in memory as a race may use.
struct OpenStack {
    OpenStack(std::string inputName, const SliceRange& slices, std::size_t mostBytes);

    // Those in memory. Channels are never reduced together, so a reduction gets only the first.
    Batch slicesFor(const Recipe& recipe) const;

    // Adds what a race cannot know.
    Comparison labelled(Comparison comparison, const Recipe& recipe) const;

    std::string input;
    SourcePointer source;
    HostStack firstPlanes;
};

} // namespace slicewise
