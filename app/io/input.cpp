#include "app/io/input.h"

#include "app/io/helper_pool.h"
#include "app/io/readers/formats.h"
#include "app/io/selection.h"

#include <fmt/core.h>

#include <filesystem>

namespace slicewise {
namespace {

NewSource openWhole(const Input& input)
{
    const std::string& first = input.paths.at(0);
    const auto helpers = std::make_shared<HelperPool>();
    if (input.paths.size() > 1)
        return openFiles(input.name(), input.paths, input.options, helpers);
    if (constexpr std::string_view prefix = "sample:"; first.starts_with(prefix))
        return openSample(std::string_view(first).substr(prefix.size()));
    if (std::error_code missing; std::filesystem::is_directory(first, missing))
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
    if (!input.options.axes.empty() && !info.array) {
        throw UsageError(fmt::format(
            "--axes is for NumPy, MATLAB and HDF5 arrays, and \"{}\" is none.", input.name()));
    }
}

} // namespace

std::string Input::name() const
{
    return paths.size() == 1 ? paths[0] : fmt::format("{} and {} more", paths[0], paths.size() - 1);
}

SourcePointer openSource(const Input& input)
{
    const SourcePointer source = openWhole(input);
    refuseIdleOptions(input, source->info());
    return select(source, input.selection, input.name());
}

} // namespace slicewise
