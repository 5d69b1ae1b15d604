#include "ui/plots/timeline.h"

#include "app/report/figures.h"
#include "gpu/lab/trace.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace slicewise {

namespace {

std::string nameOfSpan(const Trace& trace, const Span& span)
{
    return span.label < std::ssize(trace.labels) ? trace.labels[span.label] : spanName(span);
}

} // namespace

Timeline::Timeline(const char* name, int marginDigits)
    : TracePlot(name, tr("Timeline"), marginDigits)
{
}

void Timeline::highlight(int lane, std::set<int> labels)
{
    if (lane == m_highlightedLane && labels == m_highlightedLabels)
        return;
    m_highlightedLane = lane;
    m_highlightedLabels = std::move(labels);
    lanesChanged();
    update();
}

void Timeline::revealHighlight()
{
    const auto lane = std::ranges::find(lanes(), m_highlightedLane, &TracedLane::index);
    const auto isInView = [this](const Row& row) {
        return !row.highlighted.layOut(axis()).empty();
    };
    if (lane == lanes().end() || std::ranges::any_of(m_rows, isInView))
        return;
    std::vector<double> starts;
    for (const Span& span : lane->trace->spans) {
        if (m_highlightedLabels.contains(span.label))
            starts.push_back(span.start);
    }
    std::ranges::sort(starts);
    if (!starts.empty())
        holdAt(starts[starts.size() / 2] - axis().length / 10);
}

void Timeline::lanesChanged()
{
    constexpr std::size_t rowsOfRace = 4;
    const std::set<int> none;
    m_rows.clear();
    for (const TracedLane& lane : lanes()) {
        const auto count = static_cast<int>(std::max(rowsOfRace, lane.trace->rowNames.size()));
        const auto* labels = lane.index == m_highlightedLane ? &m_highlightedLabels : &none;
        for (int number = 0; number < count; ++number) {
            if (TimelineRow spans(*lane.trace, number); !spans.isEmpty())
                m_rows.push_back({&lane, number, std::move(spans), {*lane.trace, number, labels}});
        }
    }
}

QRectF Timeline::placeOf(std::size_t row) const
{
    constexpr double laneGap = 5;
    const QRectF all = place().adjusted(0, -fontMetrics().height() / 2.0, 0, 0);
    const double height = (all.height() - laneGap * static_cast<double>(lanes().size() - 1))
                          / static_cast<double>(m_rows.size());
    const auto lanesAbove = static_cast<double>(m_rows[row].lane - lanes().data());
    return {all.left(), all.top() + height * static_cast<double>(row) + laneGap * lanesAbove,
            all.width(), std::max(1.0, height - 1)};
}

void Timeline::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!drawFrame(painter))
        return;
    drawPhaseLegend(painter, tr("wait"));

    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const Row& row = m_rows[i];
        const QRectF place = placeOf(i);
        const QRectF margin(9, place.top(), place.left() - 15, place.height());
        const Trace& trace = *row.lane->trace;
        const QString name = qt(trace.rowNames.empty() ? rowName(row.number, row.lane->isGpu)
                                                       : trace.rowNames[row.number]);
        constexpr int centred = Qt::AlignVCenter | Qt::TextDontClip;
        painter.fillRect(QRectF(0, place.top(), 4, place.height() + 1),
                         laneColour(row.lane->index));
        painter.setPen(quietTextColour());
        QFont fitting = font(); // Many rows leave less than a line for each.
        fitting.setPixelSize(
            std::clamp(static_cast<int>(place.height()), 1, fontInfo().pixelSize()));
        painter.setFont(fitting);
        painter.drawText(margin, centred | Qt::AlignRight, name);
        painter.setFont(font());
        if (row.number == 0) {
            const int room =
                static_cast<int>(margin.width()) - fontMetrics().horizontalAdvance(name) - 8;
            painter.setPen(palette().text().color());
            painter.drawText(margin, centred,
                             fontMetrics().elidedText(row.lane->title, Qt::ElideMiddle, room));
        }
        drawGaps(painter, trace, place);
        painter.setOpacity(m_highlightedLabels.empty() ? 1 : 0.4);
        for (const Bar& bar : row.spans.layOut(axis()))
            drawBar(painter, trace, bar, place);
        painter.setOpacity(1);
        for (const Bar& bar : row.highlighted.layOut(axis()))
            drawBar(painter, trace, bar, place);
    }
}

// Without the hatching, a stretch whose spans were not kept would look idle.
void Timeline::drawGaps(QPainter& painter, const Trace& trace, const QRectF& row) const
{
    for (const Trace::Stretch& gap : trace.gaps) {
        const double left = std::max(row.left(), axis().toPixel(gap.start));
        const double right = std::min(row.right(), axis().toPixel(gap.end));
        if (left < right)
            painter.fillRect(QRectF(left, row.top(), right - left, row.height()),
                             QBrush(trackColour(), Qt::BDiagPattern));
    }
}

void Timeline::drawBar(QPainter& painter, const Trace& trace, const Bar& bar,
                       const QRectF& row) const
{
    const double left = std::max(bar.left, row.left());
    const QRectF box(left, row.top(), std::max(1.0, std::min(bar.right, row.right()) - left),
                     row.height());
    if (bar.spanCount > 1) { // Each phase gets its share of the height, and idle time stays empty.
        const double length = std::max(axis().toTime(bar.right) - axis().toTime(bar.left), 1e-12);
        double bottom = box.bottom();
        for (const auto& phase : phaseNames.entries) {
            const double height = box.height() * bar.seconds[phase.value] / length;
            bottom -= height;
            if (height > 0)
                painter.fillRect(QRectF(box.left(), bottom, box.width(), height),
                                 phaseColour(phase.value));
        }
        return;
    }
    painter.fillRect(box.adjusted(0, 0, box.width() > 3 ? -1 : 0, 0),
                     phaseColour(bar.first->phase));
    if (constexpr double leastWidth = 25;
        box.width() < leastWidth || box.height() < fontMetrics().ascent())
        return;
    const auto fits = [&](const QString& text) {
        return fontMetrics().horizontalAdvance(text) + 4 < box.width();
    };
    const QString whole = qt(nameOfSpan(trace, *bar.first));
    if (const QString name = fits(whole) ? whole : whole.section(", ", 0, 0); fits(name)) {
        const bool isDimmed = painter.opacity() < 1;
        painter.setPen(isDimmed                              ? palette().text().color()
                       : bar.first->phase == Phase::Download ? Qt::white
                                                             : Qt::black);
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, name);
    }
}

QString Timeline::describe(QPointF point) const
{
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        if (!placeOf(i).contains(point))
            continue;
        for (const Bar& bar : m_rows[i].spans.layOut(axis())) {
            if (point.x() < bar.left || point.x() > bar.right + 1)
                continue;
            std::string text = bar.spanCount > 1 ? countText(bar.spanCount, "span")
                                                 : nameOfSpan(*m_rows[i].lane->trace, *bar.first);
            if (bar.spanCount == 1 && bar.first->calls > 1)
                text += " (" + countText(bar.first->calls, "call") + ")";
            return qt(text + ": " + durationText(bar.seconds.total())
                      + (bar.bytes > 0 ? ", " + bytesText(bar.bytes) : ""));
        }
    }
    return {};
}

bool Timeline::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return TracePlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = describe(help->pos());
    QToolTip::showText(help->globalPos(),
                       text.isEmpty()
                           ? tr("The wheel zooms, a drag pans, and a double click resets")
                           : plainToolTip(text),
                       this);
    return true;
}

} // namespace slicewise
