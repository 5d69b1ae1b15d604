#include "app/watch/watch_format.h"

#include "app/io/input_file.h"
#include "app/report/watch_json.h"
#include "app/saved/saved_json.h"
#include "app/workspace/view_format.h"

namespace slicewise {
namespace {

std::optional<WatchPart> readWatch(const QJsonObject& json, const std::string& path)
{
    try {
        if (auto report = watch::watchFrom(json))
            return WatchPart{path, std::make_shared<const watch::WatchReport>(std::move(*report))};
        return std::nullopt;
    } catch (const Error& error) {
        throw InputError(cannotRead(path, error.what()));
    }
}

std::optional<Opened> openWatch(const QJsonObject& json, const std::string& path)
{
    const auto part = readWatch(json, path);
    if (!part)
        return std::nullopt;
    Opened found{path, nullptr, std::nullopt, View::Watch};
    found.parts.add(*part);
    return found;
}

} // namespace

ViewFormat formatOfWatch()
{
    return {.openFile = openWatch,
            .settings = {SettingKey(watchCommandKey), SettingKey(watchFolderKey)}};
}

WatchPart openBuiltInWatch()
{
    return readWatch(readJson(builtInWatch).value(), builtInWatch).value();
}

} // namespace slicewise
