#include "ui/explore/explore_view.h"

#include "app/explore/explore_format.h"
#include "ui/explore/channel_list.h"
#include "ui/explore/figure_menu.h"
#include "ui/explore/layer_text.h"
#include "ui/explore/levels_panel.h"
#include "ui/explore/profile_plot.h"
#include "ui/explore/regions_panel.h"
#include "ui/explore/stack_controls.h"
#include "ui/plots/timing_strip.h"
#include "ui/shell/panel.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {
namespace {

enum Row { Titles, Pictures, Profiles, Histograms };

} // namespace

std::unique_ptr<ViewPage> makeExplorePage(const ViewHost& host)
{
    return std::make_unique<ExploreView>(host);
}

ExploreView::ExploreView(const ViewHost& host)
    : m_explorer(host.model.controller<Explorer>()),
      m_card(new QFrame),
      m_grid(new QGridLayout(m_card)),
      m_readOut(makeSteadyLabel("readOut")),
      m_difference(makeLabel("difference"))
{
    const ExploreActions actions =
        addExploreItems(host.addMenu(tr("E&xplore")), m_explorer, host.showView);
    const MeasureActions measuring = addMeasureItems(host.addMenu(tr("&Measure")), m_explorer,
                                                     m_measurer, host.viewport, host.showView);
    addFigureItems(host.exportMenu, m_explorer, host.model.exports());
    m_play = actions.play;
    Viewport& viewport = host.viewport;

    m_card->setProperty("role", "card");
    m_grid->setContentsMargins(10, 8, 10, 8);
    m_grid->setHorizontalSpacing(16);
    m_grid->setRowStretch(Pictures, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(makeTools(actions, measuring.tools, host.pictureActions));
    layout->addWidget(m_card, 1);
    addPanels(host, measuring);
    for (const int side : bothSides)
        addSide(side, viewport);
    layout->addWidget(new StackControls(m_explorer, actions.play));
    auto* figures = new QHBoxLayout;
    figures->addWidget(m_readOut, 1);
    figures->addWidget(m_difference);
    layout->addLayout(figures);
    auto* timing = new TimingStrip("timingStrip");
    layout->addWidget(timing);

    connect(&m_explorer, &Explorer::reported, timing,
            [this, timing] { timing->showCost(m_explorer.report().cost); });
    connect(&m_explorer, &Explorer::reported, this, [this] {
        if (m_explorer.report().request != m_paintedAnswer)
            emit pictureCame();
    });
    connect(&m_explorer, &Explorer::changed, this, &ExploreView::arrange);
    connect(&m_explorer, &Explorer::figuresChanged, this, &ExploreView::showFigures);
    connect(&viewport, &Viewport::changed, this, [this, &viewport] {
        m_explorer.setFraming(viewport.zoom(), {viewport.centre().x(), viewport.centre().y()});
    });
    connect(&m_explorer.workspace(), &Workspace::opened, this, [this, &viewport] {
        const ViewState& view = m_explorer.view();
        viewport.show(view.zoom, {view.centre.x, view.centre.y});
    });
    // A projection stays as it is while the slices pass, so the player must hear of it otherwise.
    connect(&m_explorer, &Explorer::reported, this, [this] {
        if (m_explorer.player().isPlaying())
            mainPicture()->update();
    });
    for (const Side& side : m_sides) {
        connect(side.pane, &ImageView::frameSwapped, this,
                [this] { m_explorer.player().noteDrawn(m_explorer.report().plane); });
    }
    arrange();
    showFigures();
}

// Explorer::figuresChanged needs this long to have brought the text up to date.
std::chrono::milliseconds ExploreView::settlingTime() const
{
    return std::chrono::milliseconds(70);
}

bool ExploreView::hasAllFigures() const
{
    return m_regions->findChild<RegionsPanel*>()->hasAllFigures();
}

bool ExploreView::awaitsPicture()
{
    const long answer = m_explorer.report().request;
    return std::exchange(m_paintedAnswer, answer) == answer && answer < m_explorer.request().number;
}

void ExploreView::setCurrent(bool isCurrent)
{
    m_play->setEnabled(isCurrent); // Other views have their own use for Space.
    m_isCurrent = isCurrent;
    m_measurer.setInSight(isCurrent);
    showPanels();
}

// The tools have their names beside them only if there is room. So the names never set the least
// width of the window.
void ExploreView::resizeEvent(QResizeEvent* /*event*/)
{
    const bool hasRoom = width() > fontMetrics().horizontalAdvance('0') * 126;
    for (QToolButton* button : m_labelled)
        button->setToolButtonStyle(hasRoom ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
}

void ExploreView::restoreSettings(const QVariantMap& settings)
{
    m_explorer.edit([&](ViewState& view) { restoreLayout(settings, view); });
}

void ExploreView::rememberSettings(QVariantMap& settings) const
{
    rememberLayout(m_explorer.view(), settings);
}

QWidget* ExploreView::makeTools(const ExploreActions& actions, const QList<QAction*>& drawingTools,
                                const QList<QAction*>& otherActions)
{
    auto* tools = new QWidget;
    tools->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QAction* action : actions.arrangements)
        row->addWidget(makeToolButton(action));
    row->addSpacing(12);
    for (QAction* action : actions.tools)
        row->addWidget(m_labelled.emplace_back(makeToolButton(action)));
    row->addSpacing(12);
    for (QAction* action : drawingTools)
        row->addWidget(makeToolButton(action));
    row->addStretch();
    for (QAction* action : otherActions)
        row->addWidget(makeToolButton(action));
    return tools;
}

void ExploreView::addPanels(const ViewHost& host, const MeasureActions& actions)
{
    auto* regions = new RegionsPanel(m_explorer, m_measurer, actions.ofRegions);
    auto* channels = new ChannelList(m_explorer);
    m_channels = host.addPanel("channelsDock", tr("Channels"), channels);
    m_regions = host.addPanel("regionsDock", tr("Regions"), regions);
    addAction(actions.ofRegions[0]);
    regions->addAction(actions.ofRegions[0]);
}

void ExploreView::showPanels()
{
    m_channels->setApplies(m_isCurrent && canComposite(m_explorer.stack()));
    // The panel comes with the tool, so that it does not shift the picture after the first region.
    m_regions->setApplies(m_isCurrent
                          && (!m_explorer.view().regions.empty() || m_explorer.regions().tool()));
    // The regions' plot gets all the height that the list of channels leaves.
    m_channels->widget()->setSizePolicy(QSizePolicy::Preferred, m_regions->isHidden()
                                                                    ? QSizePolicy::Preferred
                                                                    : QSizePolicy::Fixed);
}

void ExploreView::addSide(int side, Viewport& viewport)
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
    own.pane = new PaneView(m_explorer, viewport, side);
    own.sections = {new SectionView(m_explorer, viewport, side, *own.pane, Qt::Vertical),
                    new SectionView(m_explorer, viewport, side, *own.pane, Qt::Horizontal)};
    for (QWidget* section : own.sections)
        section->setParent(own.pictures);
    own.grid = new QGridLayout(own.pictures);
    own.grid->setContentsMargins({});
    own.grid->setSpacing(4);
    own.grid->addWidget(own.pane, 0, 0);
    own.profile = new ProfilePlot(m_explorer, side);

    m_grid->addLayout(header, Titles, side);
    m_grid->addWidget(own.pictures, Pictures, side);
    m_grid->addWidget(own.profile, Profiles, side);
    own.levels = new LevelsPanel(m_explorer, side);
    m_grid->addWidget(own.levels, Histograms, side);
}

void ExploreView::placeSides()
{
    const bool isAlone = m_explorer.showsOnlySource();
    const bool isSideBySide = isAlone || m_explorer.view().arrangement == Arrangement::SideBySide;
    if (std::exchange(m_placed, std::pair(isAlone, isSideBySide)) == m_placed)
        return;
    // A dialog may have the real focus just now, and will give it back to this widget.
    const bool hadFocus = qobject_cast<const PaneView*>(window()->focusWidget());
    const Side& right = m_sides[rightSide];
    m_sides[leftSide].pictures->setVisible(isSideBySide);
    for (QWidget* part :
         std::initializer_list<QWidget*>{right.title, right.caption, right.pictures, right.levels})
        part->setVisible(!isAlone);
    m_grid->removeWidget(right.pictures);
    m_grid->addWidget(right.pictures, Pictures, isSideBySide ? 1 : 0, 1, isSideBySide ? 1 : 2);
    m_grid->setColumnStretch(leftSide, 1);
    m_grid->setColumnStretch(rightSide, isAlone ? 0 : 1);
    if (hadFocus)
        mainPicture()->setFocus();
}

void ExploreView::arrange()
{
    const ViewState& view = m_explorer.view();
    const StackInfo& stack = m_explorer.stack();
    placeSides();
    showPanels();
    for (const int side : bothSides) {
        const Side& own = m_sides[side];
        const bool shows = sectionsAreShown(view, m_explorer.request().recipe, side, stack);
        own.title->setText(titleOf(view.roleOf(side)));
        own.pane->setAccessibleName(own.title->text());
        own.profile->setVisible(view.showsProfile && side <= m_explorer.mainSide());
        SectionView* below = own.sections[own.sections[0]->isBelowPane() ? 0 : 1];
        SectionView* beside = own.sections[own.sections[0]->isBelowPane() ? 1 : 0];
        const QWidget* inCorner = beside->needsCorner()  ? beside
                                  : below->needsCorner() ? below
                                                         : nullptr;
        const auto inRowBelow = [&](int column) {
            const QLayoutItem* item = own.grid->itemAtPosition(1, column);
            return item ? item->widget() : nullptr;
        };
        if (inRowBelow(0) != below || inRowBelow(1) != inCorner) {
            for (QWidget* section : own.sections)
                own.grid->removeWidget(section);
            own.grid->addWidget(below, 1, 0, 1, inCorner == below ? 2 : 1);
            own.grid->addWidget(beside, 0, 1, inCorner == beside ? 2 : 1, 1);
        }
        for (QWidget* section : own.sections)
            section->setVisible(shows);
        const std::array stretches{shows ? qRound(100 * below->shareOfPane()) : 0,
                                   shows ? qRound(100 * beside->shareOfPane()) : 0};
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
