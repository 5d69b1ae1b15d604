#pragma once

#include "app/explore/view_state.h"
#include "app/io/input.h"
#include "app/workspace/view.h"
#include "gpu/recipe/recipe.h"

#include <QByteArray>
#include <QString>

namespace slicewise {

// What the window remembers from one run to the next.
struct Settings {
    View view = View::Compare;
    Theme theme = Theme::Dark;
    QByteArray geometry;
    QByteArray laneSplit;
    Arrangement arrangement = Arrangement::SideBySide;
    bool showsSections = false;
    std::vector<Input> recent;    // The latest first.
    std::optional<Recipe> recipe; // The last one that the user has changed in the window.
    QString problem;              // A sentence on what in their file could not be used, or nothing.

    // Samples are left out.
    void noteOpened(Input input);
};

// In the user's folder for configuration. What is missing or damaged there keeps its default.
Settings loadSettings();
void saveSettings(const Settings& settings);

} // namespace slicewise
