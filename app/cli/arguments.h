#pragma once

#include "app/io/plane_source.h"
#include "app/workspace/view.h"
#include "gpu/backends/backends.h"
#include "gpu/core/recipe.h"
#include "gpu/lab/comparison.h"

namespace slicewise {

enum class Command { Window, Info, Process, Compare, Doctor };

struct Arguments {
    Command command = Command::Window;
    std::string input = "sample:phantom";
    SliceRange slices;
    Recipe recipe;
    Backend backend = Backend::Auto;
    bool json = false;

    View view = View::Compare;
    std::string screenshot;

    std::string output;
    bool force = false;
    std::string strategy = "fastest";

    std::string strategies = "per-iteration,preallocated";
    std::optional<SweepAxis> sweep;
    std::string savePath;
    std::string csvPath;
    std::string tracePath;
};

// Nothing if it has printed the help or the version. Throws UsageError.
std::optional<Arguments> parseArguments(int count, const char* const* words);

} // namespace slicewise
