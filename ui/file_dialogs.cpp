#include "ui/file_dialogs.h"

#include "app/workspace/qt_text.h"
#include "ui/controls.h"
#include "ui/raw_dialog.h"

#include <QFileDialog>

namespace slicewise {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& start,
                        const QString& filter = {})
{
    auto* dialog = new QFileDialog(parent, title, start, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

// Without a slash at its end. Nothing for a sample.
QString folderOf(const Workspace& workspace)
{
    const QString path = workspace.stack() ? qt(workspace.stack()->input.paths[0]) : "";
    return path.startsWith("sample:") ? "" : QDir::cleanPath(path).section('/', 0, -2);
}

struct ExportKind {
    const char* filter;
    const char* ending;
    bool deflates = false;
};

constexpr std::array exportKinds{
    ExportKind{"TIFF stack (*.tif *.tiff)", "tif"},
    ExportKind{"Compressed TIFF stack (*.tif *.tiff)", "tif", true},
    ExportKind{"NumPy array (*.npy)", "npy"},
    ExportKind{"MATLAB file (*.mat)", "mat"},
    ExportKind{"New folder of PNGs (*)", ""},
};

} // namespace

void askForFiles(QWidget* parent, Workspace& workspace)
{
    // DICOM files often have no ending, and any file is recognised by its content.
    QFileDialog* dialog = makeDialog(parent, tr("Open"), folderOf(workspace),
                                     tr("All files (*);;Images and stacks (*.tif *.tiff *.btf "
                                        "*.stk *.lsm *.ome *.png *.jpg *.jpeg *.bmp *.npy "
                                        "*.mat *.h5 *.hdf5 *.dcm *.nii *.gz *.hdr *.mrc *.mrcs "
                                        "*.map *.rec *.st);;Saved work (*.json)"));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, &workspace,
                     [&workspace](const QStringList& paths) {
                         Input input;
                         input.paths.clear();
                         for (const QString& path : paths)
                             input.paths.push_back(path.toStdString());
                         workspace.open(input);
                     });
    dialog->open();
}

void askForFolder(QWidget* parent, Workspace& workspace)
{
    QFileDialog* dialog = makeDialog(parent, tr("Open a Folder as a Stack"), folderOf(workspace));
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, &workspace,
                     [&workspace](const QString& path) { workspace.open(path.toStdString()); });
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

void askWhereToExport(QWidget* parent, Workspace& workspace)
{
    const ExportOrder order{workspace.stack(), workspace.recipe(), ""};
    QString size;
    try {
        size = qt(sizeText(planOutput(order.stack->source, order.recipe)));
    } catch (const UsageError& error) {
        emit workspace.saveFailed(Failure(error));
        return;
    }
    QFileDialog* dialog =
        makeDialog(parent, tr("Export %1").arg(size), nameBesideInput(workspace, "_result"));
    QStringList filters;
    for (const ExportKind& kind : exportKinds)
        filters << tr(kind.filter);
    const auto chosenKind = [=] {
        return exportKinds[std::max(qsizetype(0), filters.indexOf(dialog->selectedNameFilter()))];
    };
    dialog->setNameFilters(filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setLabelText(QFileDialog::Accept, tr("Export"));
    dialog->setDefaultSuffix(exportKinds[0].ending);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [=] { dialog->setDefaultSuffix(chosenKind().ending); });
    QObject::connect(
        dialog, &QFileDialog::fileSelected, &workspace, [=, &workspace](const QString& path) {
            const ExportKind kind = chosenKind();
            const bool isFolder = *kind.ending == 0 && !path.endsWith(".png", Qt::CaseInsensitive);
            const bool isTiff = path.section('.', -1).startsWith("tif", Qt::CaseInsensitive);
            // The dialog has asked before it names a file that exists.
            workspace.exporter().add({order.stack, order.recipe,
                                      (isFolder ? path + "/" : path).toStdString(), !isFolder,
                                      kind.deflates && isTiff});
        });
    dialog->open();
}

QString nameBesideInput(const Workspace& workspace, const QString& ending)
{
    const QString folder = folderOf(workspace);
    const QString name =
        shortNameOf(workspace.stack()->input.paths[0]).section(':', -1).section('.', 0, 0) + ending;
    return folder.isEmpty() ? name : folder + "/" + name;
}

void askWhereToSave(QWidget* parent, const QString& filter, const QString& name,
                    const std::function<void(const std::string&)>& save)
{
    QFileDialog* dialog = makeDialog(parent, tr("Save"), name, filter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(name.section('/', -1).section('.', 1));
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [save](const QString& path) { save(path.toStdString()); });
    dialog->open();
}

} // namespace slicewise
