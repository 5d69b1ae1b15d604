#include "app/explore/explore_format.h"

#include "app/explore/view_state_json.h"
#include "app/report/qt_text.h"
#include "app/workspace/view_format.h"

namespace slicewise {
namespace {

constexpr const char* arrangementKey = "arrangement";
constexpr const char* sectionsKey = "orthogonal_views";
constexpr Names<bool, 2> switchNames{{{{true, "true", {"1"}}, {false, "false", {"0"}}}}};

void readViewState(const JsonField& workspace, ViewParts& parts)
{
    parts.add(viewStateFrom(workspace["explore"]));
}

void writeViewState(const ViewParts& parts, QJsonObject& workspace)
{
    if (const auto* view = parts.find<ViewState>())
        workspace["explore"] = viewStateJson(*view);
}

void editPinnedRecipe(ViewParts& parts, const std::function<void(Recipe&)>& edit)
{
    if (auto* view = parts.find<ViewState>(); view && view->pinned)
        edit(*view->pinned);
}

} // namespace

ViewFormat formatOfExplore()
{
    return {.workspaceKeys = {"explore"},
            .read = readViewState,
            .write = writeViewState,
            .editRecipes = editPinnedRecipe,
            .settings = {{arrangementKey, arrangementNames}, {sectionsKey, switchNames}}};
}

void restoreLayout(const QVariantMap& settings, ViewState& view)
{
    view.arrangement = arrangementNames.find(settings[arrangementKey].toString().toStdString())
                           .value_or(Arrangement::SideBySide);
    view.showsSections = settings[sectionsKey].toBool();
}

void rememberLayout(const ViewState& view, QVariantMap& settings)
{
    settings[arrangementKey] = qt(arrangementNames.nameOf(view.arrangement));
    settings[sectionsKey] = view.showsSections;
}

} // namespace slicewise
