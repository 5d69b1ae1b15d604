#include "ui/recipe/steps_dialog.h"

#include "app/report/qt_text.h"
#include "gpu/recipe/steps_text.h"
#include "ui/recipe/mistake_mark.h"
#include "ui/widgets/controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace slicewise {

void editStepsAsText(QWidget* parent, Workspace& workspace)
{
    auto* text = new QPlainTextEdit(qt(stepsText(workspace.recipe().steps, "\n")));
    nameControl(text, "stepsText", tr("Steps"), tr("One step to a line, as --steps takes them"));
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setTabChangesFocus(true);
    QLabel* problem = makeLabel("stepsMistake", "mistake");
    problem->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

    auto* dialog = new QDialog(parent);
    dialog->setObjectName("stepsDialog");
    dialog->setWindowTitle(tr("Steps as Text"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text);
    layout->addWidget(problem);
    layout->addWidget(buttons);
    problem->hide();

    QObject::connect(text, &QPlainTextEdit::textChanged, dialog, [=] {
        problem->hide();
        text->setExtraSelections({});
    });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, &workspace] {
        try {
            workspace.setSteps(parseSteps(text->toPlainText().toStdString(), StepOrder::MustRun));
            dialog->accept();
        } catch (const Mistake& mistake) {
            markMistake(text, mistake.place);
            problem->setText(mistake.what());
            problem->show();
        }
    });
    dialog->resize(620, 320);
    dialog->open();
}

} // namespace slicewise
