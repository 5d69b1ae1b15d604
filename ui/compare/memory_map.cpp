#include "ui/compare/memory_map.h"

#include "app/report/figures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace slicewise {
namespace {

QString bandText(const MapBand& band)
{
    const bool isPitched = band.layout == Layout::Pitched;
    const QString title = band.kind == Arrays::InOneSlab
                              ? (isPitched ? tr("Padded slab") : tr("Packed slab"))
                              : (isPitched ? tr("Pitched arrays") : tr("Packed arrays"));
    return tr("%1, %2\n%3 wasted (%4%)")
        .arg(title, qt(bytesText(band.totals.bytes)), qt(bytesText(band.totals.paddingBytes)))
        .arg(band.totals.paddingPercent(), 0, 'f', 1);
}

QString arrayText(const GridArray& array)
{
    return tr("Grid %1, %2\n%3 of %4 bytes, with a pitch of %5\n%6, of which %7 is padding")
        .arg(array.grid + 1)
        .arg(array.stage == 0 ? tr("input") : tr("step %1").arg(array.stage),
             qt(countText(array.rows, "row")), qt(countText(array.rowBytes)),
             qt(countText(array.pitch)), qt(bytesText(array.bytes())),
             qt(bytesText(array.paddingBytes())));
}

} // namespace

MemoryMap::MemoryMap(const Racer& racer)
    : RacePlot(racer, "memoryMap", tr("Map of the grids' arrays"))
{
}

std::vector<MapBand> MemoryMap::bands() const
{
    constexpr int labelDigits = 26;
    return layOutMemoryMap(
        comparison().everyStrategy(),
        QRectF(rect()).adjusted(labelDigits * fontMetrics().horizontalAdvance('0'),
                                fontMetrics().height() + 6, -4, 0));
}

void MemoryMap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const std::vector<MapBand> all = bands();
    if (all.empty())
        return drawAbsence(painter, tr("This recording has no lanes of grids."));
    const QColor input = phaseColour(Phase::Upload);
    const QColor made = phaseColour(Phase::Compute);
    const QColor wasted = phaseColour(Phase::Allocate);
    drawLegend(painter,
               {{input, tr("input")}, {made, tr("made by a step")}, {wasted, tr("padding")}});
    painter.setRenderHint(QPainter::Antialiasing); // So that a sliver keeps its area.
    for (const MapBand& band : all) {
        painter.setPen(quietTextColour());
        painter.drawText(
            QRectF(0, band.place.top() - 4, band.place.left() - 8, band.place.height() + 8),
            Qt::AlignLeft | Qt::AlignVCenter, bandText(band));
        for (const auto& [array, pixels, padding] : band.arrays) {
            painter.fillRect(pixels, array.stage == 0 ? input : made);
            painter.fillRect(padding, wasted);
        }
    }
}

bool MemoryMap::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return RacePlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    for (const MapBand& band : bands()) {
        for (const auto& [array, pixels, padding] : band.arrays) {
            if (band.place.contains(help->pos()) && pixels.left() <= help->x()
                && help->x() < padding.right())
                text = arrayText(array);
        }
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

} // namespace slicewise
