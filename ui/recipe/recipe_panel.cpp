#include "ui/recipe/recipe_panel.h"

#include "app/explore/explorer.h"
#include "app/machine/stencil_warm_up.h"
#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"
#include "ui/compare/code_dialog.h"
#include "ui/recipe/file_choosers.h"
#include "ui/recipe/step_card.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QMenu>
#include <QPointer>
#include <QPushButton>

namespace slicewise {
namespace {

// Nothing if no stack is open, or if the steps cannot be applied to it.
std::optional<Geometry> geometryAfter(const Recipe& recipe, const Workspace& workspace)
{
    if (!workspace.stack())
        return std::nullopt;
    const StackInfo& stack = workspace.stack()->source->info();
    try {
        return plan(recipe, Geometry{stack.shape, stack.axes}).geometry;
    } catch (const UnfitStep&) {
        return std::nullopt;
    }
}

} // namespace

RecipePanel::RecipePanel(WindowModel& model)
    : m_model(model),
      m_workspace(model.workspace()),
      m_list(new QVBoxLayout),
      m_dropLine(new QFrame(this)),
      m_add(makeAddButton()),
      m_shownLevel(new WholeNumberBox(1, 1, 1))
{
    setObjectName("recipePanel");
    m_dropLine->setObjectName("dropLine");
    m_dropLine->hide();
    m_shownLevel->setPrefix(tr("Show level "));
    nameControl(m_shownLevel, "shownLevel", tr("Level shown"),
                tr("The level in the pictures. Races and exports have them all."));
    m_list->setSpacing(6);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(m_list);
    layout->addWidget(m_add);
    layout->addWidget(m_shownLevel);

    connect(m_shownLevel, &QSpinBox::valueChanged, this,
            [this](int level) { m_workspace.setShownLevel(level - 1); });
    connect(&m_workspace, &Workspace::shownLevelChanged, this, &RecipePanel::followRecipe);
    connect(&m_workspace, &Workspace::recipeChanged, this, &RecipePanel::followRecipe);
    connect(&m_workspace, &Workspace::opened, this, &RecipePanel::showProblem);
    connect(&m_workspace, &Workspace::selectedStepChanged, this, &RecipePanel::showSelection);
    connect(&model.stepTimes(), &StepTimes::changed, this, &RecipePanel::showTimes);
    connect(&model.controller<Explorer>(), &Explorer::figuresChanged, this,
            &RecipePanel::showLevel);
    followRecipe();
}

QWidget* RecipePanel::makeAddButton()
{
    auto* button = new QPushButton(tr("Add a Step"));
    nameControl(button, "addStep", button->text(),
                tr("It goes after the selected step, or at the end"));
    button->setFocusPolicy(Qt::TabFocus);
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    for (const StepKind* kind : allStepKinds())
        menu->addAction(kind->name, this, [this, kind] { add(*kind); })->setToolTip(kind->help);
    menu->addSeparator();
    menu->addAction(tr("New Kernel..."), this,
                    [this] { askForNewKernel(this, m_workspace, kernelAdder()); })
        ->setToolTip(tr("Write a working CUDA kernel to start from, and add it"));
    // Loading the compiler takes a while, and a step that needs it may be about to come.
    connect(menu, &QMenu::aboutToShow, this, [this] {
        if (const auto& machine = m_model.worker().machine())
            warmUpStencils(machine->device);
    });
    button->setMenu(menu);
    return button;
}

StepCard* RecipePanel::makeCard(const Step& shown)
{
    auto* card = new StepCard(shown);
    const auto place = [this, card] {
        return static_cast<int>(std::ranges::find(m_cards, card) - m_cards.begin());
    };
    connect(&card->form(), &StepForm::edited, this, [this, place](Step step) {
        step.isOn = m_shown[place()].isOn;
        edit(place(), step);
    });
    connect(&card->form(), &StepForm::codeWanted, this,
            [this, place] { showCode(window(), m_model.controller<Racer>(), place()); });
    connect(&card->form(), &StepForm::kernelAllowed, &m_workspace, &Workspace::allowKernel,
            Qt::QueuedConnection);
    connect(&card->form(), &StepForm::otherKernelWanted, this, [this, place] {
        askForKernel(this, m_workspace, [this, old = m_shown[place()]](const std::string& path) {
            std::vector<Step> steps = m_shown;
            if (const auto found = std::ranges::find(steps, old); found != steps.end())
                found->editKernel([&](KernelFile& kernel) { kernel.path = path; });
            m_workspace.setSteps(std::move(steps));
        });
    });
    connect(&card->arrays(), &ArrayButtons::fileWanted, this,
            [this](const std::string& name) { askForArray(this, m_workspace, name); });
    connect(card, &StepCard::switched, this, [this, place](bool isOn) {
        Step step = m_shown[place()];
        step.isOn = isOn;
        edit(place(), step);
    });
    connect(card, &StepCard::selectionToggled, this, [this, place] {
        m_workspace.selectStep(m_workspace.selectedStep() == place() ? std::nullopt
                                                                     : std::optional(place()));
    });
    connect(card, &StepCard::removeWanted, this, [this, place] {
        std::vector<Step> steps = m_shown;
        steps.erase(steps.begin() + place());
        rearrange(std::move(steps), place());
    });
    connect(card, &StepCard::duplicateWanted, this, [this, place] {
        std::vector<Step> steps = m_shown;
        steps.insert(steps.begin() + place(), m_shown[place()]);
        rearrange(std::move(steps), place() + 1);
    });
    connect(card, &StepCard::moveWanted, this,
            [this, place](int places) { moveStep(place(), place() + places); });
    connect(card, &StepCard::dragged, this, &RecipePanel::showDropLine);
    connect(card, &StepCard::dropped, this, [this, place](const QPoint& at) {
        m_dropLine->hide();
        const int gap = gapAt(at);
        moveStep(place(), gap > place() ? gap - 1 : gap);
    });
    return card;
}

std::function<void(const std::string&)> RecipePanel::kernelAdder()
{
    return [panel = QPointer(this)](const std::string& path) {
        const auto takesKernel = [](const StepKind* kind) {
            return exampleOf(*kind).kernel() != nullptr;
        };
        Step step = exampleOf(**std::ranges::find_if(allStepKinds(), takesKernel));
        step.editKernel([&](KernelFile& kernel) { kernel.path = path; });
        if (panel)
            panel->insert(step, panel->placeFor(step));
    };
}

void RecipePanel::add(const StepKind& kind)
{
    if (exampleOf(kind).kernel())
        return askForKernel(this, m_workspace, kernelAdder());
    const int place = placeFor(exampleOf(kind));
    insert(exampleOf(kind, geometryAfter(m_workspace.recipe().upTo(place), m_workspace)), place);
}

int RecipePanel::placeFor(const Step& step) const
{
    const Recipe& recipe = m_workspace.recipe();
    int place = m_workspace.selectedStep().value_or(static_cast<int>(m_shown.size()) - 1) + 1;
    while (place > 0 && recipe.upTo(place).levels() > 1 && !step.traits().mayFollowLevels)
        --place;
    return place;
}

void RecipePanel::insert(const Step& step, int place)
{
    std::vector<Step> steps = m_shown;
    steps.insert(steps.begin() + place, step);
    rearrange(std::move(steps), place);
}

void RecipePanel::moveStep(int from, int to)
{
    if (to < 0 || to >= std::ssize(m_shown) || to == from)
        return;
    std::vector<Step> steps = m_shown;
    steps.erase(steps.begin() + from);
    steps.insert(steps.begin() + to, m_shown[from]);
    rearrange(std::move(steps), to);
}

// How many cards lie mostly above the point.
int RecipePanel::gapAt(const QPoint& onScreen) const
{
    const int y = mapFromGlobal(onScreen).y();
    return static_cast<int>(std::ranges::count_if(
        m_cards, [y](const StepCard* card) { return card->geometry().center().y() < y; }));
}

void RecipePanel::showDropLine(const QPoint& onScreen)
{
    constexpr int thickness = 2;
    const int gap = gapAt(onScreen);
    const int above =
        gap == 0 ? m_cards[0]->y() - m_list->spacing() : m_cards[gap - 1]->geometry().bottom() + 1;
    m_dropLine->setGeometry(0, above + (m_list->spacing() - thickness) / 2, width(), thickness);
    m_dropLine->show();
}

void RecipePanel::edit(int index, const Step& step)
{
    if (m_workspace.selectedStep().value_or(index)
        < index) // The picture would not show the change.
        m_workspace.selectStep({});
    m_shown[index] = step;
    m_workspace.setSteps(m_shown);
}

void RecipePanel::rearrange(std::vector<Step> steps, int focused)
{
    if (steps.size() > mostSteps)
        return;
    m_workspace.selectStep({});
    m_workspace.setSteps(std::move(steps));
    if (m_cards.empty())
        return m_add->setFocus();
    StepCard* card = m_cards[std::min<std::size_t>(focused, m_cards.size() - 1)];
    card->takeFocus();
    emit cardPlaced(card);
}

void RecipePanel::followRecipe()
{
    const Recipe& recipe = m_workspace.recipe();
    if (m_shown != recipe.steps)
        showCards(recipe.steps);
    for (std::size_t i = 0; i < m_cards.size(); ++i)
        m_cards[i]->arrays().showArrays(
            m_shown[i].isOn ? m_shown[i].arrayNames() : std::vector<std::string>(), recipe);
    orderTabs();
    m_add->setEnabled(m_shown.size() < mostSteps);
    const QSignalBlocker blocker(m_shownLevel);
    m_shownLevel->setVisible(recipe.levels() > 1);
    m_shownLevel->setRange(1, recipe.levels());
    m_shownLevel->setValue(m_workspace.shownLevel() + 1);
    showProblem();
}

// A step that is still there keeps its card, and so whatever is half typed in that.
void RecipePanel::showCards(const std::vector<Step>& steps)
{
    std::vector<StepCard*> old = std::exchange(m_cards, {});
    for (StepCard* card : old)
        m_list->removeWidget(card);
    for (const Step& step : steps) {
        StepCard* card = nullptr;
        for (std::size_t i = 0; !card && i < old.size(); ++i)
            card = m_shown[i] == step ? std::exchange(old[i], nullptr) : nullptr;
        m_list->addWidget(m_cards.emplace_back(card ? card : makeCard(step)));
        m_cards.back()->show();
    }
    std::erase(old, nullptr);
    for (StepCard* card : old) {
        // It may be the one that has asked for this change, so it goes only later.
        card->disconnect(this);
        card->form().disconnect(this);
        card->arrays().disconnect(this);
        card->setParent(nullptr);
        card->deleteLater();
    }
    m_shown = steps;
    showSelection();
    showTimes();
}

// New cards would otherwise come last in the window.
void RecipePanel::orderTabs()
{
    QWidget* last = m_add;
    for (const StepCard* card : m_cards) {
        for (QWidget* control : card->controls())
            setTabOrder(std::exchange(last, control), control);
    }
    if (last != m_add)
        setTabOrder(last, m_add);
}

void RecipePanel::showProblem()
{
    std::optional<UnfitStep> unfit;
    try {
        if (m_workspace.stack())
            plan(m_workspace.recipe(), m_workspace.stack()->source->info().shape);
    } catch (const UnfitStep& error) {
        unfit = error;
    }
    for (int index = 0; index < std::ssize(m_cards); ++index)
        m_cards[index]->showProblem(unfit && unfit->step == index ? unfit->what() : "");
}

void RecipePanel::showSelection()
{
    for (int index = 0; index < std::ssize(m_cards); ++index)
        m_cards[index]->showSelected(m_workspace.selectedStep() == index);
}

void RecipePanel::showTimes()
{
    const StepTimes& times = m_model.stepTimes();
    for (int index = 0; index < std::ssize(m_cards); ++index) {
        if (const auto seconds = times.secondsOf(index)) {
            m_cards[index]->showTime(qt(durationText(*seconds)),
                                     tr("This step alone on the first plane, measured on %1. Steps "
                                        "that run fused take less together.")
                                         .arg(qt(m_model.worker().machine()->device.name)));
        } else if (times.areMeasured() && m_shown[index].isOn) {
            m_cards[index]->showTime(tr("not needed"),
                                     tr("These planes are already as this step would make them."));
        } else {
            m_cards[index]->showTime({}, {});
        }
    }
}

void RecipePanel::showLevel()
{
    auto& explorer = m_model.controller<Explorer>();
    const auto& level = explorer.report().level;
    for (int index = 0; index < std::ssize(m_cards); ++index) {
        m_cards[index]->form().showLevel(level && level->step == index ? level.get() : nullptr,
                                         explorer.player().isPlaying());
    }
}

} // namespace slicewise
