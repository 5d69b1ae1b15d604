#include "ui/compare/standings.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/segment_bar.h"
#include "ui/widgets/theme.h"

#include <QGridLayout>
#include <QLabel>

namespace slicewise {

Standings::Standings(const Racer& racer) : m_racer(racer)
{
    setObjectName("standings");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(1);
    const int digit = fontMetrics().horizontalAdvance('0');
    for (int lane = 0; lane < mostLanes; ++lane) {
        const Row& row = m_rows.emplace_back(Row{makeLabel("standingName"), new SegmentBar(12),
                                                 makeSteadyLabel("onceTime"),
                                                 makeSteadyLabel("standing", "title")});
        row.name->setMaximumWidth(32 * digit);
        row.time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        for (int column = 0;
             QWidget * cell : std::array<QWidget*, 4>{row.name, row.bar, row.time, row.standing})
            grid->addWidget(cell, lane, column++);
    }
    auto* legend = makeSteadyLabel("standingsLegend", "quiet");
    legend->setText(tr("Once through, from host data. The faint part of a bar is its set-up."));
    grid->addWidget(legend, mostLanes, 1, 1, -1);
    grid->setColumnStretch(1, 1);
    grid->setColumnMinimumWidth(2, 8 * digit);
    grid->setColumnMinimumWidth(3, 14 * digit);
    connect(&racer, &Racer::reported, this, &Standings::refresh);
    refresh();
}

void Standings::refresh()
{
    const Comparison& comparison = m_racer.report().comparison;
    double longest = 1e-12;
    for (const LaneResult& lane : comparison.lanes)
        longest = std::max(longest, lane.once.median);
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const Row& row = m_rows[i];
        const bool isThere = i < m_racer.strategies().size();
        for (QWidget* cell : std::array<QWidget*, 4>{row.name, row.bar, row.time, row.standing})
            cell->setVisible(isThere);
        static const LaneResult nothing;
        const LaneResult& lane = i < comparison.lanes.size() ? comparison.lanes[i] : nothing;
        const QColor colour = laneColour(static_cast<int>(i));
        QColor faint = colour;
        faint.setAlphaF(0.45F);
        const double setUp = std::min(lane.setupSeconds, lane.once.median);
        row.name->setText(isThere ? qt(m_racer.strategies()[i].name) : QString());
        row.bar->setSegments(
            {{setUp / longest, faint}, {(lane.once.median - setUp) / longest, colour}});
        row.time->setText(lane.samples > 0 ? qt(durationText(lane.once.median)) : QString());
        row.standing->setText(qt(standingText(comparison, lane)));
    }
}

} // namespace slicewise
