#pragma once

#include "app/io/plane_source.h"
#include "app/io/plane_writer.h"
#include "gpu/engine/strategy.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

Shape largestShapeOf(const PlaneSource& source);

// About how much memory the writer of that output takes for itself, at most.
double writerBytesFor(const OutputRequest& request);

// Throws OutOfMemory unless an FileExport that gives so many results would fit: its planes as they
// are read, its pipeline, its results on their way to the writer, and the writer's own bytes.
void requireMemoryToExport(Device& device, const PlaneSource& source, const Recipe& recipe,
                           const Strategy& strategy, int results, double writerBytes);

} // namespace slicewise
