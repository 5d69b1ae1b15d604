#include "ui/shell/file_menus.h"

#include "app/saved/command_line.h"
#include "ui/recipe/recipes_menu.h"
#include "ui/recipe/steps_dialog.h"
#include "ui/shell/batch_dialog.h"
#include "ui/shell/file_dialogs.h"
#include "ui/shell/read_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QClipboard>

namespace slicewise {
namespace {

void enableOnceOpen(Workspace& workspace, const QList<QAction*>& actions)
{
    for (QAction* action : actions) {
        action->setEnabled(false);
        QObject::connect(&workspace, &Workspace::opened, action,
                         [action] { action->setEnabled(true); });
    }
}

void addRecentFiles(QMenu* menu, Workspace& workspace, Settings& settings)
{
    const auto fill = [menu, &workspace, &settings] {
        menu->clear();
        menu->setEnabled(!settings.recent.empty());
        for (const Input& input : settings.recent)
            menu->addAction(qt(input.name()).replace('&', "&&").replace('\t', ' '), menu,
                            [&workspace, input] { workspace.openChosen(input); });
    };
    QObject::connect(&workspace, &Workspace::opened, menu,
                     [fill, &settings, &workspace](const Input& named) {
                         if (!workspace.stack()->source->info().sharedIn)
                             settings.noteOpened(named);
                         fill();
                     });
    fill();
}

void addNeighbours(QMenu* menu, Workspace& workspace)
{
    const QList actions{addItem(menu, tr("&Next File"), {Qt::CTRL | Qt::Key_PageDown},
                                [&workspace] { workspace.openNeighbour(1); }),
                        addItem(menu, tr("Pre&vious File"), {Qt::CTRL | Qt::Key_PageUp},
                                [&workspace] { workspace.openNeighbour(-1); })};
    const auto enable = [actions, &workspace] {
        const auto& stack = workspace.stack();
        for (QAction* action : actions)
            action->setEnabled(stack && !stack->source->info().files.empty());
    };
    QObject::connect(&workspace, &Workspace::opened, menu, enable);
    enable();
    QObject::connect(&workspace, &Workspace::folderEnded, menu,
                     [menu] { sayInStatusBar(menu, tr("The folder has no more files that way")); });
}

void addOpening(QMenu* menu, QWidget* parent, Workspace& workspace, Settings& settings)
{
    addItem(menu, tr("&Open..."), {Qt::CTRL | Qt::Key_O}, [parent, &workspace] {
        askForFiles(parent, workspace);
    })->setIcon(themedIcon("open"));
    addItem(menu, tr("Open &Folder..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
            [parent, &workspace] { askForFolder(parent, workspace); });
    addItem(menu, tr("Open Ra&w..."), {},
            [parent, &workspace] { askForRawFile(parent, workspace); });
    addRecentFiles(menu->addMenu(tr("Open &Recent")), workspace, settings);
    QMenu* samples = menu->addMenu(tr("Open Sa&mple"));
    addItem(samples, tr("&Phantom"), {}, [&workspace] { workspace.open("sample:phantom"); });
    addItem(samples, tr("&Noise"), {}, [&workspace] { workspace.open("sample:noise"); });
    addNeighbours(menu, workspace);
    QAction* readAs = addItem(menu, tr("Read &As..."), {}, [parent, &workspace] {
        askHowToRead(parent, workspace, workspace.stack()->input,
                     workspace.stack()->source->info());
    });
    readAs->setEnabled(false);
    QObject::connect(&workspace, &Workspace::opened, readAs, [readAs, &workspace] {
        readAs->setEnabled(!workspace.stack()->source->info().sharedIn);
    });
    // Until there is a stack, the failure will come again beside the sample.
    QObject::connect(&workspace, &Workspace::openFailed, parent,
                     [parent, &workspace](const Failure& failure) {
                         StackInfo stack;
                         stack.choices = failure.choices;
                         if (!stack.choices.empty() && workspace.stack())
                             askHowToRead(parent, workspace, failure.input, stack);
                     });
}

} // namespace

QMenu* addFileItems(QMenu* menu, WindowModel& model, Settings& settings, const WindowState& window)
{
    Workspace& workspace = model.workspace();
    QWidget* parent = mainWindowOf(menu);
    addOpening(menu, parent, workspace, settings);
    menu->addSeparator();
    QAction* save = addItem(menu, tr("&Save Workspace..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_S},
                            [=, &model] { askWhereToSaveWorkspace(parent, model, window.view()); });
    QMenu* exports = menu->addMenu(tr("&Export"));
    QAction* result = addItem(exports, tr("&Result as a Stack..."), {Qt::CTRL | Qt::Key_E},
                              [parent, &model] { askWhereToExport(parent, model); });
    result->setIcon(themedIcon("export"));
    result->setToolTip(tr("Export the result as a stack (Ctrl+E)"));
    QAction* picture = addItem(
        exports, tr("&View as PNG..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, [=, &workspace] {
            askWhereToSave(parent, tr("PNG (*.png)"), nameBesideInput(workspace, "_view.png"),
                           [image = window.picture(), &workspace](const std::string& path) {
                               workspace.savePicture(path, image);
                           });
        });
    exports->addSeparator();
    QAction* batch = addItem(menu, tr("&Process a Folder..."), {Qt::CTRL | Qt::Key_B},
                             [parent, &model] { askForBatch(parent, model); });
    enableOnceOpen(workspace, {save, result, picture, batch});
    menu->addSeparator();
    addItem(menu, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [parent] { parent->close(); });
    return exports;
}

void addEditItems(QMenu* menu, WindowModel& model, const WindowState& window)
{
    Workspace& workspace = model.workspace();
    QAction* undo =
        addItem(menu, tr("&Undo"), {Qt::CTRL | Qt::Key_Z}, [&workspace] { workspace.undo(); });
    QAction* redo = addItem(menu, tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z},
                            [&workspace] { workspace.redo(); });
    undo->setIcon(themedIcon("undo"));
    redo->setIcon(themedIcon("redo"));
    const auto enable = [=, &workspace] {
        undo->setEnabled(workspace.canUndo());
        redo->setEnabled(workspace.canRedo());
    };
    QObject::connect(&workspace, &Workspace::recipeChanged, menu, enable);
    QObject::connect(&workspace, &Workspace::historyChanged, menu, enable);
    enable();

    menu->addSeparator();
    QWidget* parent = mainWindowOf(menu);
    addItem(menu, tr("Steps as &Text..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_T},
            [parent, &workspace] { editStepsAsText(parent, workspace); });
    addItem(menu, tr("&Open Steps..."), {},
            [parent, &workspace] { askForSteps(parent, workspace); });
    QAction* saveSteps = addItem(menu, tr("&Save Steps..."), {},
                                 [parent, &workspace] { askWhereToSaveSteps(parent, workspace); });
    addNamedRecipes(menu, workspace);

    menu->addSeparator();
    QAction* picture = addItem(menu, tr("Copy &View"), {Qt::CTRL | Qt::Key_C}, [=] {
        QApplication::clipboard()->setImage(window.picture());
        sayInStatusBar(menu, tr("Copied the view"));
    });
    QAction* command =
        addItem(menu, tr("Copy as &Command Line"), {Qt::CTRL | Qt::SHIFT | Qt::Key_C},
                [menu, &model, &workspace] {
                    const auto& machine = model.worker().machine();
                    const std::string backend = machine ? machine->device.backend : "auto";
                    const QString line =
                        qt(commandLineFor(workspace.stack()->input, workspace.recipe(), backend,
                                          !workspace.stack()->source->info().missing.empty()));
                    QApplication::clipboard()->setText(line);
                    sayInStatusBar(menu, tr("Copied: %1").arg(line));
                });
    enableOnceOpen(workspace, {saveSteps, picture, command});
}

} // namespace slicewise
