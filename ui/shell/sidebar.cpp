#include "ui/shell/sidebar.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/recipe/recipe_panel.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QToolButton>

namespace slicewise {
namespace {

constexpr int sidebarMargin = 12;

QWidget* makeViewSwitch(const QList<QAction*>& actions)
{
    auto* viewSwitch = new QWidget;
    viewSwitch->setObjectName("viewSwitch");
    auto* layout = new QHBoxLayout(viewSwitch);
    layout->setContentsMargins(0, 0, 0, 8);
    layout->setSpacing(4);
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        layout->addWidget(button);
    }
    return viewSwitch;
}

} // namespace

Sidebar::Sidebar(Workspace& workspace, const QList<QAction*>& viewActions)
    : m_workspace(workspace),
      m_compareAction(viewActions[static_cast<int>(View::Compare)]),
      m_name(makeSteadyLabel("stackName", "title")),
      m_summary(makeSteadyLabel("stackSummary", "quiet"))
{
    auto* contents = new QWidget;
    contents->setObjectName("sidebarContents");
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(sidebarMargin, sidebarMargin, sidebarMargin, sidebarMargin);
    layout->addWidget(makeViewSwitch(viewActions));
    layout->addWidget(m_name);
    layout->addWidget(m_summary);
    layout->addWidget(new RecipePanel(workspace));
    connect(&workspace, &Workspace::recipeReplaced, this, [this, layout] {
        auto* old = findChild<RecipePanel*>();
        delete layout->replaceWidget(old, new RecipePanel(m_workspace));
        delete old;
    });
    layout->addStretch();

    setObjectName("sidebar");
    setWidget(contents);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 28 + 2 * sidebarMargin);
    connect(&workspace, &Workspace::opened, this, &Sidebar::showStack);
    connect(&workspace, &Workspace::strategiesChanged, this, &Sidebar::showStack);
    connect(m_compareAction, &QAction::toggled, this, &Sidebar::showStack);
}

void Sidebar::showName(const std::string& name)
{
    m_name->setText(m_name->fontMetrics().elidedText(shortNameOf(name), Qt::ElideMiddle,
                                                     width() - 2 * sidebarMargin));
    m_name->setToolTip(plainToolTip(qt(name)));
}

// Beside a recording whose input is absent, the open stack is only Explore's.
void Sidebar::showStack()
{
    if (const Recording* recording = m_workspace.recording();
        recording && !recording->stack && m_compareAction->isChecked()) {
        const Comparison& saved = recording->comparison;
        showName(saved.input);
        m_summary->setText(
            (saved.stack ? qt(describe(saved.stack->shape)) + '\n' : "")
            + qt(countText(saved.stack ? saved.stack->planes : saved.slicesInStack, "slice"))
            + tr(", not on this machine"));
        return;
    }
    if (!m_workspace.stack())
        return;
    const OpenStack& stack = *m_workspace.stack();
    const StackInfo& info = stack.source->info();
    showName(stack.input.name());
    QStringList lines{
        qt(describe(info.shape) + (info.isRagged ? " and others" : "")),
        qt(countText(info.planes, "slice") + ", " + bytesText(stackBytes(*stack.source)))};
    if (info.axes.z != info.planes)
        lines << tr("C %1, Z %2, T %3").arg(info.axes.c).arg(info.axes.z).arg(info.axes.t);
    if (info.calibration.hasSize())
        lines << (info.calibration.unit.empty() ? tr("Voxel ") : "")
                     + qt(voxelText(info.calibration));
    if (info.choices.size() > 1)
        lines << tr("%1, one of %2").arg(qt(info.chosen), QString::number(info.choices.size()));
    if (info.array && info.array->isGuess)
        lines << tr("Axes guessed: %1").arg(qt(info.array->letters));
    m_summary->setText(lines.join('\n'));
}

} // namespace slicewise
