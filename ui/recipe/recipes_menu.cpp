#include "ui/recipe/recipes_menu.h"

#include "app/window/named_recipes.h"
#include "gpu/recipe/flags.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"

#include <QInputDialog>

namespace slicewise {
namespace {

void keepUnderName(Workspace& workspace, const QString& name, const std::optional<Recipe>& recipe)
{
    try {
        setNamedRecipe(name, recipe);
    } catch (const Error& error) {
        emit workspace.saveFailed(Failure(error));
    }
}

void askForRecipesName(QWidget* parent, Workspace& workspace)
{
    auto* dialog = new QInputDialog(parent);
    dialog->setObjectName("recipeNameDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save the Recipe"));
    dialog->setLabelText(tr("The &name under which Edit > Apply a Recipe lists it"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                     [parent, &workspace, recipe = workspace.recipe()](const QString& typed) {
                         const QString name =
                             typed.trimmed().isEmpty() ? tr("Untitled") : typed.simplified();
                         const auto keep = [&workspace, name, recipe] {
                             keepUnderName(workspace, name, recipe);
                         };
                         if (namedRecipes().contains(name))
                             askBefore(parent, tr("There is a recipe \"%1\" already.").arg(name),
                                       tr("Replace"), keep);
                         else
                             keep();
                     });
    dialog->open();
}

void applyOptions(Workspace& workspace, const QString& options)
{
    try {
        workspace.setRecipe(parseRecipe(options.toStdString()));
    } catch (const Error& error) {
        emit workspace.openFailed(Failure(error));
    }
}

} // namespace

void addNamedRecipes(QMenu* menu, Workspace& workspace)
{
    QWidget* parent = mainWindowOf(menu);
    addItem(menu, tr("Save Recipe u&nder a Name..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_R},
            [parent, &workspace] { askForRecipesName(parent, workspace); });
    QMenu* apply = menu->addMenu(tr("&Apply a Recipe"));
    QMenu* forget = menu->addMenu(tr("&Forget a Recipe"));
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &workspace] {
        const QMap<QString, QString> recipes = namedRecipes();
        for (QMenu* list : {apply, forget}) {
            list->clear();
            list->setEnabled(!recipes.isEmpty());
        }
        for (const QString& name : recipes.keys()) {
            const QString text = QString(name).replace('&', "&&");
            addItem(apply, text, {},
                    [&workspace, options = recipes[name]] { applyOptions(workspace, options); });
            addItem(forget, text, {}, [parent, &workspace, name] {
                askBefore(parent, tr("The recipe \"%1\" will be gone.").arg(name), tr("Forget"),
                          [&workspace, name] { keepUnderName(workspace, name, std::nullopt); });
            });
        }
    });
}

} // namespace slicewise
