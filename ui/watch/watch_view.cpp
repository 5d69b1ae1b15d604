#include "ui/watch/watch_view.h"

#include "app/report/qt_text.h"
#include "app/report/watch_report_text.h"
#include "gpu/lab/units.h"
#include "gpu/trace/verdict.h"
#include "ui/plots/timeline.h"
#include "ui/watch/command_bar.h"
#include "ui/watch/finding_list.h"
#include "ui/watch/finding_panel.h"
#include "ui/watch/history_plots.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/round_number.h"
#include "ui/widgets/save_dialogs.h"

#include <QFontDatabase>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScrollBar>

namespace slicewise {
namespace {

TracePlot::Scene sceneOfWatch(const watch::WatchReport* report)
{
    constexpr int iterationsInView = 2;
    TracePlot::Scene scene;
    scene.notice = tr("The timeline appears once CUDA has started.");
    if (!report || report->processes.empty())
        return scene;
    for (int index = 0; const watch::ProcessReport& process : report->processes)
        scene.lanes.push_back(
            {index++, report->processes.size() > 1 ? qt(process.name) : "", process.trace});
    const watch::ProcessReport& busiest = report->processes.front();
    scene.start = busiest.shownFrom;
    scene.length = busiest.secondsEach > 0
                       ? roundNumberAbove(iterationsInView * busiest.secondsEach)
                       : busiest.trace->seconds;
    return scene;
}

void setTextOrHide(QLabel* label, const QString& text)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

} // namespace

std::unique_ptr<ViewPage> makeWatchPage(const ViewHost& host)
{
    return std::make_unique<WatchView>(host);
}

WatchView::WatchView(const ViewHost& host)
    : m_controller(host.model.controller<WatchController>()),
      m_commandBar(new CommandBar(m_controller)),
      m_recording(makeSteadyLabel("watchStrip")),
      m_verdict(makeSteadyLabel("watchVerdict", "headline")),
      m_tried(makeSteadyLabel("watchTried", "advice")),
      m_notes(makeSteadyLabel("watchNotes", "quiet")),
      m_findings(new FindingList),
      m_finding(new FindingPanel),
      m_timeline(new Timeline("watchTimeline", 20)),
      m_output(new QPlainTextEdit),
      m_save(host.exportMenu->addAction(tr("&Watch as JSON...")))
{
    m_recording->setMargin(6);
    for (QLabel* label : {m_recording, m_verdict, m_tried, m_notes})
        label->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_commandBar, m_recording, m_verdict, m_tried, m_finding})
        layout->addWidget(part);
    layout->addWidget(makePlots(), 1);
    layout->addWidget(m_notes);

    m_timeline->setSource([this] { return sceneOfWatch(m_controller.report()); });
    connect(&m_controller, &WatchController::reported, this, &WatchView::showReport);
    connect(&m_controller, &WatchController::replaced, this, [this] {
        m_timeline->letGo();
        m_findings->forgetChoice();
    });
    connect(m_findings, &FindingList::chosen, this, [this] {
        showSelected();
        m_timeline->revealHighlight();
    });
    connect(m_save, &QAction::triggered, this, [this] {
        askWhereToSave(window(), tr("JSON (*.json)"), "watch.json",
                       [this](const std::string& path) { m_controller.save(path); });
    });
}

QWidget* WatchView::makePlots()
{
    auto* plots = new QWidget;
    plots->setProperty("role", "card");
    auto* layout = new QGridLayout(plots);
    layout->setContentsMargins(10, 8, 10, 6);
    layout->setSpacing(14);
    layout->addWidget(m_timeline, 0, 0, 1, 2);
    layout->addWidget(new IterationPlot(m_controller), 1, 0);
    layout->addWidget(new HeldMemoryPlot(m_controller), 1, 1);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 2);
    layout->setRowStretch(0, 1);
    layout->setRowStretch(1, 1);
    return plots;
}

QWidget* WatchView::makeSidePanel()
{
    nameControl(m_output, "programOutput", tr("The program's output"), {});
    m_output->setPlaceholderText(tr("The program has printed nothing."));
    m_output->setReadOnly(true);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* panel = new QWidget;
    panel->setWindowTitle(tr("Findings"));
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_findings, 2);
    layout->addWidget(m_output, 1);
    showReport();
    return panel;
}

void WatchView::restoreSettings(const QVariantMap& settings)
{
    m_commandBar->restoreSettings(settings);
}

void WatchView::rememberSettings(QVariantMap& settings) const
{
    m_commandBar->rememberSettings(settings);
}

std::optional<StackSummary> WatchView::stackSummary() const
{
    const watch::WatchReport* report = m_controller.report();
    if (!report)
        return StackSummary{"No program", {}};
    QStringList lines{report->exitStatus ? tr("Ended with status %1").arg(*report->exitStatus)
                                         : tr("Running")};
    if (report->usedCuda)
        lines << qt(durationText(report->seconds) + ", " + countText(report->calls, "call"));
    if (report->iterations() > 0)
        lines << qt(countText(report->iterations(), "iteration") + " of "
                    + durationText(report->processes.front().secondsEach));
    QStringList words;
    for (const std::string& word : report->command)
        words << shortNameOf(word);
    return StackSummary{watch::commandText(report->command), lines.join('\n'),
                        words.join(' ').simplified()};
}

QString WatchView::paceText() const
{
    const auto& progress = m_controller.progress();
    return progress.run > 0 ? tr("Trying reuse: run %1 of %2").arg(progress.run).arg(progress.runs)
                            : QString();
}

void WatchView::showReport()
{
    const watch::WatchReport none;
    const watch::WatchReport& report = m_controller.report() ? *m_controller.report() : none;
    QStringList notes;
    for (const std::string& note : report.notes)
        notes << qt(note);
    const QString where = report.device.empty() ? QString() : tr(" on %1").arg(qt(report.device));
    setTextOrHide(m_recording,
                  m_controller.savedPath().empty()
                      ? QString()
                      : tr("Recording: watched%1 on %2. Type a command to watch your own program.")
                            .arg(where, qt(report.date).left(10)));
    m_verdict->setText(qt(report.verdict));
    setTextOrHide(m_tried, report.tried ? qt(triedText(*report.tried)) : paceText());
    setTextOrHide(m_notes, notes.join(' '));
    m_save->setEnabled(m_controller.report() != nullptr);
    m_findings->showFindings(report.findings);
    m_timeline->refresh();
    showSelected();
    showOutput();
    emit captionsChanged();
    emit paceChanged();
}

void WatchView::showSelected()
{
    const watch::Finding* finding = m_findings->selected();
    m_finding->showFinding(finding);
    m_timeline->highlight(finding ? finding->process : 0,
                          finding ? std::set(finding->labels.begin(), finding->labels.end())
                                  : std::set<int>());
}

void WatchView::showOutput()
{
    const std::optional<QString> text = m_controller.output();
    m_output->setVisible(text.has_value());
    if (!text || std::exchange(m_shownOutput, *text) == *text)
        return;
    m_output->setPlainText(*text);
    m_output->verticalScrollBar()->setValue(m_output->verticalScrollBar()->maximum());
}

} // namespace slicewise
