#pragma once

#include "app/io/input.h"
#include "app/window/theme_names.h"
#include "app/workspace/view_list.h"
#include "gpu/recipe/recipe.h"

#include <QVariantMap>

namespace slicewise {

// What the window remembers from one run to the next.
struct Settings {
    View view = firstView;
    Theme theme = Theme::Dark;
    QByteArray geometry;
    QByteArray panels; // Where they are docked.
    QStringList foldedPanels;
    QVariantMap ofViews;          // Under the keys that the views' formats list.
    std::vector<Input> recent;    // The latest input comes first.
    std::optional<Recipe> recipe; // The last recipe that the user has changed in the window.
    QString problem; // A sentence on what in the settings file could not be used, or nothing.

    // Adds the input to the recent ones, unless it is a sample.
    void noteOpened(Input input);
};

// The file is in the user's folder for configuration. A missing or damaged setting keeps its
// default.
Settings loadSettings();
void saveSettings(const Settings& settings);

} // namespace slicewise
