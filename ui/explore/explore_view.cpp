#include "ui/explore/explore_view.h"

#include "ui/explore/layer_text.h"
#include "ui/explore/levels_panel.h"
#include "ui/explore/profile_plot.h"
#include "ui/explore/section_view.h"
#include "ui/explore/stack_controls.h"
#include "ui/explore/timing_strip.h"
#include "ui/widgets/controls.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {
namespace {

enum Row { Titles, Pictures, Profiles, Histograms };

} // namespace

ExploreView::ExploreView(Workspace& workspace, Viewport& viewport, const ExploreActions& actions,
                         const QList<QAction*>& otherActions)
    : m_explorer(workspace.explorer()),
      m_card(new QFrame),
      m_grid(new QGridLayout(m_card)),
      m_readOut(makeSteadyLabel("readOut")),
      m_difference(makeLabel("difference"))
{
    m_card->setProperty("role", "card");
    m_grid->setContentsMargins(10, 8, 10, 8);
    m_grid->setHorizontalSpacing(16);
    m_grid->setRowStretch(Pictures, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(makeTools(actions, otherActions));
    layout->addWidget(m_card, 1);
    for (const int side : bothSides)
        addSide(side, workspace, viewport);
    layout->addWidget(new StackControls(m_explorer, actions.play));
    auto* figures = new QHBoxLayout;
    figures->addWidget(m_readOut, 1);
    figures->addWidget(m_difference);
    layout->addLayout(figures);
    layout->addWidget(new TimingStrip(m_explorer));

    connect(&m_explorer, &Explorer::changed, this, &ExploreView::arrange);
    connect(&m_explorer, &Explorer::figuresChanged, this, &ExploreView::showFigures);
    connect(&viewport, &Viewport::changed, this, [this, &viewport] {
        m_explorer.setFraming(viewport.zoom(), {viewport.centre().x(), viewport.centre().y()});
    });
    // A projection stays as it is while the slices pass, so the player must hear of it otherwise.
    connect(&m_explorer, &Explorer::reported, this, [this, &workspace] {
        if (workspace.player().isPlaying())
            mainPicture()->update();
    });
    for (const Side& side : m_sides) {
        connect(side.pane, &ImageView::frameSwapped, this,
                [this, &workspace] { workspace.player().noteDrawn(m_explorer.report().plane); });
    }
    arrange();
    showFigures();
}

QLayout* ExploreView::makeTools(const ExploreActions& actions, const QList<QAction*>& otherActions)
{
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QAction* action : actions.arrangements)
        row->addWidget(makeToolButton(action));
    row->addSpacing(12);
    for (QAction* action : actions.tools) {
        QToolButton* button = makeToolButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        row->addWidget(button);
    }
    row->addStretch();
    for (QAction* action : otherActions)
        row->addWidget(makeToolButton(action));
    return row;
}

void ExploreView::addSide(int side, Workspace& workspace, Viewport& viewport)
{
    Side& own = m_sides[side];
    own.title = makeLabel(side == leftSide ? "sourceTitle" : "resultTitle", "title");
    own.caption = makeSteadyLabel(side == leftSide ? "sourceCaption" : "resultCaption", "quiet");
    own.caption->setIndent(4);
    auto* header = new QHBoxLayout;
    header->addWidget(own.title);
    header->addWidget(own.caption, 1);

    own.pictures = new QWidget;
    own.pictures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    own.pane = new PaneView(workspace, viewport, side);
    own.sections = {new SectionView(workspace, viewport, side, *own.pane, Qt::Vertical),
                    new SectionView(workspace, viewport, side, *own.pane, Qt::Horizontal)};
    own.grid = new QGridLayout(own.pictures);
    own.grid->setContentsMargins({});
    own.grid->setSpacing(4);
    own.grid->addWidget(own.pane, 0, 0);
    own.grid->addWidget(own.sections[0], 1, 0);
    own.grid->addWidget(own.sections[1], 0, 1);
    own.profile = new ProfilePlot(m_explorer, side);

    m_grid->addLayout(header, Titles, side);
    m_grid->addWidget(own.pictures, Pictures, side);
    m_grid->addWidget(own.profile, Profiles, side);
    m_grid->addWidget(new LevelsPanel(workspace, side), Histograms, side);
    m_grid->setColumnStretch(side, 1);
}

void ExploreView::arrange()
{
    const ViewState& view = m_explorer.view();
    const StackInfo& stack = m_explorer.stack();
    const bool isSideBySide = view.arrangement == Arrangement::SideBySide;
    if (std::exchange(m_isSideBySide, isSideBySide) != isSideBySide) {
        m_sides[leftSide].pictures->setVisible(isSideBySide);
        m_grid->removeWidget(m_sides[rightSide].pictures);
        m_grid->addWidget(m_sides[rightSide].pictures, Pictures, isSideBySide ? 1 : 0, 1,
                          isSideBySide ? 1 : 2);
    }
    // In the stack's own proportions, so that the sections fit when the slice does.
    const double height = static_cast<double>(stack.shape.height) / stack.shape.width;
    const auto shareOf = [&](double side) {
        return qRound(100 * std::clamp(depthOf(stack) / side, 0.2, 1.0));
    };
    for (const int side : bothSides) {
        const Side& own = m_sides[side];
        const bool shows = sectionsAreShown(view, m_explorer.request().recipe, side, stack);
        own.title->setText(titleOf(view.roleOf(side)));
        own.pane->setAccessibleName(own.title->text());
        own.profile->setVisible(view.showsProfile);
        for (QWidget* section : own.sections)
            section->setVisible(shows);
        const std::array stretches{shows ? shareOf(height) : 0, shows ? shareOf(1) : 0};
        if (own.grid->rowStretch(0) == 0
            || stretches != std::array{own.grid->rowStretch(1), own.grid->columnStretch(1)}) {
            own.grid->setRowStretch(0, 100);
            own.grid->setColumnStretch(0, 100);
            own.grid->setRowStretch(1, stretches[0]);
            own.grid->setColumnStretch(1, stretches[1]);
        }
    }
}

void ExploreView::showFigures()
{
    for (const int side : bothSides)
        m_sides[side].caption->setText(captionOf(m_explorer, side));
    const QString readOut = readOutOf(m_explorer);
    m_readOut->setText(readOut.isEmpty() ? tr("Point at a pixel for its values. ? lists the keys.")
                                         : readOut);
    m_readOut->setEnabled(!readOut.isEmpty());
    m_difference->setText(differenceOf(m_explorer));
}

} // namespace slicewise
