#pragma once

#include "app/code/project.h"
#include "app/io/input.h"
#include "app/window/theme_names.h"
#include "app/workspace/view_list.h"
#include "gpu/backends/backends.h"
#include "gpu/lab/comparison.h"
#include "gpu/recipe/recipe.h"
#include "gpu/trace/watch_report.h"

namespace slicewise {

enum class Command { Window, Info, Process, Compare, Watch, Code, Steps, Doctor };

struct Arguments {
    Command command = Command::Window;
    Input input;
    bool namesInput = false;
    Recipe recipe;
    bool namesSteps = false; // Otherwise the window and compare have been given the default steps.
    DeviceChoice device;
    bool json = false;
    bool markdown = false;

    std::optional<View> view;
    std::optional<Theme> theme;
    std::string screenshot;
    std::optional<int> arraysFrom;

    std::string output;
    bool force = false;
    bool partial = false;
    bool compress = false;
    std::optional<double> framesPerSecond;
    std::optional<PartNumber> part;
    std::string strategy = "fastest";

    ProjectKind projectKind = ProjectKind::Cuda;
    std::string strategies = "per-iteration,preallocated";
    std::optional<SweepAxis> sweep;
    Seconds budget{10};
    std::string measuringOption; // One that was given, and that only a new race can obey.
    std::string savePath;
    std::string csvPath;
    std::string tracePath;

    std::vector<std::string> program; // To watch, with its arguments.
    std::vector<watch::Kind> failingKinds;
    bool tries = false;
    bool opensWindow = false;
};

// Nothing if it has printed the help or the version. Throws UsageError.
std::optional<Arguments> parseArguments(int count, const char* const* words);

} // namespace slicewise
