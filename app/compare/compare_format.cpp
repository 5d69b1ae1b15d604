#include "app/compare/compare_format.h"

#include "app/compare/lineup.h"
#include "app/compare/race_controls.h"
#include "app/report/qt_text.h"
#include "app/saved/comparison_file.h"
#include "app/saved/saved_json.h"
#include "gpu/recipe/flags.h"

#include <QJsonArray>

namespace slicewise {
namespace {

void readSavedLanes(const JsonField& workspace, ViewParts& parts)
{
    ComparePart part;
    for (const JsonField& lane : workspace["lanes"].items())
        part.lanes.push_back(strategyNamed(lane.text()));
    if (part.lanes.size() < 2 || part.lanes.size() > mostLanes)
        throw Error("it must have from two to four lanes");
    parts.add(std::move(part));
}

void writeSavedLanes(const ViewParts& parts, QJsonObject& workspace)
{
    // A recording may have a single lane, and a workspace with one would not open.
    const auto* part = parts.find<ComparePart>();
    QJsonArray lanes;
    for (const Strategy& lane : part && part->lanes.size() >= 2 ? part->lanes : usualPair())
        lanes.append(qt(lane.name));
    workspace["lanes"] = lanes;
}

Opened openedWith(const Recording& recording, const std::string& path)
{
    const Recipe recipe = parseRecipe(recording.comparison.recipe);
    Opened found{path, recording.stack, recipe, View::Compare};
    found.parts.add(ComparePart{recording.strategies(), recording});
    return found;
}

// Any JSON is taken for a comparison here, and readComparison says why if it is none.
std::optional<Opened> openRecording(const QJsonObject& json, const std::string& path)
{
    return openedWith(Recording(readComparison(json, path), mostLanes), path);
}

} // namespace

ViewFormat formatOfCompare()
{
    return {.workspaceKeys = {"lanes"},
            .read = readSavedLanes,
            .write = writeSavedLanes,
            .openFile = openRecording,
            .settings = {SettingKey(laneSplitKey)}};
}

Opened openBuiltInPair()
{
    Recording recording(readComparison(readJson(builtInRecording).value(), builtInRecording),
                        mostLanes);
    recording.show(usualPair());
    return openedWith(recording, builtInRecording);
}

} // namespace slicewise
