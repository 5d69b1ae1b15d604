#include "ui/compare/lane_panel.h"

#include "app/report/figures.h"
#include "ui/compare/strategy_picker.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QGridLayout>

#include <utility>

namespace slicewise {
namespace {

const QString unknown = "–";

} // namespace

LanePanel::LanePanel(Racer& racer, int lane, Viewport& viewport)
    : m_racer(racer),
      m_lane(lane),
      m_picture(new ImageView(racer.pane(lane), viewport)),
      m_notice(makeSteadyLabel("notice", "quiet")),
      m_time(makeSteadyLabel("time", "headline")),
      m_position(makeSteadyLabel("position", "quiet")),
      m_progress(new SegmentBar(4)),
      m_phaseBar(new SegmentBar(14)),
      m_legend(new QGridLayout),
      m_counts(makeSteadyLabel("counts", "quiet")),
      m_display(makeSteadyLabel("displayCost", "quiet"))
{
    setObjectName(QString("lane%1").arg(lane));
    setProperty("role", "card");
    m_picture->setAccessibleName(tr("Picture of lane %1").arg(lane + 1));
    m_notice->setWordWrap(true);
    m_notice->setAlignment(Qt::AlignCenter);
    m_counts->setWordWrap(true);
    m_counts->setAlignment(Qt::AlignTop);
    m_phaseBar->setObjectName("phaseBar");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(4);
    layout->addLayout(makeHeader());
    layout->addWidget(m_picture, 1);
    layout->addWidget(m_notice, 1);
    layout->addWidget(m_progress);
    layout->addLayout(makeCaptions());
    layout->addWidget(m_phaseBar);
    layout->addLayout(m_legend);
    layout->addWidget(m_counts);
    makeLegend();

    connect(&racer, &Racer::presented, m_picture, &ImageView::refresh);
    connect(&racer, &Racer::presented, this, &LanePanel::showPosition);
    connect(&racer, &Racer::reported, this, &LanePanel::showFigures);
    arrange();
    showFigures();
}

QLayout* LanePanel::makeHeader()
{
    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_time->ensurePolished();
    m_time->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_time->setFixedWidth(m_time->fontMetrics().horizontalAdvance("00.0 ms"));
    m_unit = makeLabel("unit", "quiet");
    m_unit->setText(tr("a slice"));
    m_picker = new StrategyPicker(m_racer, m_lane);

    m_header = new QGridLayout;
    m_header->setVerticalSpacing(2);
    m_header->addWidget(makeSwatch([this] { return laneColour(m_lane); }), 0, 0);
    m_header->setColumnStretch(1, 1);
    return m_header;
}

QLayout* LanePanel::makeCaptions()
{
    m_display->setAlignment(Qt::AlignRight);
    m_display->setToolTip(plainToolTip(
        tr("What it costs to get one picture to the screen. It is in no other figure.")));
    auto* captions = new QHBoxLayout;
    captions->addWidget(m_position, 1);
    captions->addWidget(m_display, 1);
    return captions;
}

void LanePanel::makeLegend()
{
    m_legend->setVerticalSpacing(0);
    m_legend->setHorizontalSpacing(3);
    for (const auto& phase : phaseNames.entries) {
        const std::string name(phase.name);
        QLabel* title = makeSteadyLabel("", "quiet");
        title->setText(qt(name));
        m_phases.push_back({phase.value, makeSwatch([phase] { return phaseColour(phase.value); }),
                            title, makeSteadyLabel(name.c_str())});
    }
}

void LanePanel::resizeEvent(QResizeEvent* /*event*/)
{
    // All lanes go by the same figure, as their widths may differ by a pixel.
    const auto lanes = std::max<std::size_t>(m_racer.strategies().size(), 1);
    const bool isNarrow = parentWidget()->width() / static_cast<int>(lanes)
                          < fontMetrics().horizontalAdvance('0') * 60;
    if (std::exchange(m_isNarrow, isNarrow) != isNarrow)
        arrange();
}

// In a narrow lane the same things take more rows.
void LanePanel::arrange()
{
    const bool isNarrow = m_isNarrow;
    const auto place = [](QGridLayout* grid, QWidget* widget, int row, int column,
                          int columns = 1) {
        grid->removeWidget(widget);
        grid->addWidget(widget, row, column, 1, columns);
    };
    place(m_header, m_picker, 0, 1, isNarrow ? 3 : 1);
    place(m_header, m_time, isNarrow, 2);
    place(m_header, m_unit, isNarrow, 3);
    const int across = isNarrow ? 3 : 6;
    for (int i = 0; i < std::ssize(m_phases); ++i) {
        const int row = i / across * 2;
        const int column = i % across * 2;
        // In a narrow lane the name needs the swatch's room too.
        place(m_legend, m_phases[i].swatch, row + isNarrow, column);
        place(m_legend, m_phases[i].title, row, column + !isNarrow, 1 + isNarrow);
        place(m_legend, m_phases[i].time, row + 1, column + 1);
        m_legend->setColumnStretch(2 * i + 1, i < across ? 1 : 0);
    }
    m_counts->setFixedHeight((isNarrow ? 2 : 1) * fontMetrics().lineSpacing() + 2);
}

void LanePanel::showPosition()
{
    const auto frame = m_racer.pane(m_lane).peek();
    const int slices = m_racer.report().comparison.slices;
    if (!frame || slices == 0)
        return;
    const FrameCaption& at = frame->caption;
    m_position->setText(
        (m_isNarrow ? tr("Lap %1, %2/%3") : tr("Lap %1, slice %2 of %3"))
            .arg(qt(countText(at.lap + 1)), qt(countText(at.slice + 1)), qt(countText(slices))));
    m_progress->setSegments({{(at.slice + 1.0) / slices, laneColour(m_lane)}});
}

void LanePanel::showFigures()
{
    const Comparison& comparison = m_racer.report().comparison;
    static const LaneResult nothing;
    const LaneResult& lane =
        m_lane < std::ssize(comparison.lanes) ? comparison.lanes[m_lane] : nothing;
    showPictureOrWhyNot(lane);
    const auto perSlice = [&](double seconds) {
        return qt(durationText(seconds / comparison.slices));
    };
    const bool hasTime = lane.samples > 0;
    const bool hasPhases = lane.timedSamples > 0;

    m_time->setText(hasTime ? perSlice(lane.wall.median) : unknown);
    m_time->setToolTip(hasTime ? tr("Over repeated passes, without set-up: the median of %1 "
                                    "samples. 95% interval: %2 to %3.")
                                     .arg(lane.samples)
                                     .arg(perSlice(lane.wall.low), perSlice(lane.wall.high))
                               : QString());
    m_counts->setText(hasTime ? tr("Each pass: %1, %2, %3 up, %4 down")
                                    .arg(qt(countText(lane.counts.allocations, "allocation")),
                                         qt(countText(lane.counts.frees, "free")),
                                         qt(bytesText(lane.counts.bytesUploaded)),
                                         qt(bytesText(lane.counts.bytesDownloaded)))
                              : tr("Each pass: %1").arg(unknown));
    if (lane.droppedSamples > 0)
        m_counts->setText(
            tr("%1. Dropped: %2").arg(m_counts->text(), qt(countText(lane.droppedSamples))));
    m_counts->setToolTip(m_counts->text()); // A narrow lane cuts it short.

    double longest = 1e-12;
    for (const LaneResult& any : comparison.lanes)
        longest = std::max(longest, any.phases.total());
    std::vector<SegmentBar::Segment> segments;
    for (const auto& [phase, swatch, title, label] : m_phases) {
        label->setText(hasPhases ? perSlice(lane.phases[phase]) : unknown);
        if (hasPhases)
            segments.push_back({lane.phases[phase] / longest, phaseColour(phase)});
    }
    m_phaseBar->setSegments(std::move(segments));
    const double overlap = hasPhases ? lane.overlap / lane.phases.total() : 0;
    m_phaseBar->setToolTip(plainToolTip(
        tr("Where a slice's time goes, on one scale for all lanes. Phases come from passes with "
           "timers, which take a little longer than the passes behind the large figure.")
        + (overlap > 0.02 ? tr(" The hatched length, %1, is overlap.").arg(perSlice(lane.overlap))
                          : QString())));
    m_phaseBar->setHatched(hasPhases && overlap > 0.02 ? lane.overlap / longest : 0);
}

void LanePanel::showPictureOrWhyNot(const LaneResult& lane)
{
    const Recording* recording = m_racer.recording();
    const std::string reason = lane.runs() && recording ? recording->whyNoPictures : lane.problem;
    m_notice->setText(qt(reason));
    m_notice->setVisible(!reason.empty());
    m_picture->setVisible(reason.empty());
    if (!reason.empty()) {
        m_position->clear();
        m_progress->setSegments({});
    }
    const std::vector<DisplayCost>& costs = m_racer.report().displayCosts;
    if (m_lane >= std::ssize(costs) || costs[m_lane].seconds == 0)
        m_display->clear();
    else
        m_display->setText((costs[m_lane].isShared ? tr("interop %1") : tr("host copy %1"))
                               .arg(qt(durationText(costs[m_lane].seconds))));
}

} // namespace slicewise
