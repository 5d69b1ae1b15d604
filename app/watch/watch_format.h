#pragma once

#include "app/tracing/watch_session.h"

namespace slicewise {

// What the Watch view opens on: a saved watch, or a session that has not started yet.
struct WatchPart {
    std::string path = {};
    std::shared_ptr<const watch::WatchReport> saved = {};
    std::shared_ptr<watch::Session> session = {};
};

// The settings that hold the last command that was typed, and its folder.
inline constexpr const char* watchCommandKey = "watch_command";
inline constexpr const char* watchFolderKey = "watch_folder";

// It reads a file, so it is not for the GUI thread.
WatchPart openBuiltInWatch();

} // namespace slicewise
