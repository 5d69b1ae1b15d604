#include "ui/shell/read_dialog.h"

#include "app/io/input_text.h"
#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "ui/shell/raw_dialog.h"
#include "ui/shell/voxel_field.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

namespace slicewise {

void askHowToRead(QWidget* parent, Workspace& workspace, const Input& input, const StackInfo& stack)
{
    if (input.options.raw)
        return (new RawDialog(parent, workspace, input))->open();
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("readDialog");
    dialog->setWindowTitle(tr("Read %1").arg(shortNameOf(input.name())));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(460);
    auto* form = new QFormLayout(dialog);

    auto* list = new QListWidget;
    for (const Choice& choice : stack.choices)
        list->addItem(qt(choice.name + "    " + choice.description));
    const auto chosen = std::ranges::find(stack.choices, stack.chosen, &Choice::name);
    const int first =
        chosen == stack.choices.end() ? 0 : static_cast<int>(chosen - stack.choices.begin());
    list->setCurrentRow(first);
    addField(form, "choices", tr("&Read"), list, tr("The arrays or series that it holds"));
    form->setRowVisible(list, !stack.choices.empty());

    auto* axes = new QLineEdit(stack.array ? qt(stack.array->letters) : "");
    QLabel* hint = makeLabel("", "quiet");
    hint->setWordWrap(true);
    hint->setText(
        tr("Now %1. One letter for each axis: y rows, x columns, s a pixel's samples (RGB), "
           "c channels, z slices, t time.")
            .arg(stack.array ? qt(describe(*stack.array)) : ""));
    addField(form, "axes", tr("&Axes"), axes, hint->text());
    form->addRow("", hint);
    const auto showAxes = [=, hasAxes = stack.array.has_value()] {
        form->setRowVisible(axes, hasAxes && (list->count() == 0 || list->currentRow() == first));
        form->setRowVisible(hint, !axes->isHidden());
    };
    QObject::connect(list, &QListWidget::currentRowChanged, dialog, showAxes);
    showAxes();

    auto* hyperstack = new QLineEdit(qt(input.hyperstack));
    hyperstack->setPlaceholderText(tr("Such as tz5c3: the last axis changes fastest"));
    addField(form, "hyperstack", tr("&Hyperstack"), hyperstack,
             tr("The axes that the planes count through, the slowest first. tz5c3 is 3 channels of "
                "5 slices, at as many time points as there are"));
    form->setRowVisible(hyperstack, stack.planes > 1 || !input.hyperstack.empty());

    auto* level = new QComboBox;
    for (const auto& [width, height, depth] : stack.levels)
        level->addItem(
            tr("%1: %2 x %3 x %4").arg(level->count()).arg(width).arg(height).arg(depth));
    level->setCurrentIndex(input.options.level);
    addField(form, "level", tr("&Level"), level,
             tr("The resolution that steps and exports work on. 0 is the finest"));
    form->setRowVisible(level, !stack.levels.empty());

    auto* join = new QComboBox;
    join->addItems(
        {tr("as they suggest"), tr("as slices"), tr("as time points"), tr("as channels")});
    join->setCurrentIndex(input.options.join ? 1 + static_cast<int>(*input.options.join) : 0);
    addField(form, "join", tr("&Join the files"), join,
             tr("The axis along which the files follow each other"));
    form->setRowVisible(join, stack.isJoined);

    auto* voxel = new VoxelField(form, input, stack.calibration, stack.axes.z > 1);
    for (QLineEdit* letters : {axes, hyperstack}) {
        QObject::connect(letters, &QLineEdit::textEdited, voxel, [voxel](const QString& typed) {
            voxel->setHasSlices(typed.trimmed().isEmpty()
                                || typed.contains('z', Qt::CaseInsensitive));
        });
    }
    auto* interval = new QLineEdit(
        stack.calibration.seconds > 0 ? qt(exactText(stack.calibration.seconds)) + " s" : "");
    interval->setPlaceholderText("30 s");
    addField(form, "interval", tr("&Interval"), interval,
             tr("The time from one frame to the next, in ms, s, min or h"));
    const auto withInterval = [interval](Input next) {
        if (interval->isModified())
            next.interval.reset();
        if (interval->isModified() && !interval->text().trimmed().isEmpty())
            setInputOption(next, "--interval", interval->text().toStdString());
        return next;
    };
    const auto acceptIfSound = [=] {
        try {
            withInterval(input);
            if (voxel->isSound())
                dialog->accept();
        } catch (const UsageError&) {
            showProblemAt(interval, tr("Give a time above 0, such as 0.5 s or 2 min."));
        }
    };

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(list, &QListWidget::itemDoubleClicked, dialog, acceptIfSound);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, acceptIfSound);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(
        dialog, &QDialog::accepted, &workspace,
        [=, &workspace, choices = stack.choices, letters = axes->text()] {
            Input next = withInterval(input);
            setInputOption(next, "--hyperstack", hyperstack->text().trimmed().toStdString());
            next.voxel = voxel->voxel();
            next.options.variable = choices.empty() ? "" : choices[list->currentRow()].name;
            if (axes->isHidden() || axes->text() != letters)
                next.options.axes = axes->isHidden() ? "" : axes->text().trimmed().toStdString();
            // Another series may have fewer levels.
            const bool keepsSeries = list->count() == 0 || list->currentRow() == first;
            next.options.level = keepsSeries ? std::max(level->currentIndex(), 0) : 0;
            next.options.join.reset();
            if (join->currentIndex() > 0)
                next.options.join = static_cast<JoinAxis>(join->currentIndex() - 1);
            if (next.options != input.options || next.hyperstack != input.hyperstack)
                next.selection = {};
            const bool isOpen = workspace.stack() && workspace.stack()->input.paths == next.paths;
            isOpen ? workspace.open(next) : workspace.openChosen(next);
        });
    dialog->open();
}

} // namespace slicewise
