#include "app/window/settings.h"

#include "app/io/input_text.h"
#include "app/window/settings_check.h"
#include "app/workspace/view_format.h"
#include "gpu/recipe/flags.h"

#include <QFileInfo>
#include <QSettings>

namespace slicewise {
namespace {

constexpr int mostRecent = 10;

QSettings openStore()
{
    return QSettings("slicewise", "slicewise");
}

template <class Value, std::size_t Count>
void readChoice(const QSettings& store, const char* key, const Names<Value, Count>& names,
                Value& value)
{
    value = names.find(store.value(key).toString().toStdString()).value_or(value);
}

std::optional<Input> readInput(const QSettings& store)
{
    Input input;
    input.paths.clear();
    for (const QString& path : store.value("paths").toStringList())
        input.paths.push_back(path.toStdString());
    const QStringList words = store.value("options").toStringList();
    try {
        for (qsizetype i = 0; i + 1 < words.size(); i += 2)
            setInputOption(input, words[i].toStdString(), words[i + 1].toStdString());
    } catch (const UsageError&) {
        return std::nullopt;
    }
    return input.paths.empty() ? std::nullopt : std::optional(input);
}

} // namespace

void Settings::noteOpened(Input input)
{
    if (isSample(input.paths[0]))
        return;
    for (std::string& path : input.paths)
        path = QFileInfo(QString::fromStdString(path)).absoluteFilePath().toStdString();
    std::erase_if(recent, [&](const Input& earlier) { return earlier.paths == input.paths; });
    recent.insert(recent.begin(), std::move(input));
    recent.resize(std::min<std::size_t>(recent.size(), mostRecent));
}

Settings loadSettings()
{
    Settings settings;
    const QString path = openStore().fileName();
    settings.problem = checkSettingsFile(path);
    QSettings store = openStore();
    readChoice(store, "view", viewNames, settings.view);
    readChoice(store, "theme", themeNames, settings.theme);
    settings.geometry = store.value("geometry").toByteArray();
    settings.panels = store.value("panels").toByteArray();
    settings.foldedPanels = store.value("folded_panels").toStringList();
    for (const ViewFormat& format : viewFormats()) {
        for (const SettingKey& key : format.settings) {
            if (store.contains(key.name))
                settings.ofViews[key.name] = store.value(key.name);
        }
    }
    try {
        if (store.contains("recipe"))
            settings.recipe = parseRecipe(store.value("recipe").toString().toStdString());
    } catch (const UsageError& error) {
        settings.problem +=
            QString(" The recipe in \"%1\" was not used. %2").arg(path, error.what());
    }
    for (int i = 0, count = std::min(store.beginReadArray("recent"), mostRecent); i < count; ++i) {
        store.setArrayIndex(i);
        if (const auto input = readInput(store))
            settings.recent.push_back(*input);
    }
    store.endArray();
    return settings;
}

void saveSettings(const Settings& settings)
{
    QSettings store = openStore();
    store.setValue("version", 1);
    store.setValue("view", viewNames.nameOf(settings.view).c_str());
    store.setValue("theme", themeNames.nameOf(settings.theme).c_str());
    store.setValue("geometry", settings.geometry);
    store.setValue("panels", settings.panels);
    store.setValue("folded_panels", settings.foldedPanels);
    for (const QString& key : settings.ofViews.keys())
        store.setValue(key, settings.ofViews[key]);
    if (settings.recipe)
        store.setValue("recipe", QString::fromStdString(optionText(*settings.recipe)));
    store.remove("recent");
    store.beginWriteArray("recent");
    for (int i = 0; i < std::ssize(settings.recent); ++i) {
        QStringList paths;
        QStringList words;
        for (const std::string& path : settings.recent[i].paths)
            paths << QString::fromStdString(path);
        for (const auto& [name, value] : inputOptionsOf(settings.recent[i]))
            words << QString::fromStdString(name) << QString::fromStdString(value);
        store.setArrayIndex(i);
        store.setValue("paths", paths);
        store.setValue("options", words);
    }
    store.endArray();
}

} // namespace slicewise
