#include "ui/explore/region_plot.h"

#include "app/report/qt_text.h"
#include "ui/canvas/annotations.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace slicewise {
namespace {

// Pure blue is lost on a dark ground, and yellow on a light one.
QColor legible(const QColor& tint)
{
    return currentTheme() == Theme::Dark ? paler(tint, 0.3F) : tint.darker(140);
}

} // namespace

RegionPlot::RegionPlot(Explorer& explorer, const RegionMeasurer& measurer)
    : Plot("regionPlot", tr("The region through the stack")),
      m_explorer(explorer),
      m_measurer(measurer)
{
    setMinimumHeight(70);
    setMaximumHeight(280);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
}

void RegionPlot::setFigure(double RegionFigures::*figure)
{
    m_figure = figure;
    update();
}

QRectF RegionPlot::plotArea() const
{
    QRectF plot = area(7);
    plot.setTop(fontMetrics().height() / 2.0);
    return plot;
}

std::map<int, QPolygonF> RegionPlot::curves() const
{
    std::map<int, QPolygonF> curves;
    const int samples = m_measurer.stack().shape.samples;
    for (const auto& [place, figures] : m_measurer.figures()) {
        for (int channel = 0; const RegionFigures& own : figures[m_explorer.regions().chosen()]) {
            if (std::isfinite(own.*m_figure)
                && !m_explorer.view().hiddenChannels.contains(channel / samples))
                curves[channel] << QPointF(place, own.*m_figure);
            ++channel;
        }
    }
    return curves;
}

void RegionPlot::paintEvent(QPaintEvent* /*event*/)
{
    if (m_explorer.regions().chosen() < 0 || m_measurer.length() == 1
        || !m_measurer.problem().isEmpty())
        return;
    QPainter painter(this);
    const std::map<int, QPolygonF> all = curves();
    Tally values;
    for (const auto& [channel, curve] : all) {
        for (const QPointF point : curve)
            values.add(point.y());
    }
    if (values.count == 0)
        return drawNotice(painter, m_measurer.isDone() ? tr("No values") : tr("Measuring"));
    const QRectF plot = plotArea();
    const StackInfo& stack = m_measurer.stack();
    const int last = std::max(m_measurer.length() - 1, 1);
    const auto onPlot = [&](QPointF point) {
        const double level =
            values.high > values.low ? (point.y() - values.low) / (values.high - values.low) : 0.5;
        return QPointF(plot.left() + plot.width() * point.x() / last,
                       plot.bottom() - level * plot.height());
    };
    for (const double value : {values.low, values.high})
        drawLevel(painter, plot, onPlot({0, value}).y(), valueText(value, PixelType::Float64, 4));
    for (const int place : {0, last}) {
        const std::string time =
            m_measurer.axis() == StackAxis::Frame ? timeOfFrameText(stack, place) : "";
        drawMark(painter, plot, onPlot({double(place), 0}).x(),
                 time.empty() ? QString::number(place + 1) : qt(time));
    }
    const double shown = onPlot({double(m_measurer.shownPlace()), 0}).x();
    painter.drawLine(QLineF(shown, plot.top(), shown, plot.bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    const std::array<QColor, 4> ofSamples{Qt::red, Qt::darkGreen, accentColour(),
                                          quietTextColour()};
    for (auto [channel, curve] : all) {
        const QColor tint = stack.shape.samples > 1 ? ofSamples[channel % stack.shape.samples % 4]
                            : stack.axes.c > 1      ? legible(m_explorer.tintOf(channel))
                                                    : accentColour();
        std::ranges::transform(curve, curve.begin(), onPlot);
        painter.setPen(QPen(tint, 1.5));
        painter.drawPolyline(curve);
    }
}

void RegionPlot::mouseMoveEvent(QMouseEvent* event)
{
    const double share = (event->position().x() - plotArea().left()) / plotArea().width();
    m_explorer.moveTo(m_measurer.axis(),
                      qRound(share * (m_explorer.lengthOf(m_measurer.axis()) - 1)));
}

} // namespace slicewise
