#include "app/window/named_recipes.h"

#include "app/io/output_file.h"
#include "gpu/recipe/flags.h"

#include <QSettings>

namespace slicewise {

// A name is a value, since keys lose their letter case.
QMap<QString, QString> namedRecipes()
{
    QSettings store("slicewise", "slicewise");
    store.sync();
    QMap<QString, QString> recipes;
    const int count = store.beginReadArray("recipes");
    for (int i = 0; i < count; ++i) {
        store.setArrayIndex(i);
        if (!store.contains("name"))
            break;
        recipes[store.value("name").toString()] = store.value("options").toString();
    }
    return recipes;
}

void setNamedRecipe(const QString& name, const std::optional<Recipe>& recipe)
{
    QMap<QString, QString> recipes = namedRecipes();
    if (recipe)
        recipes[name] = QString::fromStdString(optionText(*recipe));
    else
        recipes.remove(name);
    QSettings store("slicewise", "slicewise");
    store.remove("recipes");
    store.beginWriteArray("recipes");
    for (int i = 0; const QString& each : recipes.keys()) {
        store.setArrayIndex(i++);
        store.setValue("name", each);
        store.setValue("options", recipes[each]);
    }
    store.endArray();
    store.sync();
    if (store.status() == QSettings::AccessError)
        failToWrite(store.fileName().toStdString(), "it cannot be changed");
}

} // namespace slicewise
