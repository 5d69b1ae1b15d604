#include "ui/compare/compare_view.h"

#include "app/report/qt_text.h"
#include "gpu/lab/verdict.h"
#include "ui/compare/lane_panel.h"
#include "ui/compare/plot_tabs.h"
#include "ui/compare/recording_strip.h"
#include "ui/compare/standings.h"
#include "ui/widgets/controls.h"

#include <QGridLayout>
#include <QResizeEvent>
#include <QSplitter>
#include <QToolButton>

namespace slicewise {

CompareView::CompareView(Workspace& workspace, Viewport& viewport, const QList<QAction*>& actions)
    : m_workspace(workspace),
      m_headline(makeSteadyLabel("headline", "headline")),
      m_beside(makeSteadyLabel("beside", "quiet")),
      m_advice(makeSteadyLabel("advice", "advice")),
      m_caveats(makeSteadyLabel("caveats", "quiet")),
      m_plots(new PlotTabs(workspace))
{
    auto* lanes = new QWidget;
    auto* row = new QHBoxLayout(lanes);
    row->setContentsMargins({});
    for (int lane = 0; lane < mostLanes; ++lane)
        row->addWidget(m_lanes.emplace_back(new LanePanel(workspace, lane, viewport)), 1);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(8);
    splitter->addWidget(lanes);
    splitter->addWidget(m_plots);
    splitter->setSizes({6900, 3100}); // Only the ratio counts.

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(new RecordingStrip(workspace));
    layout->addLayout(makeHeader(actions));
    layout->addWidget(splitter, 1);

    connect(&workspace, &Workspace::strategiesChanged, this, &CompareView::showLanes);
    connect(&workspace, &Workspace::raceReported, this, &CompareView::showVerdict);
    connect(&workspace, &Workspace::pausedChanged, this, &CompareView::showVerdict);
    showLanes();
    showVerdict();
}

ImageView* CompareView::mainPicture() const
{
    return m_lanes.front()->picture();
}

QLayout* CompareView::makeHeader(const QList<QAction*>& actions)
{
    auto* header = new QGridLayout;
    header->setVerticalSpacing(4);
    header->addWidget(m_headline, 0, 0, 1, -1);
    header->addWidget(new Standings(m_workspace), 1, 0);
    for (int row = 2; QLabel * label : {m_beside, m_advice, m_caveats}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        header->addWidget(label, row++, 0, 1, -1);
    }
    header->setColumnStretch(0, 1);
    int column = 1;
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setMinimumWidth(70);
        header->addWidget(button, 1, column++, Qt::AlignVCenter);
    }
    return header;
}

void CompareView::showLanes()
{
    for (std::size_t lane = 0; lane < m_lanes.size(); ++lane)
        m_lanes[lane]->setVisible(lane < m_workspace.strategies().size());
}

void CompareView::showVerdict()
{
    const Comparison& comparison = m_workspace.raceReport().comparison;
    const Verdict verdict = judge(comparison);
    if (m_workspace.raceReport().hasFailed)
        m_headline->setText(tr("The race has stopped."));
    else if (m_workspace.isPaused() && !comparison.isComplete())
        m_headline->setText(tr("Paused before there was a result."));
    else
        m_headline->setText(qt(verdict.headline));
    m_headline->setToolTip(plainToolTip(qt(verdict.headline))); // A narrow window cuts it short.
    m_beside->setText(qt(verdict.beside));
    m_advice->setText(qt(verdict.advice));
    m_caveats->setText(qt(verdict.caveats));
    // A label keeps the most lines that it has needed, so that the pictures do not jump.
    for (QLabel* label : {m_beside, m_advice, m_caveats}) {
        const int needed =
            std::max(label->heightForWidth(width()), label->fontMetrics().lineSpacing());
        label->setFixedHeight(std::max(needed, label->minimumHeight()));
    }
}

void CompareView::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() == event->oldSize().width())
        return;
    for (QLabel* label : {m_beside, m_advice, m_caveats})
        label->setMinimumHeight(0);
    showVerdict();
}

} // namespace slicewise
