#include "app/io/input.h"

#include "app/formats/common/choices.h"
#include "app/formats/common/units.h"
#include "app/formats/hyperstack.h"
#include "app/formats/samples/samples.h"
#include "app/io/file_sets/folder.h"
#include "app/io/helper/helper_pool.h"
#include "app/io/helper/isolated_source.h"
#include "app/io/selection.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

namespace slicewise {
namespace {

NewSource openWhole(const Input& input)
{
    const std::string& first = input.paths.at(0);
    const auto helpers = std::make_shared<HelperPool>(readingTask);
    if (input.paths.size() > 1)
        return openFiles(input.name(), input.paths, input.options, helpers);
    if (constexpr std::string_view prefix = "sample:"; first.starts_with(prefix))
        return openSample(std::string_view(first).substr(prefix.size()));
    if (std::error_code missing;
        std::filesystem::is_directory(first, missing) && markInFolder(first).empty())
        return openFolder(first, input.options, helpers);
    return openFile(first, input.options, helpers);
}

// An option that did nothing would leave its user with other planes than they think.
void refuseIdleOptions(const Input& input, const StackInfo& info)
{
    if (!input.options.variable.empty() && info.chosen.empty()) {
        throw UsageError(
            fmt::format("--variable has nothing to choose from in \"{}\".", input.name()));
    }
    chooseLevel(info.levels.size(), input.options, input.name());
    if (!input.options.axes.empty() && !info.array)
        throw UsageError(fmt::format("--axes cannot name the axes of \"{}\".", input.name()));
}

// The stack keeps its directions in the scanner, and the place of its first voxel.
void takeVoxel(StackInfo& info, const VoxelSize& voxel)
{
    Calibration& own = info.calibration;
    const std::string unit = voxel.unit.empty() ? own.unit : voxel.unit;
    for (int axis = 0; axis < 3; ++axis) {
        info.metadata.origin[axis] *= lengthOf(own.unit, unit);
        if (auto& affine = info.metadata.affine; affine && voxel.sides[axis] > 0) {
            const double millimetres =
                voxel.sides[axis] * (unit.empty() ? 1 : lengthOf(unit, "mm"));
            const double factor = millimetres / affine->sideLength(axis);
            for (double& part : affine->sides[axis])
                part *= factor;
        }
    }
    info.metadata.fitTo(info.axes);
    const double ownDepth = unit == own.unit ? own.z : own.z * lengthOf(lengthUnitOf(info), unit);
    const double depth = voxel.sides[2] > 0 ? voxel.sides[2] : ownDepth;
    own = {voxel.sides[0], voxel.sides[1], depth, unit, own.seconds};
}

// The time of the last change, unlike that of the last modification, cannot be set back.
std::optional<FileStamp> stampOf(const std::string& path)
{
    struct stat status { };
    if (stat(path.c_str(), &status) != 0)
        return std::nullopt;
    return {{path, std::uint64_t(status.st_size),
             status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec}};
}

} // namespace

std::string Input::name() const
{
    return paths.size() == 1 ? paths[0] : fmt::format("{} and {} more", paths[0], paths.size() - 1);
}

SourcePointer openSource(const Input& input)
{
    NewSource source = openWhole(input);
    refuseIdleOptions(input, source->info());
    if (!input.hyperstack.empty())
        source = asHyperstack(source, input.hyperstack, input.name());
    StackInfo& info = source->info();
    for (const auto* paths : {&info.files, &info.linkedFiles}) {
        for (const std::string& path : *paths) {
            if (const auto stamp = stampOf(path))
                info.stamps.push_back(*stamp);
        }
    }
    info.metadata.fitTo(info.axes);
    if (input.voxel)
        takeVoxel(info, *input.voxel);
    if (input.interval) {
        info.calibration.seconds = *input.interval;
        info.metadata.times.clear();
    }
    if (!info.isIrregular)
        info.wholeAxes = info.axes;
    return select(source, input.selection, input.name());
}

// A file that is gone cannot have changed: either it is still open, or reading it has failed.
void requireUnchanged(const std::vector<FileStamp>& stamps)
{
    for (const FileStamp& then : stamps) {
        if (stampOf(then.path).value_or(then) != then)
            throw InputError(cannotRead(then.path, "it has changed since it was opened"));
    }
}

} // namespace slicewise
