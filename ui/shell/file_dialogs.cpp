#include "ui/shell/file_dialogs.h"

#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "ui/shell/raw_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/save_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace slicewise {
namespace {

void askForExportsName(QWidget* parent, WindowModel& model, const ExportOrder& order)
{
    Workspace& workspace = model.workspace();
    ExportQueue& exports = model.exports();
    QString size;
    try {
        size = qt(sizeText(planOutput(
            order.recipe.hasSteps() ? order.stack->source : order.stack->stored, order.recipe)));
    } catch (const UsageError& error) {
        emit workspace.saveFailed(Failure(error));
        return;
    }
    QFileDialog* dialog = makeSaveDialog(parent, tr("Export %1").arg(size),
                                         nameBesideInput(workspace, "_result.tif"));
    const std::vector<OutputFilter> kinds = outputFilters();
    QStringList filters;
    for (const OutputFilter& kind : kinds)
        filters << qt(kind.text);
    dialog->setNameFilters(filters);
    dialog->setLabelText(QFileDialog::Accept, tr("Export"));
    QObject::connect(
        dialog, &QFileDialog::fileSelected, &exports, [=, &exports](const QString& typed) {
            const qsizetype chosen =
                std::max(qsizetype(0), filters.indexOf(dialog->selectedNameFilter()));
            const NamedOutput output = nameOutput(typed.toStdString(), kinds[chosen]);
            saveOrAsk(parent, qt(output.path), exports.willWrite(output.path),
                      [=, &exports](bool replaces) {
                          exports.add({order.stack,
                                       order.recipe,
                                       {output.path, replaces, output.deflates, true}});
                      });
        });
    dialog->open();
}

} // namespace

QString folderOf(const Workspace& workspace)
{
    const std::string path = workspace.stack() ? workspace.stack()->input.paths[0] : "";
    return isSample(path) ? "" : QDir::cleanPath(qt(path)).section('/', 0, -2);
}

void askWhereToSaveWorkspace(QWidget* parent, WindowModel& model, View view,
                             const std::function<void()>& then)
{
    askWhereToSave(parent, tr("Workspace (*.json)"),
                   nameBesideInput(model.workspace(), "_workspace.json"),
                   [=, &model](const std::string& path) { model.saveWorkspace(path, view, then); });
}

void askForFiles(QWidget* parent, Workspace& workspace)
{
    // DICOM files often have no ending, and any file is recognised by its content.
    QFileDialog* dialog = makeDialog(
        parent, tr("Open"), folderOf(workspace),
        tr("All files (*);;Images and stacks (%1);;Saved work (*.json)").arg(qt(inputPatterns())));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(
        dialog, &QFileDialog::filesSelected, &workspace, [&workspace](const QStringList& paths) {
            Input input;
            input.paths.clear();
            for (const QString& path : paths)
                input.paths.push_back(path.toStdString());
            std::ranges::sort(input.paths); // The dialog's order is that of the clicks.
            workspace.openChosen(input);
        });
    dialog->open();
}

void askForFolder(QWidget* parent, Workspace& workspace)
{
    QFileDialog* dialog = makeDialog(parent, tr("Open a Folder as a Stack"), folderOf(workspace));
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, &workspace,
        [&workspace](const QString& path) { workspace.openChosen(path.toStdString()); });
    dialog->open();
}

void askForRawFile(QWidget* parent, Workspace& workspace)
{
    QFileDialog* dialog =
        makeDialog(parent, tr("Open a File Without a Header"), folderOf(workspace));
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [parent, &workspace](const QString& path) {
            (new RawDialog(parent, workspace, path.toStdString()))->open();
        },
        Qt::QueuedConnection);
    dialog->open();
}

void askForSteps(QWidget* parent, Workspace& workspace)
{
    QFileDialog* dialog = makeDialog(parent, tr("Open Steps"), folderOf(workspace),
                                     tr("Steps (*.txt);;All files (*)"));
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, &workspace,
        [&workspace](const QString& path) { workspace.openSteps(path.toStdString()); });
    dialog->open();
}

void askWhereToSaveSteps(QWidget* parent, Workspace& workspace)
{
    askWhereToSave(parent, tr("Steps (*.txt)"), nameBesideInput(workspace, "_steps.txt"),
                   [&workspace](const std::string& path) { workspace.saveSteps(path); });
}

void askWhereToExport(QWidget* parent, WindowModel& model)
{
    const ExportOrder order{model.workspace().stack(), model.workspace().recipe()};
    const std::vector<std::string>& missing = order.stack->source->info().missing;
    if (missing.empty())
        return askForExportsName(parent, model, order);
    askBefore(parent, tr("The input is incomplete. %1").arg(qt(missing[0])),
              tr("Export What There Is"), [=, &model] { askForExportsName(parent, model, order); });
}

QString nameBesideInput(const Workspace& workspace, const QString& ending)
{
    const QString folder = folderOf(workspace);
    const std::string& path = workspace.stack()->input.paths[0];
    QString name = isSample(path) ? qt(path).section(':', -1) : qt(stemOf(path));
    name += ending;
    return folder.isEmpty() ? name : folder + "/" + name;
}

} // namespace slicewise
