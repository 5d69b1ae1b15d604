#include "ui/plots/plot.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

Plot::Plot(const char* name, const QString& title)
{
    setObjectName(name);
    setAccessibleName(title);
    setMinimumHeight(120);
}

QRectF Plot::area(int marginDigits) const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(marginDigits * fontMetrics().horizontalAdvance('0'), 1.9 * line,
                                   -4, -line - 4);
}

void Plot::drawLegend(QPainter& painter, const std::vector<Key>& keys) const
{
    constexpr int swatch = 10;
    constexpr int gaps = 20;
    const int line = fontMetrics().height();
    int needed = 0;
    for (const Key& key : keys)
        needed += swatch + gaps + fontMetrics().horizontalAdvance(key.text);
    int x = 0;
    painter.setPen(quietTextColour());
    for (const Key& key : keys) {
        const int room =
            needed <= width() ? width() : width() / static_cast<int>(keys.size()) - swatch - gaps;
        const QString text = fontMetrics().elidedText(key.text, Qt::ElideMiddle, room);
        painter.fillRect(x, 2 + (line - swatch) / 2, swatch, swatch, key.colour);
        painter.drawText(x + swatch + 5, 2 + fontMetrics().ascent(), text);
        x += swatch + gaps + fontMetrics().horizontalAdvance(text);
    }
}

void Plot::drawPhaseLegend(QPainter& painter, const QString& nameOfOther) const
{
    std::vector<Key> keys;
    keys.reserve(phaseNames.entries.size());
    for (const auto& phase : phaseNames.entries)
        keys.push_back({phaseColour(phase.value),
                        phase.value == Phase::Other ? nameOfOther : qt(std::string(phase.name))});
    drawLegend(painter, keys);
}

void Plot::drawLevel(QPainter& painter, const QRectF& area, double y, const QString& label) const
{
    const int line = fontMetrics().height();
    painter.setPen(trackColour());
    painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
    painter.setPen(quietTextColour());
    painter.drawText(QRectF(0, y - line / 2.0, area.left() - 6, line), Qt::AlignRight, label);
}

void Plot::drawMark(QPainter& painter, const QRectF& area, double x, const QString& label) const
{
    const int length = fontMetrics().horizontalAdvance(label);
    painter.setPen(trackColour());
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom() + 3));
    painter.setPen(quietTextColour());
    painter.drawText(QPointF(std::min<double>(x - length / 2.0, width() - length),
                             height() - fontMetrics().descent()),
                     label);
}

void Plot::drawNotice(QPainter& painter, const QString& text) const
{
    painter.setPen(quietTextColour());
    painter.drawText(rect(), Qt::AlignCenter, text);
}

} // namespace slicewise
