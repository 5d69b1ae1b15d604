#pragma once

// What a recipe needs of a plane that is too large to be read whole.

#include "gpu/recipe/recipe.h"

namespace slicewise {

// A first step that only cuts a box out of each plane.
struct LeadingCrop {
    PixelBox box;
    Recipe rest; // With that step switched off.
};

// Throws UnfitStep if the first step does not fit such planes.
std::optional<LeadingCrop> leadingCropOf(const Recipe& recipe, const Shape& input);

// If a box of the input starts at a multiple of the grid, its result is that box of the whole
// plane's result, but for the halo along those of its sides that are not the plane's.
struct Locality {
    int grid = 1;
    int halo = 0;
    std::optional<int> wholePlaneStep = {}; // The first step of which that is not true.
};

// The first step that means something else on a coarser level, since it names pixels or sizes.
std::optional<int> firstStepTiedToSize(const Recipe& recipe);

// Only the input's type and samples matter. Throws UnfitStep.
Locality localityOf(const Recipe& recipe, const Shape& input);

} // namespace slicewise
