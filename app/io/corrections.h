#pragma once

#include "app/io/input.h"

namespace slicewise {

// Whether the user has overruled its axes, its voxel size or its interval.
bool hasCorrections(const Input& input);

// Gives the input each of the model's corrections where its file states the same as the model's
// does, or as little. It opens both, and throws as openSource() does.
Input correctedLike(const Input& model, Input input);

} // namespace slicewise
