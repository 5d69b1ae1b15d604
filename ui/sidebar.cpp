#include "ui/sidebar.h"

#include "app/report/figures.h"
#include "ui/recipe_panel.h"
#include "ui/theme.h"

#include <QToolButton>

namespace slicewise {
namespace {

constexpr int margin = 12;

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
      m_name(makeSteadyLabel("stackName", "title")),
      m_summary(makeSteadyLabel("stackSummary", "quiet"))
{
    auto* contents = new QWidget;
    contents->setObjectName("sidebarContents");
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(margin, margin, margin, margin);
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
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 28 + 2 * margin);
    connect(&workspace, &Workspace::opened, this, &Sidebar::showStack);
}

void Sidebar::showStack()
{
    const OpenStack& stack = *m_workspace.stack();
    const StackInfo& info = stack.source->info();
    m_name->setText(m_name->fontMetrics().elidedText(shortNameOf(stack.input), Qt::ElideMiddle,
                                                     width() - 2 * margin));
    m_name->setToolTip(plainToolTip(qt(stack.input)));
    m_summary->setText(qt(describe(info.shape) + "\n" + countText(info.planes, "slice") + ", "
                          + bytesText(info.shape.bytes() * info.planes)));
}

QString shortNameOf(const std::string& input)
{
    return qt(input).section('/', -1);
}

} // namespace slicewise
