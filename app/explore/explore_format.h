#pragma once

#include "app/explore/view_state.h"

#include <QVariantMap>

namespace slicewise {

// Explore's layout is remembered from one run to the next, among the settings of the views.
void restoreLayout(const QVariantMap& settings, ViewState& view);
void rememberLayout(const ViewState& view, QVariantMap& settings);

} // namespace slicewise
