#pragma once

#include "gpu/recipe/recipe.h"

#include <QMap>
#include <QString>

namespace slicewise {

// The recipes that the user has saved under a name, as options. They are kept with the settings,
// but written at once, so that every window sees them and none is lost in a crash.
QMap<QString, QString> namedRecipes();

// Without a recipe it forgets the name. Throws OutputError.
void setNamedRecipe(const QString& name, const std::optional<Recipe>& recipe);

} // namespace slicewise
