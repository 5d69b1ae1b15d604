#pragma once

#include <QString>

#include <string>

namespace slicewise {

// Why Qt cannot load its plug-in for a platform such as "wayland", with what to install. It is
// empty if Qt can. Call this before making the Qt application.
std::string platformPluginProblem(const QString& platform);

} // namespace slicewise
