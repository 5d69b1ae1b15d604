#pragma once

#include "app/io/stack_info.h"
#include "gpu/core/depth.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// What one part of a job makes: a box of the result's planes, with all their channels.
struct Share {
    Axes whole;
    SliceSpan slices;
    SliceSpan frames;
    // The box is one of the input, and the part's result must be folded with those of the others.
    bool cutsReduction = false;

    Axes axes() const { return {whole.c, slices.length(), frames.length()}; }
    bool isEmpty() const { return axes().product() == 0; }
    // These two are within the whole.
    Position positionOf(int ownPlane) const;
    std::vector<int> planes() const;
    Selection selection() const;
};

// Cuts along the axis that leaves the largest part least to do.
Share shareOf(const PartNumber& part, const StackInfo& input, const Recipe& recipe,
              const Axes& result);

// The value of --part, such as "0/4". Throws UsageError.
PartNumber parsePartNumber(const std::string& text);

} // namespace slicewise
