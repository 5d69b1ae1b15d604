#include "ui/compare/plot_tabs.h"

#include "app/report/comparison_report.h"
#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/compare/memory_map.h"
#include "ui/compare/strategy_table.h"
#include "ui/compare/sweep_plot.h"
#include "ui/compare/time_plot.h"
#include "ui/plots/memory_plot.h"
#include "ui/plots/timeline.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>

namespace slicewise {

PlotTabs::PlotTabs(Racer& racer)
    : m_racer(racer),
      m_tabs(new QTabBar),
      m_pages(new QStackedWidget),
      m_sweepChoices(makeSweepChoices()),
      m_workload(makeSteadyLabel("workload", "quiet")),
      m_notes(makeSteadyLabel("plotNotes", "quiet"))
{
    setObjectName("plots");
    setProperty("role", "card");
    const auto add = [this](const QString& title, QWidget* page) {
        m_tabs->addTab(title);
        m_pages->addWidget(page);
    };
    add(tr("Timeline"), followRace(new Timeline("timeline"), racer));
    add(tr("Time per slice"), new TimePlot(racer));
    add(tr("Memory"), followRace(new MemoryPlot, racer));
    add(tr("Table"), new StrategyTable(racer));
    add(tr("Sweep"), new SweepPlot(racer));
    add(tr("Memory map"), new MemoryMap(racer));
    m_tabs->setAccessibleName(tr("Plots"));
    m_tabs->setDrawBase(false);
    m_workload->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* header = new QHBoxLayout;
    header->addWidget(m_tabs);
    header->addWidget(m_workload, 1);
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_sweepChoices);
    footer->addWidget(m_notes, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 6);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(m_pages, 1);
    layout->addLayout(footer);

    connect(m_tabs, &QTabBar::currentChanged, this, &PlotTabs::applyTab);
    connect(&racer, &Racer::reported, this, &PlotTabs::showCaptions);
    const auto offerMap = [this] {
        const bool hasGrids = std::ranges::any_of(m_racer.strategies(), &Strategy::holdsGrids);
        if (m_tabs->isTabVisible(MapTab) == hasGrids)
            return;
        m_tabs->setTabVisible(MapTab, hasGrids);
        m_tabs->updateGeometry(); // Qt leaves the bar as wide as it was.
        m_tabs->setCurrentIndex(hasGrids ? MapTab : TimelineTab);
    };
    connect(&racer, &Racer::strategiesChanged, this, offerMap);
    offerMap();
    applyTab();
}

QStringList PlotTabs::titles() const
{
    QStringList titles;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        titles << m_tabs->tabText(tab);
    return titles;
}

void PlotTabs::showTab(int tab)
{
    if (m_tabs->isTabVisible(tab))
        m_tabs->setCurrentIndex(tab);
}

QWidget* PlotTabs::makeSweepChoices()
{
    m_axis = new QComboBox;
    m_axis->setObjectName("sweepAxis");
    m_axis->setAccessibleName(tr("What the sweep varies"));
    m_axis->setToolTip(tr("Against the number of slices, times include the set-up"));
    m_axis->addItems({tr("By output size"), tr("By number of slices, with set-up")});
    m_sweepsAll = new QCheckBox(tr("All strategies"));
    m_sweepsAll->setToolTip(tr("Otherwise only those of the lanes"));
    connect(m_axis, &QComboBox::currentIndexChanged, this, &PlotTabs::applyTab);
    connect(m_sweepsAll, &QCheckBox::toggled, this, &PlotTabs::applyTab);

    auto* choices = new QWidget;
    auto* layout = new QHBoxLayout(choices);
    layout->setContentsMargins(0, 0, 8, 0);
    layout->addWidget(m_axis);
    layout->addWidget(m_sweepsAll);
    return choices;
}

void PlotTabs::applyTab()
{
    const int tab = m_tabs->currentIndex();
    m_pages->setCurrentIndex(tab);
    using Kind = Study::Kind;
    m_racer.setStudy({tab == TableTab   ? Kind::Survey
                      : tab == SweepTab ? Kind::Sweep
                                        : Kind::None,
                      static_cast<SweepAxis>(m_axis->currentIndex()), m_sweepsAll->isChecked()});
    showCaptions();
}

// The captions say where the figures come from, which a saved picture of the plot must also do.
void PlotTabs::showCaptions()
{
    const Comparison& comparison = m_racer.report().comparison;
    const int tab = m_tabs->currentIndex();
    const bool isRecording = m_racer.recording() != nullptr;
    const QString source =
        isRecording
            ? tr("Recorded on %1, %2").arg(qt(comparison.device), qt(comparison.date).left(10))
            : tr("%1 back end").arg(qt(backendText(comparison.backend)));
    m_workload->setText(comparison.lanes.empty()
                            ? QString()
                            : tr("%1. A pass is %2.").arg(source, qt(slicesUsedText(comparison))));
    m_sweepChoices->setVisible(tab == SweepTab && !isRecording);
    m_notes->setVisible(tab == MemoryTab || tab == TableTab || tab == SweepTab);
    QString notes =
        tr("Each lane has a scale of its own, from 0 to its peak. A line ends with its pass.");
    if (tab != MemoryTab)
        notes = tab == TableTab ? qt(tableNotes(comparison)) : describeWinners(comparison.sweep);
    m_notes->setText(notes);
    m_notes->setToolTip(plainToolTip(notes));
}

} // namespace slicewise
