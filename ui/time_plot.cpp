#include "ui/time_plot.h"

#include "app/report/figures.h"
#include "ui/theme.h"
#include "ui/time_plot_layout.h"

#include <QPainter>

namespace slicewise {

TimePlot::TimePlot(const Workspace& workspace) : m_workspace(workspace)
{
    setObjectName("timePlot");
    setAccessibleName(tr("Plot of time per slice"));
    setMinimumHeight(90);
    connect(&workspace, &Workspace::raceReported, this, qOverload<>(&QWidget::update));
}

void TimePlot::paintEvent(QPaintEvent* /*event*/)
{
    const int line = fontMetrics().height();
    const int labelWidth = fontMetrics().horizontalAdvance("00.0 ms");
    const QRectF area = QRectF(rect()).adjusted(labelWidth + 8, line / 2.0, -2, -line - 4);
    const TimePlotLayout layout = layOutTimePlot(m_workspace.raceReport().comparison, area);

    QPainter painter(this);
    for (const TimePlotLayout::Tick& tick : layout.ticks) {
        painter.setPen(trackColour);
        painter.drawLine(QPointF(area.left(), tick.y), QPointF(area.right(), tick.y));
        painter.setPen(quietTextColour);
        painter.drawText(QRectF(0, tick.y - line / 2.0, labelWidth, line), Qt::AlignRight,
                         qt(durationText(tick.seconds)));
    }
    painter.setPen(quietTextColour);
    const QRectF below(area.left(), height() - line, area.width(), line);
    painter.drawText(below, Qt::AlignLeft, tr("%1 s ago").arg(historySeconds));
    painter.drawText(below, Qt::AlignRight, tr("now"));

    painter.setRenderHint(QPainter::Antialiasing);
    for (int lane = 0; lane < std::ssize(layout.lines); ++lane) {
        // Segment by segment: Qt takes far longer to outline one long antialiased line.
        painter.setPen(QPen(laneColour(lane), 1.6, Qt::SolidLine, Qt::RoundCap));
        const QPolygonF& points = layout.lines[lane];
        for (int i = 1; i < points.size(); ++i)
            painter.drawLine(points[i - 1], points[i]);
    }
}

} // namespace slicewise
