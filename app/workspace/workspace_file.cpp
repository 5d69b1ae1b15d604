#include "app/workspace/workspace_file.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/io/output_file.h"
#include "app/report/qt_text.h"
#include "app/workspace/view_format.h"
#include "gpu/recipe/flags.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/core.h>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

constexpr const char* versionKey = "slicewise_workspace";
constexpr int version = 1;

// Only the links in the path's folder are followed, so the file keeps its name and its neighbours.
fs::path wholePath(const std::string& path)
{
    const fs::path whole = fs::absolute(path);
    return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

// The relative path serves if input and workspace have moved together, and the whole path if only
// the workspace has.
std::string findInput(const JsonField& entry, const std::string& workspace)
{
    entry.refuseKeysBut({"path", "was_at"});
    std::string relative = typedInput(entry["path"].text());
    const std::string whole = entry["was_at"].isThere() ? entry["was_at"].text() : "";
    if (isSample(relative))
        return relative;
    const std::string beside =
        (resolvedOutput(workspace).parent_path() / relative).lexically_normal();
    for (const std::string& path : {beside, whole}) {
        if (std::error_code unknown; !relative.empty() && fs::exists(path, unknown))
            return path;
    }
    throw Error(
        fmt::format("its input has moved or is gone. It should be at \"{}\". Put it there, or "
                    "the workspace as it was beside it",
                    beside));
}

// The arrays and kernels of its own recipe, and of those that views hold.
void forEachFileOf(SavedWorkspace& workspace, const std::function<void(std::string&)>& visit)
{
    forEachFile(workspace.recipe, visit);
    for (const ViewFormat& format : viewFormats()) {
        if (format.editRecipes)
            format.editRecipes(workspace.parts,
                               [&](Recipe& recipe) { forEachFile(recipe, visit); });
    }
}

// A recipe's file is looked for where it lay beside the workspace, and then at its whole path.
void findFilesOf(SavedWorkspace& saved, const JsonField& moved, const std::string& workspace)
{
    const fs::path folder = resolvedOutput(workspace).parent_path();
    forEachFileOf(saved, [&](std::string& path) {
        if (isSample(path))
            return;
        std::string beside = path;
        for (const JsonField& entry : moved.isThere() ? moved.items() : std::vector<JsonField>()) {
            if (entry["was_at"].text() == path)
                beside = entry["path"].text();
        }
        beside = (folder / beside).lexically_normal();
        std::error_code unknown;
        if (fs::exists(beside, unknown) || !fs::exists(folder / path, unknown))
            path = beside;
    });
}

QJsonObject entryFor(const std::string& path, const OutputFile& workspace)
{
    if (isSample(path))
        return {{"path", qt(path)}};
    return {{"path", qt(wholePath(path).lexically_proximate(workspace.target().parent_path()))},
            {"was_at", qt(wholePath(path))}};
}

SavedWorkspace parse(const JsonField& json, const std::string& path)
{
    if (json[versionKey].whole(1, std::numeric_limits<int>::max()) != version)
        throw Error("it is from a later version of slicewise");
    std::vector<std::string_view> keys{versionKey, "input",        "input_options",
                                       "recipe",   "recipe_files", "view"};
    for (const ViewFormat& format : viewFormats())
        keys.insert(keys.end(), format.workspaceKeys.begin(), format.workspaceKeys.end());
    json.refuseKeysBut(keys);
    SavedWorkspace saved;
    saved.recipe = parseRecipe(json["recipe"].text());
    saved.view = json["view"].choice(viewNames);
    for (const ViewFormat& format : viewFormats()) {
        if (format.read)
            format.read(json, saved.parts);
    }
    findFilesOf(saved, json["recipe_files"], path);
    const JsonField options = json["input_options"];
    for (const std::string& name : options.keys())
        setInputOption(saved.input, "--" + qt(name).toLower().toStdString(), options[name].text());
    saved.input.paths.clear();
    for (const JsonField& entry : json["input"].items())
        saved.input.paths.push_back(findInput(entry, path));
    if (saved.input.paths.empty())
        throw Error("it names no input");
    return saved;
}

} // namespace

void saveWorkspace(const std::string& path, SavedWorkspace workspace)
{
    OutputFile file(path, true);
    QJsonArray inputs;
    for (const std::string& input : workspace.input.paths)
        inputs.append(entryFor(input, file));
    QJsonArray recipeFiles;
    forEachFileOf(workspace, [&](std::string& named) {
        if (!isSample(named))
            recipeFiles.append(entryFor(named = wholePath(named), file));
    });
    QJsonObject options;
    for (const auto& [name, value] : inputOptionsOf(workspace.input))
        options[qt(name.substr(2))] = qt(value);
    QJsonObject json{{versionKey, version},
                     {"input", inputs},
                     {"input_options", options},
                     {"recipe", qt(optionText(workspace.recipe))},
                     {"view", qt(viewNames.nameOf(workspace.view))}};
    if (!recipeFiles.isEmpty())
        json["recipe_files"] = recipeFiles;
    for (const ViewFormat& format : viewFormats()) {
        if (format.write)
            format.write(workspace.parts, json);
    }
    const QByteArray text = QJsonDocument(json).toJson();
    file.write(std::as_bytes(std::span(text.data(), text.size())));
    file.commit();
}

std::optional<SavedWorkspace> workspaceFrom(const QJsonObject& json, const std::string& path)
{
    try {
        const JsonField file(json);
        return file[versionKey].isThere() ? std::optional(parse(file, path)) : std::nullopt;
    } catch (const Error& error) {
        std::string cause = error.what();
        throw InputError(cannotRead(path, cause.erase(cause.size() - cause.ends_with('.'))));
    }
}

} // namespace slicewise
