#pragma once

#include "app/io/plane_source.h"
#include "app/io/plane_writer.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// What a recipe makes of a stack, without a path yet. A pyramid's levels count as planes of their
// own. Throws UsageError if the recipe cannot be applied.
OutputRequest planOutput(const SourcePointer& source, const Recipe& recipe);

// The same in two steps. In the first, the stack is that of the finest level.
OutputRequest planLevels(const SourcePointer& source, const Recipe& recipe);
OutputRequest withLevelsAsPlanes(OutputRequest request);

// "48 planes of 260 x 260 float32"
std::string planesText(const StackInfo& stack);

// The same, and their size: "..., 13.0 MB", or "..., up to 13.0 MB" if they will be compressed.
std::string sizeText(const OutputRequest& request);

} // namespace slicewise
