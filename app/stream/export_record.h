#pragma once

#include "app/io/input.h"
#include "app/io/plane_writer.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// What an output must say about itself: that it is a part, or a result that lies beside its input.
std::optional<OutputRecord> recordFor(const Input& input, const PlaneSource& source,
                                      const Recipe& recipe, const OutputRequest& output,
                                      bool fitsFloat32);

} // namespace slicewise
