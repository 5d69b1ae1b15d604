#include "ui/shell/sidebar.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "ui/recipe/recipe_panel.h"
#include "ui/shell/read_dialog.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QBoxLayout>
#include <QTimer>
#include <QToolButton>

namespace slicewise {
namespace {

constexpr int sidebarMargin = 12;

StackSummary summaryOf(const OpenStack& stack)
{
    const StackInfo& info = stack.source->info();
    QStringList lines{
        qt(describe(info.shape) + (info.isRagged ? " and others" : "")),
        qt(countText(info.planes, "slice") + ", " + bytesText(stackBytes(*stack.source)))};
    if (info.axes.z != info.planes)
        lines << tr("C %1, Z %2, T %3").arg(info.axes.c).arg(info.axes.z).arg(info.axes.t);
    Calibration voxel = info.calibration;
    voxel.unit = lengthUnitOf(info);
    if (voxel.hasSize())
        lines << (voxel.unit.empty() ? tr("Voxel ") : "") + qt(voxelText(voxel));
    else if (!info.files.empty())
        lines << tr("No voxel size");
    if (info.axes.t > 1 && voxel.seconds > 0)
        lines << tr("A frame every %1").arg(qt(intervalText(voxel.seconds)));
    if (!info.levels.empty())
        lines << tr("Level %1, of 0 to %2")
                     .arg(stack.input.options.level)
                     .arg(info.levels.size() - 1);
    if (info.choices.size() > 1)
        lines << (parseNumber<int>(info.chosen) ? tr("Series %1, one of %2") : tr("%1, one of %2"))
                     .arg(qt(info.chosen), QString::number(info.choices.size()));
    if (info.array && info.array->isGuess && stack.input.hyperstack.empty())
        lines << tr("Axes guessed: %1").arg(qt(info.array->letters));
    return {stack.input.name(), lines.join('\n')};
}

} // namespace

Sidebar::Sidebar(WindowModel& model, const ViewSwitcher& views)
    : m_workspace(model.workspace()),
      m_views(views),
      m_name(makeSteadyLabel("stackName", "title")),
      m_summary(makeSteadyLabel("stackSummary", "quiet")),
      m_correct(new QToolButton)
{
    auto* contents = new QWidget;
    contents->setObjectName("sidebarContents");
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(sidebarMargin, 4, sidebarMargin, sidebarMargin);
    layout->addWidget(m_name);
    layout->addWidget(m_summary);
    m_correct->setText(tr("Axes and Voxel Size..."));
    nameControl(m_correct, "correctAxes", m_correct->text(), tr("Correct how the file is read"));
    connect(m_correct, &QToolButton::clicked, this, [this] {
        askHowToRead(window(), m_workspace, m_workspace.stack()->input,
                     m_workspace.stack()->source->info());
    });
    m_correct->hide();
    layout->addWidget(m_correct);
    auto* panel = new RecipePanel(model);
    layout->addWidget(panel);
    connect(panel, &RecipePanel::cardPlaced, this, [this](QWidget* card) {
        // The card has its place only once the new cards have been laid out.
        QTimer::singleShot(20, card, [this, card] { ensureWidgetVisible(card); });
    });
    connect(&m_workspace, &Workspace::selectedStepChanged, this, [&model, &views] {
        const auto follows = [&](View view) {
            return model.controllerOf(view).followsSelectedStep();
        };
        for (const auto& view : viewNames.entries) {
            if (model.workspace().selectedStep() && !follows(views.currentView())
                && follows(view.value))
                views.viewActions()[static_cast<int>(view.value)]->trigger();
        }
    });
    for (ViewPage* page : views.pages()) {
        if (QWidget* own = page->makeSidePanel()) {
            layout->addWidget(own, 1);
            m_ownPanels[page] = own;
        }
    }
    layout->addStretch();
    const auto showPanel = [this, panel] {
        const auto shown = m_ownPanels.find(&m_views.currentPage());
        panel->setVisible(shown == m_ownPanels.end());
        setWindowTitle(shown == m_ownPanels.end() ? tr("Recipe") : shown->second->windowTitle());
        for (const auto& [page, own] : m_ownPanels)
            own->setVisible(page == &m_views.currentPage());
    };
    connect(&views, &ViewSwitcher::viewShown, this, showPanel);

    setObjectName("sidebar");
    setWidget(contents);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 31 + 2 * sidebarMargin);
    setMaximumWidth(2 * minimumWidth());
    connect(&m_workspace, &Workspace::opened, this, &Sidebar::showStack);
    connect(&views, &ViewSwitcher::viewShown, this, &Sidebar::showStack);
    for (const ViewPage* page : views.pages())
        connect(page, &ViewPage::captionsChanged, this, &Sidebar::showStack);
}

void Sidebar::showStack()
{
    std::optional<StackSummary> summary = m_views.currentPage().stackSummary();
    m_correct->setVisible(!summary && m_workspace.stack()
                          && !m_workspace.stack()->source->info().files.empty());
    if (!summary && m_workspace.stack())
        summary = summaryOf(*m_workspace.stack());
    if (!summary)
        return;
    m_name->setText(m_name->fontMetrics().elidedText(
        summary->title.isEmpty() ? shortNameOf(summary->name) : summary->title, Qt::ElideMiddle,
        width() - 2 * sidebarMargin));
    m_name->setToolTip(plainToolTip(qt(summary->name)));
    m_summary->setText(summary->details);
}

} // namespace slicewise
