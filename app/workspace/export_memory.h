#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/recipe.h"
#include "gpu/core/strategy.h"

namespace slicewise {

Shape largestShapeOf(const PlaneSource& source);

// Throws OutOfMemory unless an ExportRun that gives so many results would fit: its planes as they
// are read, its pipeline, and its results on their way to the writer.
void requireMemoryToExport(Device& device, const PlaneSource& source, const Recipe& recipe,
                           const Strategy& strategy, int results);

} // namespace slicewise
