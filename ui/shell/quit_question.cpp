#include "ui/shell/quit_question.h"

#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"

#include <QMessageBox>
#include <QPushButton>

namespace slicewise {

bool askBeforeQuitting(QWidget* window, WindowModel& model, View view,
                       const std::function<void()>& quit)
{
    QStringList losses;
    for (const auto& controller : model.controllers()) {
        if (const QString unsaved = controller->unsavedWork(); !unsaved.isEmpty())
            losses << unsaved;
    }
    const bool canSave = !losses.isEmpty() && !model.exports().isBusy();
    if (model.exports().isBusy())
        losses.prepend(tr("An export is still running. Quitting now leaves no file."));
    if (losses.isEmpty())
        return false;
    auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Quit"), losses.join(' '),
                                     QMessageBox::Cancel, window);
    question->setTextFormat(Qt::PlainText);
    const auto addChoice = [&](const QString& text, QMessageBox::ButtonRole role, const auto& act) {
        QObject::connect(question->addButton(text, role), &QAbstractButton::clicked, window, act,
                         Qt::QueuedConnection);
    };
    if (canSave) {
        addChoice(tr("Save Workspace..."), QMessageBox::AcceptRole,
                  [=, &model] { askWhereToSaveWorkspace(window, model, view, quit); });
    }
    addChoice(tr("Quit"), QMessageBox::DestructiveRole, [&model, quit] {
        while (model.exports().isBusy())
            model.exports().cancel();
        quit();
    });
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->open();
    return true;
}

} // namespace slicewise
