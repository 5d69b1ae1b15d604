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
    bool canSave = false;
    std::optional<Input> elsewhere;
    for (const auto& controller : model.controllers()) {
        const UnsavedWork unsaved = controller->unsavedWork();
        if (!unsaved.sentences.isEmpty())
            losses << unsaved.sentences;
        canSave = canSave || unsaved.isInSight;
        elsewhere = elsewhere ? elsewhere : unsaved.elsewhere;
    }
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
        // Closing again asks about whatever is still unsaved then.
        addChoice(tr("Save Workspace..."), QMessageBox::AcceptRole, [=, &model] {
            askWhereToSaveWorkspace(window, model, view, [window] { window->close(); });
        });
    } else if (elsewhere) {
        addChoice(tr("Open %1").arg(shortNameOf(elsewhere->name()).replace('&', "&&")),
                  QMessageBox::AcceptRole,
                  [input = *elsewhere, &model] { model.workspace().open(input); });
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
