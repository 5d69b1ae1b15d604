#include "ui/compare_view.h"

#include "app/report/figures.h"
#include "gpu/lab/verdict.h"
#include "ui/lane_panel.h"
#include "ui/theme.h"
#include "ui/time_plot.h"

#include <QGridLayout>
#include <QToolButton>

namespace slicewise {

CompareView::CompareView(Workspace& workspace, Viewport& viewport, const QList<QAction*>& actions)
    : m_workspace(workspace),
      m_headline(makeSteadyLabel("headline", "headline")),
      m_advice(makeSteadyLabel("advice", "advice")),
      m_workload(makeSteadyLabel("workload", "quiet"))
{
    auto* lanes = new QHBoxLayout;
    for (int lane = 0; lane < std::ssize(workspace.strategies()); ++lane) {
        auto* panel = new LanePanel(workspace, lane, viewport);
        lanes->addWidget(panel, 1);
        m_mainPicture = panel->picture();
    }

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addLayout(makeHeader(actions));
    layout->addLayout(lanes, 4);
    layout->addWidget(makePlotCard(), 1);

    connect(&workspace, &Workspace::raceReported, this, &CompareView::showVerdict);
    connect(&workspace, &Workspace::pausedChanged, this, &CompareView::showVerdict);
    showVerdict();
}

QLayout* CompareView::makeHeader(const QList<QAction*>& actions)
{
    auto* header = new QGridLayout;
    header->setVerticalSpacing(2);
    header->addWidget(m_headline, 0, 0);
    header->addWidget(m_advice, 1, 0, 1, -1);
    header->setColumnStretch(0, 1);
    int column = 1;
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setMinimumWidth(76);
        header->addWidget(button, 0, column++);
    }
    return header;
}

QWidget* CompareView::makePlotCard()
{
    auto* card = new QFrame;
    card->setProperty("role", "card");
    QLabel* title = makeLabel("", "title");
    title->setText(tr("Time per slice"));
    m_workload->setAlignment(Qt::AlignRight);

    auto* layout = new QGridLayout(card);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->addWidget(title, 0, 0);
    layout->addWidget(m_workload, 0, 1);
    layout->addWidget(new TimePlot(m_workspace), 1, 0, 1, 2);
    layout->setColumnStretch(1, 1);
    layout->setRowStretch(1, 1);
    return card;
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
    m_workload->setText(comparison.lanes.empty() ? QString()
                                                 : tr("%1 back end. A pass is %2.")
                                                       .arg(qt(backendText(comparison.backend)),
                                                            qt(slicesUsedText(comparison))));
}

} // namespace slicewise
