#pragma once

#include "app/stream/open_stack.h"
#include "gpu/core/names.h"
#include "gpu/engine/strategy.h"

namespace slicewise {

enum class ProjectKind { Cuda, Mex };

inline constexpr Names<ProjectKind, 2> projectKindNames{
    {{{ProjectKind::Cuda, "cuda"}, {ProjectKind::Mex, "mex"}}}};

struct ProjectOrder {
    std::string folder;
    ProjectKind kind = ProjectKind::Cuda;
    Strategy strategy;
    Recipe recipe; // With its arrays opened and its kernels read.
    int mostSlices = std::numeric_limits<int>::max();
    bool replaces = false;
};

// Writes a CMake project that takes the slices of a race through the recipe by that strategy, and
// returns how many those are. Only a recipe that needs the whole stack asks for a device. Throws
// UsageError if there is no such code, and OutputError.
int writeProject(const ProjectOrder& order, const OpenStack& stack,
                 const std::function<std::unique_ptr<Device>()>& openDevice);

} // namespace slicewise
