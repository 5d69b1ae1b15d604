#pragma once

#include "gpu/trace/watch_report.h"

#include <QJsonObject>

namespace slicewise::watch {

inline constexpr const char* watchKey = "slicewise_watch";
inline constexpr int watchVersion = 1;

QJsonObject watchJson(const WatchReport& report);

// Nothing if the JSON is no saved watch. Throws an Error that completes "Could not read X: ".
std::optional<WatchReport> watchFrom(const QJsonObject& json);

} // namespace slicewise::watch
