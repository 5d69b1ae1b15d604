#include "ui/widgets/histogram_slider.h"

#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace slicewise {
namespace {

constexpr int barHeight = 10;
constexpr int margin = 5;

bool isArrow(const QEvent* event)
{
    const int key = static_cast<const QKeyEvent*>(event)->key();
    return key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Up || key == Qt::Key_Down;
}

Range<double> axisFor(const Levels& levels, const std::vector<double>& handles)
{
    // A few stray values would squeeze all the others into a corner.
    const double room = (levels.limits.high - levels.limits.low) / 4;
    Range<double> axis{std::max(levels.tally.low, levels.limits.low - room),
                       std::min(levels.tally.high, levels.limits.high + room)};
    for (const double value : handles)
        axis = {std::min(axis.low, value), std::max(axis.high, value)};
    if (axis.low < axis.high)
        return axis;
    return std::isfinite(axis.low) ? Range<double>{axis.low - 1, axis.low + 1}
                                   : Range<double>{0, 1};
}

} // namespace

HistogramSlider::HistogramSlider(const char* name, const QString& title, const QString& help)
{
    setObjectName(name);
    setAccessibleName(title);
    setToolTip(help);
    setFixedHeight(fontMetrics().height() * 4);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SplitHCursor);
}

void HistogramSlider::setContents(const Levels& levels, std::vector<double> handles,
                                  Colouring colouring)
{
    m_levels = levels;
    m_handles = std::move(handles);
    m_colouring = std::move(colouring);
    if (!m_isDragging) { // The axis must not move under the pointer.
        const Range<double> axis = axisFor(levels, m_handles);
        m_axis = m_onlyGrows ? Range<double>{std::min(axis.low, m_axis.low),
                                             std::max(axis.high, m_axis.high)}
                             : axis;
    }
    update();
}

QRectF HistogramSlider::plotArea() const
{
    return QRectF(rect()).adjusted(margin, 2, -margin, -barHeight - 5);
}

double HistogramSlider::xOf(double value) const
{
    return plotArea().left()
           + (value - m_axis.low) / (m_axis.high - m_axis.low) * plotArea().width();
}

double HistogramSlider::valueAt(double x) const
{
    return std::lerp(m_axis.low, m_axis.high, (x - plotArea().left()) / plotArea().width());
}

// The mean count under each column, on a scale of logarithms, from 0 to 1.
std::vector<double> HistogramSlider::columnHeights() const
{
    std::vector<double> heights(std::max(0, static_cast<int>(plotArea().width())));
    double tallest = 0;
    for (int x = 0; !m_levels.counts.empty() && x < std::ssize(heights); ++x) {
        const int first = std::max(1, m_levels.bins.slotOf(valueAt(margin + x)));
        const int last =
            std::min(m_levels.bins.count, m_levels.bins.slotOf(valueAt(margin + x + 1)));
        for (int slot = first; slot <= last; ++slot)
            heights[x] += m_levels.counts[slot] / (last - first + 1);
        heights[x] = std::log1p(heights[x] * 16);
        tallest = std::max(tallest, heights[x]);
    }
    for (double& height : heights)
        height /= std::max(tallest, 1.0);
    return heights;
}

void HistogramSlider::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRect plot = plotArea().toRect();
    const std::vector<double> heights = columnHeights();
    if (!m_colouring || heights.empty())
        return;
    QImage bar(plot.width(), 1, QImage::Format_RGB32);
    QColor inside = quietTextColour();
    inside.setAlpha(190);
    for (int x = 0; x < plot.width(); ++x) {
        const double value = valueAt(margin + x + 0.5);
        const bool isInside =
            value >= m_handles.front() && (m_handles.size() == 1 || value <= m_handles.back());
        const int height = qRound(heights[x] * plot.height());
        painter.fillRect(plot.left() + x, plot.bottom() + 1 - height, 1, height,
                         isInside ? inside
                                  : QColor(inside.red(), inside.green(), inside.blue(), 90));
        bar.setPixelColor(x, 0, m_colouring(value));
    }
    const QRect barPlace(plot.left(), plot.bottom() + 3, plot.width(), barHeight);
    painter.drawImage(barPlace, bar);
    painter.setPen(trackColour());
    painter.drawRect(barPlace.adjusted(0, 0, -1, -1));

    painter.setRenderHint(QPainter::Antialiasing);
    for (int i = 0; i < std::ssize(m_handles); ++i) {
        const double x = std::clamp<double>(xOf(m_handles[i]), plot.left(), plot.right() + 1);
        const QColor colour =
            hasFocus() && i == m_handle ? palette().text().color() : accentColour();
        painter.setPen(QPen(colour, 1.5));
        painter.drawLine(QLineF(x, plot.top(), x, barPlace.top()));
        painter.setPen(QPen(palette().window().color(), 1));
        painter.setBrush(colour);
        painter.drawRoundedRect(QRectF(x - 4, barPlace.top() - 2, 8, barHeight + 4), 2, 2);
    }
}

// Rounds the value to as many digits as a pixel can tell apart.
void HistogramSlider::moveHandle(double value)
{
    const double pixel = (m_axis.high - m_axis.low) / plotArea().width();
    const double digit = std::pow(10, std::floor(std::log10(pixel)));
    value = std::round(std::clamp(value, m_axis.low, m_axis.high) / digit) * digit;
    if (m_handle > 0)
        value = std::max(value, m_handles[m_handle - 1] + pixel);
    if (m_handle + 1 < std::ssize(m_handles))
        value = std::min(value, m_handles[m_handle + 1] - pixel);
    emit moved(m_handle, QString::number(value, 'g', 12).toDouble());
}

void HistogramSlider::mousePressEvent(QMouseEvent* event)
{
    if (m_handles.empty())
        return;
    const auto distance = [&](double value) {
        return std::abs(xOf(value) - event->position().x());
    };
    m_handle =
        static_cast<int>(std::ranges::min_element(m_handles, {}, distance) - m_handles.begin());
    m_isDragging = true;
    mouseMoveEvent(event);
}

void HistogramSlider::mouseMoveEvent(QMouseEvent* event)
{
    if (m_isDragging)
        moveHandle(valueAt(event->position().x()));
}

void HistogramSlider::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    m_isDragging = false;
}

bool HistogramSlider::event(QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride || !isArrow(event))
        return QWidget::event(event);
    event->accept();
    return true;
}

void HistogramSlider::keyPressEvent(QKeyEvent* event)
{
    if (!isArrow(event) || m_handles.empty())
        return QWidget::keyPressEvent(event);
    const double nudge = (m_axis.high - m_axis.low) / 50;
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        m_handle = event->key() == Qt::Key_Up ? static_cast<int>(m_handles.size()) - 1 : 0;
    else
        moveHandle(m_handles[m_handle] + (event->key() == Qt::Key_Left ? -nudge : nudge));
    update();
}

} // namespace slicewise
