#include "ui/compare/code_dialog.h"

#include "app/code/loop_text.h"
#include "app/code/project.h"
#include "gpu/recipe/plan.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/widgets/theme.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>
#include <QTabWidget>
#include <QTextBlock>

namespace slicewise {
namespace {

QPlainTextEdit* makeListing(const std::vector<CodeLine>& lines, QColor colour)
{
    auto* listing = new QPlainTextEdit;
    listing->setReadOnly(true);
    listing->setLineWrapMode(QPlainTextEdit::NoWrap);
    listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QStringList texts;
    for (const CodeLine& line : lines)
        texts << qt(line.text);
    listing->setPlainText(texts.join('\n'));

    colour.setAlpha(70);
    QList<QTextEdit::ExtraSelection> marks;
    for (int i = 0; i < std::ssize(lines); ++i) {
        if (!lines[i].differs)
            continue;
        QTextEdit::ExtraSelection mark{QTextCursor(listing->document()->findBlockByNumber(i)), {}};
        mark.format.setBackground(colour);
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks << mark;
    }
    listing->setExtraSelections(marks);
    return listing;
}

// The project goes into a new folder, so that nothing is ever replaced.
void askWhereToSaveProject(QWidget* parent, Racer& racer, const Strategy& strategy,
                           ProjectKind kind)
{
    const QString name = qt(strategy.name + "_" + projectKindNames.nameOf(kind));
    QFileDialog* dialog = makeSaveDialog(parent, tr("Name the Project's Folder"), name);
    QObject::connect(dialog, &QFileDialog::fileSelected, &racer,
                     [=, &racer](const QString& folder) {
                         racer.saveProject(folder.toStdString(), strategy, kind);
                     });
    dialog->open();
}

QLayout* makeLaneHeader(QWidget* page, Racer& racer, const Strategy& strategy)
{
    QLabel* title = makeSteadyLabel("", "title");
    title->setText(qt(strategy.name));
    auto* header = new QHBoxLayout;
    header->addWidget(title, 1);
    for (const ProjectKind kind : {ProjectKind::Cuda, ProjectKind::Mex}) {
        const bool isMex = kind == ProjectKind::Mex;
        auto* button = new QPushButton(isMex ? tr("Save as MEX...") : tr("Save as CUDA..."));
        nameControl(
            button, isMex ? "saveMexProject" : "saveCudaProject",
            button->text() + " " + title->text(),
            isMex
                ? tr("A CMake project for a function in MATLAB or Octave, which keeps its buffers "
                     "between calls")
                : tr(
                    "A CMake project with these slices, which times itself and prints its digest"));
        button->setAutoDefault(false);
        QObject::connect(button, &QPushButton::clicked, page,
                         [=, &racer] { askWhereToSaveProject(page, racer, strategy, kind); });
        header->addWidget(button);
    }
    return header;
}

// A recipe that cannot run still has its loops shown.
Plan planToShow(const Workspace& workspace)
{
    try {
        return plan(workspace.recipe(),
                    workspace.stack() ? workspace.stack()->source->info().shape : Shape{1, 1});
    } catch (const UnfitStep&) {
        return plan(Recipe(), Shape{1, 1});
    }
}

QWidget* makeLoopsPage(Racer& racer)
{
    auto* page = new QWidget;
    auto* layout = new QGridLayout(page);
    const std::vector<Strategy> strategies = racer.strategies();
    const auto loops = loopsSideBySide(strategies, planToShow(racer.workspace()),
                                       std::max(racer.report().comparison.slices, 1));
    const auto count = static_cast<int>(loops.size());
    for (int lane = 0; lane < count; ++lane) {
        QPlainTextEdit* listing = makeListing(loops[lane], laneColour(lane));
        listing->setAccessibleName(qt(strategies[lane].name));
        layout->addLayout(makeLaneHeader(page, racer, strategies[lane]), 0, lane);
        layout->addWidget(listing, 1, lane);
    }
    QLabel* note = makeLabel("codeNote", "quiet");
    note->setWordWrap(true);
    note->setText(QDialog::tr(
        "This is loop.cpp of each lane's project. Marked lines differ from the lane beside."));
    QObject::connect(&racer.workspace(), &Workspace::saved, note, [note](const QString& path) {
        note->setText(tr("Saved %1. Its README.md says how to build it.").arg(path));
    });
    QObject::connect(&racer.workspace(), &Workspace::saveFailed, note,
                     [note](const Failure& failure) { note->setText(failure.message); });
    layout->addWidget(note, 2, 0, 1, count);
    return page;
}

std::string kernelText(const Recipe& recipe, int step, const Shape& input)
{
    try {
        return recipe.steps[step].kind().kernelText(
            plan(recipe.upTo(step + 1), input).allStages().back());
    } catch (const UsageError& error) {
        return std::string("// ") + error.what();
    }
}

QWidget* makeKernelPage(const Recipe& recipe, int step, const Shape& input)
{
    std::vector<CodeLine> lines;
    bool isInExpression = false;
    for (const QString& line : qt(kernelText(recipe, step, input)).split('\n')) {
        isInExpression = isInExpression || line.contains("Real expression(");
        lines.push_back({line.toStdString(), isInExpression});
        isInExpression = isInExpression && line != "}";
    }
    QPlainTextEdit* listing = makeListing(lines, accentColour());
    listing->setObjectName("kernelListing");
    listing->setAccessibleName(tr("The stencil's kernel"));
    listing->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    QStringList names;
    for (const Argument& argument : recipe.steps[step].kind().arguments) {
        const auto* expression = recipe.steps[step].find<Stencil>(argument.name);
        for (std::size_t i = 0; expression && i < expression->parameters.size(); ++i)
            names << tr(" parameters[%1] is %2.").arg(i).arg(qt(expression->parameters[i].name));
    }
    QLabel* note = makeLabel("", "quiet");
    note->setWordWrap(true);
    note->setText(
        tr("This is what NVRTC compiles for a GPU. The marked lines come from the stencil.")
        + names.join(""));
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->addWidget(listing);
    layout->addWidget(note);
    return page;
}

} // namespace

void showCode(QWidget* parent, Racer& racer, std::optional<int> firstStep)
{
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("codeDialog");
    dialog->setWindowTitle(tr("The Code"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* pages = new QTabWidget;
    pages->setTabBarAutoHide(true);
    pages->addTab(makeLoopsPage(racer), tr("The lanes' loops"));
    const Workspace& workspace = racer.workspace();
    const Recipe& recipe = workspace.recipe();
    for (int step = 0; step < std::ssize(recipe.steps) && workspace.stack(); ++step) {
        if (!recipe.steps[step].isOn || !recipe.steps[step].kind().kernelText)
            continue;
        const int page = pages->addTab(
            makeKernelPage(recipe, step, workspace.stack()->source->info().shape),
            tr("The kernel of step %1, %2").arg(step + 1).arg(recipe.steps[step].kind().name));
        if (step == firstStep)
            pages->setCurrentIndex(page);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(pages);
    layout->addWidget(buttons);
    const auto count = static_cast<int>(racer.strategies().size());
    dialog->resize(QSize(640 * count, 760).boundedTo(parent->screen()->availableSize()));
    dialog->show();
}

} // namespace slicewise
