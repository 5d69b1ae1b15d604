#pragma once

#include "app/explore/view_state.h"
#include "app/io/input.h"
#include "app/workspace/view.h"
#include "gpu/engine/strategy.h"

class QJsonObject;

namespace slicewise {

struct SavedWorkspace {
    Input input;
    Recipe recipe;
    std::vector<Strategy> lanes;
    View view = View::Compare;
    ViewState explore;
};

void saveWorkspace(const std::string& path, const SavedWorkspace& workspace);

// Nothing if the JSON, which came from that path, is no workspace. Throws InputError.
std::optional<SavedWorkspace> workspaceFrom(const QJsonObject& json, const std::string& path);

} // namespace slicewise
