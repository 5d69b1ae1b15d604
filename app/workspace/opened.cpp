#include "app/workspace/opened.h"

#include "app/io/input_file.h"
#include "app/saved/saved_json.h"
#include "app/workspace/view_format.h"
#include "app/workspace/workspace_file.h"

#include <algorithm>

namespace slicewise {
namespace {

// The first view is asked last, so that it can say what is wrong with a file that no view knows.
Opened openFileOfAView(const QJsonObject& json, const std::string& path)
{
    auto formats = viewFormats();
    std::ranges::reverse(formats);
    for (const auto& format : formats) {
        if (auto found = format.openFile ? format.openFile(json, path) : std::nullopt)
            return std::move(*found);
    }
    throw InputError(cannotRead(path, "it is no file that slicewise has saved"));
}

} // namespace

std::shared_ptr<const OpenStack> openStack(const Input& input)
{
    return std::make_shared<const OpenStack>(input, OpenStack::usualRaceBytes);
}

Opened openAnything(const Input& input)
{
    const std::string& path = input.paths[0];
    const auto json = input == path ? readJson(path) : std::nullopt;
    if (!json)
        return {input, openStack(input)};
    if (const auto saved = workspaceFrom(*json, path)) {
        const auto stack = openStack(saved->input);
        return {.named = input,
                .stack = stack,
                .recipe = saved->recipe,
                .view = saved->view,
                .parts = saved->parts,
                .isOwnRecipe = true};
    }
    return openFileOfAView(*json, path);
}

} // namespace slicewise
