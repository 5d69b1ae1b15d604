#include "ui/canvas/annotations.h"

#include "ui/widgets/round_number.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {
namespace {

const QColor shade(0, 0, 0, 150);

struct Unit {
    const char* name;
    double metres;
};

constexpr std::array metricUnits{Unit{"m", 1}, Unit{"mm", 1e-3}, Unit{"µm", 1e-6}, Unit{"nm", 1e-9},
                                 Unit{"Å", 1e-10}};

} // namespace

QString valueText(double value, PixelType type, int digits)
{
    if (std::isnan(value))
        return "NaN";
    if (isInteger(type) || (value == std::round(value) && std::abs(value) < 1e6))
        return QString::number(value, 'f', 0);
    return QString::number(
        value, 'g',
        std::abs(value) < 1e6 ? std::max(digits, qCeil(std::log10(std::abs(value) + 1))) : digits);
}

QString lengthText(double length, const std::string& unit)
{
    return (valueText(length, PixelType::Float64, 4) + " " + qt(unit)).trimmed();
}

ScaleBar scaleBarFor(double unitsPerPixel, const std::string& unit, double room)
{
    const double length = roundNumberAbove(unitsPerPixel * room / 8);
    const auto* given = std::ranges::find(metricUnits, unit, &Unit::name);
    if (given == metricUnits.end() || (length >= 1 && length < 1000))
        return {length / unitsPerPixel, lengthText(length, unit)};
    const double metres = length * given->metres;
    const auto* fitting =
        std::find_if(metricUnits.begin(), metricUnits.end() - 1,
                     [&](const Unit& other) { return metres >= 0.999 * other.metres; });
    return {length / unitsPerPixel, lengthText(metres / fitting->metres, fitting->name)};
}

void drawScaleBar(QPainter& painter, const ScaleBar& bar, QPointF bottomLeft)
{
    constexpr int margin = 6;
    const QFontMetrics font = painter.fontMetrics();
    const QSizeF size(std::max<double>(bar.width, font.horizontalAdvance(bar.text)) + 2 * margin,
                      font.height() + 2 * margin + 2);
    const QRectF box(bottomLeft + QPointF(margin, -margin - size.height()), size);
    painter.fillRect(box, shade);
    painter.fillRect(
        QRectF(box.center().x() - bar.width / 2, box.bottom() - margin - 3, bar.width, 3),
        Qt::white);
    painter.setPen(Qt::white);
    painter.drawText(box.adjusted(0, 2, 0, 0), Qt::AlignHCenter, bar.text);
}

void drawTag(QPainter& painter, const QString& text, const QRectF& box, Qt::Alignment corner,
             const QColor& colour)
{
    const QRectF place = painter.boundingRect(box.adjusted(10, 8, -10, -8), corner, text);
    painter.fillRect(place.adjusted(-4, -2, 4, 2), shade);
    painter.setPen(colour);
    painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, text);
}

void drawChannelNames(QPainter& painter, const std::vector<ChannelName>& names, QRectF box,
                      Qt::Alignment side)
{
    for (const auto& [name, tint] : names) {
        if (qt(name).simplified().isEmpty())
            continue;
        // Pure blue could not be read on black.
        drawTag(painter, qt(name).simplified(), box, Qt::AlignTop | side, tint.lighter(135));
        box.setTop(box.top() + painter.fontMetrics().height() + 4);
    }
}

} // namespace slicewise
