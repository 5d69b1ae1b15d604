#include "ui/recipe/file_choosers.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/save_dialogs.h"

#include <QFileDialog>

namespace slicewise {
namespace {

QDir folderOfInput(const Workspace& workspace)
{
    const QFileInfo input(workspace.stack() ? qt(workspace.stack()->input.paths[0]) : "");
    return input.exists() ? input.dir() : QDir();
}

void askForFile(QWidget* parent, const QString& title, const QDir& folder, const QString& filter,
                const std::function<void(const std::string&)>& use)
{
    QFileDialog* dialog = makeDialog(parent->window(), title, folder.absolutePath(), filter);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [use](const QString& path) { use(path.toStdString()); });
    dialog->open();
}

} // namespace

void askForKernel(QWidget* parent, Workspace& workspace,
                  const std::function<void(const std::string&)>& use)
{
    askForFile(parent, tr("Run a Kernel"), folderOfInput(workspace),
               tr("CUDA (*.cu);;All files (*)"), [&workspace, use](const std::string& path) {
                   workspace.allowKernel(path);
                   use(path);
               });
}

void askForNewKernel(QWidget* parent, Workspace& workspace,
                     const std::function<void(const std::string&)>& use)
{
    askWhereToSave(parent, tr("CUDA (*.cu)"), folderOfInput(workspace).absoluteFilePath("step.cu"),
                   [=, &workspace](const std::string& path) {
                       QFile example(":/step.cu");
                       if (!example.open(QIODevice::ReadOnly))
                           return;
                       workspace.saveText(path, example.readAll().toStdString(), [=, &workspace] {
                           workspace.allowKernel(path);
                           use(path);
                       });
                   });
}

void askForArray(QWidget* parent, Workspace& workspace, const std::string& name)
{
    askForFile(parent, tr("The Array %1").arg(qt(name)), folderOfInput(workspace),
               tr("All files (*);;Images and stacks (%1)").arg(qt(inputPatterns())),
               [&workspace, name](const std::string& path) { workspace.setArray(name, path); });
}

} // namespace slicewise
