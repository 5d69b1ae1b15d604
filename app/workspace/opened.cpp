#include "app/workspace/opened.h"

#include "app/saved/comparison_file.h"
#include "app/worker/job.h"
#include "app/workspace/workspace_file.h"
#include "gpu/recipe/flags.h"

namespace slicewise {
namespace {

constexpr std::size_t raceInputBytes = 128 << 20;

} // namespace

std::shared_ptr<const OpenStack> openStack(const Input& input)
{
    return std::make_shared<const OpenStack>(input, raceInputBytes);
}

Opened openAnything(const Input& input, const std::shared_ptr<const OpenStack>& held)
{
    const std::string& path = input.paths[0];
    const auto json = input == path ? readJson(path) : std::nullopt;
    Opened found{input, nullptr};
    if (!json) {
        found.stack = openStack(input);
    } else if (const auto saved = workspaceFrom(*json, path)) {
        const auto stack = openStack(saved->input);
        found = {input, stack, saved->recipe, saved->lanes, saved->view, saved->explore};
    } else {
        const Recording& recording =
            found.recording.emplace(readComparison(*json, path), mostLanes, raceInputBytes);
        found.stack = recording.stack ? recording.stack : held ? held : openStack({});
        found.recipe = parseRecipe(recording.comparison.recipe);
        found.lanes = recording.strategies();
        found.view = View::Compare;
    }
    return found;
}

} // namespace slicewise
