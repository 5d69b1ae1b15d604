#pragma once

#include "app/workspace/view_state.h"

#include <QJsonObject>

namespace slicewise {

QJsonObject viewStateJson(const ViewState& view);

// What is missing keeps its default, and numbers are brought into range. Throws UsageError for a
// pinned recipe that it does not know.
ViewState viewStateFrom(const QJsonObject& json);

} // namespace slicewise
