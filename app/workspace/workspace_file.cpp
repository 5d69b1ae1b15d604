#include "app/workspace/workspace_file.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/io/output_file.h"
#include "app/workspace/job.h"
#include "app/workspace/qt_text.h"
#include "app/workspace/view_state_json.h"
#include "gpu/options/recipe_options.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/core.h>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

constexpr const char* versionKey = "slicewise_workspace";
constexpr int version = 1;

bool isSample(const std::string& path)
{
    return path.starts_with("sample:");
}

// Only its folder's links are followed, so that the file keeps its name and its neighbours.
fs::path wholePath(const std::string& path)
{
    const fs::path whole = fs::absolute(path);
    return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

// The relative path serves if both have moved together, and the whole one if only the workspace
// has.
std::string findInput(const QJsonObject& entry, const std::string& workspace)
{
    std::string relative = entry["path"].toString().toStdString();
    if (isSample(relative))
        return relative;
    const std::string beside =
        (resolvedOutput(workspace).parent_path() / relative).lexically_normal();
    for (const std::string& path : {beside, entry["was_at"].toString().toStdString()}) {
        if (std::error_code unknown; !relative.empty() && fs::exists(path, unknown))
            return path;
    }
    throw Error(
        fmt::format("its input has moved or is gone. It should be at \"{}\". Put it there, or "
                    "the workspace as it was beside it",
                    beside));
}

SavedWorkspace parse(const QJsonObject& json, const std::string& path)
{
    if (json[versionKey].toInt() != version)
        throw Error(json[versionKey].toInt() > version ? "it is from a later version of slicewise"
                                                       : "its version is damaged");
    SavedWorkspace saved;
    saved.recipe = parseRecipe(json["recipe"].toString().toStdString());
    for (const QJsonValue lane : json["lanes"].toArray())
        saved.lanes.push_back(strategyNamed(lane.toString().toStdString()));
    if (saved.lanes.size() < 2 || saved.lanes.size() > mostLanes)
        throw Error("it must have from two to four lanes");
    saved.view = viewNames.find(json["view"].toString().toStdString()).value_or(saved.view);
    saved.explore = viewStateFrom(json["explore"].toObject());
    const QJsonObject options = json["input_options"].toObject();
    for (const QString& name : options.keys())
        setInputOption(saved.input, "--" + name.toStdString(),
                       options[name].toString().toStdString());
    saved.input.paths.clear();
    for (const QJsonValue entry : json["input"].toArray())
        saved.input.paths.push_back(findInput(entry.toObject(), path));
    if (saved.input.paths.empty())
        throw Error("it names no input");
    return saved;
}

std::string shellWord(const std::string& word)
{
    if (!word.empty() && std::ranges::all_of(word, [](char c) {
            return c > 0 && (std::isalnum(c) || std::strchr("_-./:", c));
        }))
        return word;
    return "'" + qt(word).replace("'", "'\\''").toStdString() + "'";
}

} // namespace

void saveWorkspace(const std::string& path, const SavedWorkspace& workspace)
{
    OutputFile file(path, true);
    QJsonArray inputs;
    for (const std::string& input : workspace.input.paths) {
        if (isSample(input))
            inputs.append(QJsonObject{{"path", qt(input)}});
        else
            inputs.append(QJsonObject{
                {"path", qt(wholePath(input).lexically_proximate(file.target().parent_path()))},
                {"was_at", qt(wholePath(input))}});
    }
    QJsonObject options;
    for (const auto& [name, value] : inputOptionsOf(workspace.input))
        options[qt(name.substr(2))] = qt(value);
    QJsonArray lanes;
    for (const Strategy& lane : workspace.lanes)
        lanes.append(qt(lane.name));
    const QByteArray json =
        QJsonDocument(QJsonObject{{versionKey, version},
                                  {"input", inputs},
                                  {"input_options", options},
                                  {"recipe", qt(optionText(workspace.recipe))},
                                  {"lanes", lanes},
                                  {"view", qt(viewNames.nameOf(workspace.view))},
                                  {"explore", viewStateJson(workspace.explore)}})
            .toJson();
    file.write(std::as_bytes(std::span(json.data(), json.size())));
    file.commit();
}

std::optional<SavedWorkspace> workspaceFrom(const QJsonObject& json, const std::string& path)
{
    if (!json.contains(versionKey))
        return std::nullopt;
    try {
        return parse(json, path);
    } catch (const Error& error) {
        std::string cause = error.what();
        throw InputError(cannotRead(path, cause.erase(cause.size() - cause.ends_with('.'))));
    }
}

std::string commandLineFor(const Input& input, const Recipe& recipe, const std::string& backend)
{
    std::string line = "slicewise process";
    for (const std::string& path : input.paths)
        line += " " + shellWord(isSample(path) ? path : fs::absolute(path).string());
    for (const auto& [name, value] : inputOptionsOf(input))
        line += " " + name + (value.starts_with('-') ? "=" : " ") + shellWord(value);
    const std::string steps = optionText(recipe);
    // The back ends may differ in the last bit.
    return line + (steps.empty() ? "" : " ") + steps + " --backend " + backend + " -o result.tif";
}

} // namespace slicewise
