#include "ui/widgets/save_dialogs.h"

#include "app/io/input.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace slicewise {

QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& start,
                        const QString& filter)
{
    auto* dialog = new QFileDialog(parent, title, start, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

void askBefore(QWidget* parent, const QString& question, const QString& action,
               const std::function<void()>& proceed)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, action, question, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box->addButton(action, QMessageBox::AcceptRole), &QAbstractButton::clicked,
                     parent, proceed, Qt::QueuedConnection);
    box->open();
}

// We ask about an existing file ourselves, since Qt's question renders markup in the file's name.
QFileDialog* makeSaveDialog(QWidget* parent, const QString& title, const QString& name,
                            const QString& filter)
{
    // Once the user has saved elsewhere than was offered, the window's next dialogs start there.
    QWidget* window = parent->window();
    const QFileInfo offered(name);
    const QString chosen = window->property("outputFolder").toString();
    QFileDialog* dialog = makeDialog(
        parent, title, chosen.isEmpty() ? name : QDir(chosen).filePath(offered.fileName()), filter);
    QObject::connect(dialog, &QFileDialog::fileSelected, window, [=](const QString& path) {
        const QString folder = QFileInfo(QDir::cleanPath(path)).absolutePath();
        window->setProperty("outputFolder", folder == offered.absolutePath() ? QString() : folder);
    });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    return dialog;
}

void saveOrAsk(QWidget* parent, const QString& path, bool isQueued,
               const std::function<void(bool replaces)>& save)
{
    if (!isQueued && !QFileInfo(path).isFile() && markInFolder(path.toStdString()).empty())
        return save(false);
    const QString question =
        isQueued ? tr("An earlier export is about to write \"%1\". Replace its result?")
                 : tr("\"%1\" already exists. Replace it?");
    askBefore(parent, question.arg(shortNameOf(path.toStdString())), tr("Replace"),
              [save] { save(true); });
}

void askWhereToSave(QWidget* parent, const QString& filter, const QString& name,
                    const std::function<void(const std::string&)>& save)
{
    QFileDialog* dialog = makeSaveDialog(parent, tr("Save"), name, filter);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](QString path) {
        if (const QString ending = "." + name.section('.', -1);
            !path.endsWith(ending, Qt::CaseInsensitive))
            path += ending;
        saveOrAsk(parent, path, false, [=](bool /*replaces*/) { save(path.toStdString()); });
    });
    dialog->open();
}

} // namespace slicewise
