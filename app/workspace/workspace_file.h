#pragma once

#include "app/io/input.h"
#include "app/workspace/view_list.h"
#include "app/workspace/view_parts.h"
#include "gpu/recipe/recipe.h"

class QJsonObject;

namespace slicewise {

struct SavedWorkspace {
    Input input;
    Recipe recipe;
    View view = firstView;
    ViewParts parts = {};
};

void saveWorkspace(const std::string& path, SavedWorkspace workspace);

// Returns nothing if the JSON, which came from that path, is no workspace. Throws InputError.
std::optional<SavedWorkspace> workspaceFrom(const QJsonObject& json, const std::string& path);

} // namespace slicewise
