#include "ui/lane_panel.h"

#include "app/report/figures.h"
#include "ui/theme.h"

#include <QComboBox>
#include <QGridLayout>

namespace slicewise {
namespace {

// A lane's results stay on the device, so it has no downloads to show.
constexpr std::array shownPhases{Phase::Allocate, Phase::Upload, Phase::Compute, Phase::Free,
                                 Phase::Other};
const QString unknown = "–";

} // namespace

LanePanel::LanePanel(Workspace& workspace, int lane, Viewport& viewport)
    : m_workspace(workspace),
      m_lane(lane),
      m_picture(new ImageView(workspace.pane(firstLanePane + lane), viewport)),
      m_time(makeSteadyLabel("time", "headline")),
      m_position(makeSteadyLabel("position", "quiet")),
      m_progress(new SegmentBar(4)),
      m_phaseBar(new SegmentBar(14)),
      m_counts(makeSteadyLabel("counts", "quiet"))
{
    setObjectName(QString("lane%1").arg(lane));
    setProperty("role", "card");
    m_picture->setAccessibleName(tr("Picture of lane %1").arg(lane + 1));
    m_phaseBar->setObjectName("phaseBar");
    m_phaseBar->setToolTip(plainToolTip(
        tr("Where a slice's time goes, on one scale for all lanes. Phases come from passes with "
           "timers, which take a little longer than the passes behind the large figure.")));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(6);
    layout->addLayout(makeHeader());
    layout->addWidget(m_picture, 1);
    layout->addWidget(m_progress);
    layout->addWidget(m_position);
    layout->addWidget(m_phaseBar);
    layout->addLayout(makeLegend());
    layout->addWidget(m_counts);

    connect(&workspace, &Workspace::presented, m_picture, &ImageView::refresh);
    connect(&workspace, &Workspace::presented, this, &LanePanel::showPosition);
    connect(&workspace, &Workspace::raceReported, this, &LanePanel::showFigures);
    showFigures();
}

QLayout* LanePanel::makeHeader()
{
    auto* choice = new QComboBox;
    choice->setObjectName("strategy");
    choice->setAccessibleName(tr("Strategy of lane %1").arg(m_lane + 1));
    choice->setToolTip(tr("How this lane's loop treats memory"));
    for (const Strategy& strategy : allStrategies())
        choice->addItem(qt(strategy.title));
    choice->setCurrentText(qt(m_workspace.strategies()[m_lane].title));
    connect(choice, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_workspace.setStrategy(m_lane, allStrategies()[index]); });

    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QLabel* unit = makeLabel("unit", "quiet");
    unit->setText(tr("a slice"));

    auto* header = new QHBoxLayout;
    header->addWidget(makeSwatch(laneColour(m_lane)));
    header->addWidget(choice);
    header->addWidget(m_time, 1);
    header->addWidget(unit);
    return header;
}

QLayout* LanePanel::makeLegend()
{
    auto* legend = new QGridLayout;
    legend->setVerticalSpacing(0);
    int column = 0;
    for (const Phase phase : shownPhases) {
        const std::string name = phaseNames.nameOf(phase);
        QLabel* title = makeSteadyLabel("", "quiet");
        title->setText(qt(name));
        QLabel* time = makeSteadyLabel(name.c_str());
        legend->addWidget(makeSwatch(phaseColour(phase)), 0, column++);
        legend->addWidget(title, 0, column);
        legend->addWidget(time, 1, column);
        legend->setColumnStretch(column++, 1);
        m_phaseTimes.emplace_back(phase, time);
    }
    return legend;
}

void LanePanel::showPosition()
{
    const auto frame = m_workspace.pane(firstLanePane + m_lane).peek();
    const int slices = m_workspace.raceReport().comparison.slices;
    if (!frame || slices == 0)
        return;
    const FrameCaption& at = frame->caption;
    m_position->setText(
        tr("Lap %1, slice %2 of %3")
            .arg(qt(countText(at.lap + 1)), qt(countText(at.slice + 1)), qt(countText(slices))));
    m_progress->setSegments({{(at.slice + 1.0) / slices, laneColour(m_lane)}});
}

void LanePanel::showFigures()
{
    const Comparison& comparison = m_workspace.raceReport().comparison;
    const LaneResult lane = comparison.lanes.empty() ? LaneResult() : comparison.lanes[m_lane];
    const auto perSlice = [&](double seconds) {
        return qt(durationText(seconds / comparison.slices));
    };
    const bool hasTime = lane.samples > 0;
    const bool hasPhases = lane.timedSamples > 0;

    m_time->setText(hasTime ? perSlice(lane.wall.median) : unknown);
    m_time->setToolTip(hasTime ? tr("The median of %1 passes. 95% interval: %2 to %3.")
                                     .arg(lane.samples)
                                     .arg(perSlice(lane.wall.low), perSlice(lane.wall.high))
                               : QString());
    m_counts->setText(hasTime ? tr("Each pass: %1, %2, %3 uploaded")
                                    .arg(qt(countText(lane.counts.allocations, "allocation")),
                                         qt(countText(lane.counts.frees, "free")),
                                         qt(bytesText(lane.counts.bytesUploaded)))
                              : tr("Each pass: %1").arg(unknown));

    double longest = 0;
    for (const LaneResult& any : comparison.lanes)
        longest = std::max(longest, any.phases.total());
    std::vector<SegmentBar::Segment> segments;
    for (const auto& [phase, label] : m_phaseTimes) {
        label->setText(hasPhases ? perSlice(lane.phases[phase]) : unknown);
        if (hasPhases)
            segments.push_back({lane.phases[phase] / longest, phaseColour(phase)});
    }
    m_phaseBar->setSegments(std::move(segments));
}

} // namespace slicewise
