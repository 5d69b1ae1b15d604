#include "ui/compare_view.h"

#include "app/workspace/qt_text.h"
#include "gpu/lab/verdict.h"
#include "ui/controls.h"
#include "ui/lane_panel.h"
#include "ui/plot_tabs.h"
#include "ui/recording_strip.h"

#include <QGridLayout>
#include <QSplitter>
#include <QToolButton>

namespace slicewise {

CompareView::CompareView(Workspace& workspace, Viewport& viewport, const QList<QAction*>& actions)
    : m_workspace(workspace),
      m_headline(makeSteadyLabel("headline", "headline")),
      m_advice(makeSteadyLabel("advice", "advice")),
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
    m_advice->setWordWrap(true);
    m_advice->setAlignment(Qt::AlignTop);
    m_advice->ensurePolished();
    m_advice->setFixedHeight(2 * m_advice->fontMetrics().lineSpacing() + 2);
    auto* header = new QGridLayout;
    header->setVerticalSpacing(2);
    header->addWidget(m_headline, 0, 0, 1, -1);
    header->addWidget(m_advice, 1, 0);
    header->setColumnStretch(0, 1);
    int column = 1;
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setMinimumWidth(70);
        header->addWidget(button, 1, column++, Qt::AlignTop);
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
    m_advice->setText(qt(verdict.advice));
    for (QLabel* label : {m_headline, m_advice}) // A narrow window cuts them short.
        label->setToolTip(plainToolTip(qt(verdict.text())));
}

} // namespace slicewise
