#include "ui/explore/profile_plot.h"

#include "ui/canvas/annotations.h"
#include "ui/canvas/colour_maps.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

ProfilePlot::ProfilePlot(Explorer& explorer, int side) : m_explorer(explorer), m_side(side)
{
    nameControl(this, side == leftSide ? "sourceProfile" : "resultProfile", tr("Line profile"),
                tr("The values along the line. Drag its ends, or draw another with Shift held."));
    setFixedHeight(fontMetrics().height() * 6);
    connect(&explorer, &Explorer::reported, this, qOverload<>(&QWidget::update));
}

QString ProfilePlot::lineLength() const
{
    const StackInfo& stack = m_explorer.stack();
    const auto [length, unit] = lengthOf(m_explorer.view().line, stack);
    return lengthText(length, unit);
}

void ProfilePlot::paintEvent(QPaintEvent* /*event*/)
{
    const LayerReport& layer = m_explorer.report().layers[m_side];
    Tally all;
    for (const double value : layer.profile)
        all.add(value);
    QPainter painter(this);
    const int line = fontMetrics().height();
    const QRectF plot = QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("-0.000000") + 6,
                                                line / 2.0, -5, -line - 2);
    painter.setPen(trackColour());
    painter.drawRect(plot);
    painter.setPen(quietTextColour());
    painter.drawText(QRectF(plot.left(), plot.bottom() + 2, plot.width(), line), Qt::AlignLeft,
                     "0");
    painter.drawText(QRectF(plot.left(), plot.bottom() + 2, plot.width(), line), Qt::AlignRight,
                     lineLength());
    if (all.count == 0)
        return;
    for (const auto& [y, value] :
         {std::pair(plot.top(), all.high), std::pair(plot.bottom(), all.low)})
        painter.drawText(QRectF(0, y - line / 2.0, plot.left() - 6, line), Qt::AlignRight,
                         valueText(value, layer.shape.type, 4));

    const int samples = layer.shape.samples;
    const auto points = static_cast<int>(layer.profile.size()) / samples;
    const bool isComposite = layer.levels && layer.levels->size() > 1;
    const std::array<QColor, 3> rgb{QColor(0xE0, 0x40, 0x40), QColor(0x30, 0xB0, 0x30),
                                    QColor(0x50, 0x70, 0xFF)};
    const StackInfo& stack = m_explorer.stack();
    const int firstChannel = shownPlanes(m_explorer.view(), stack)[0] % stack.axes.c;
    painter.setRenderHint(QPainter::Antialiasing);
    for (int sample = 0; sample < (isComposite ? samples : colourSamplesOf(layer.shape).count);
         ++sample) {
        painter.setPen(isComposite   ? QColor(m_explorer.tintOf(firstChannel + sample)).darker(120)
                       : samples < 3 ? accentColour()
                                     : rgb[sample]);
        const auto pointAt = [&](int i) {
            const double level =
                all.high > all.low
                    ? (layer.profile[i * samples + sample] - all.low) / (all.high - all.low)
                    : 0.5;
            return QPointF(plot.left() + plot.width() * i / (points - 1),
                           plot.bottom() - level * plot.height());
        };
        QList<QLineF> pieces;
        for (int i = 1; i < points; ++i) {
            if (const QLineF piece(pointAt(i - 1), pointAt(i)); std::isfinite(piece.dy()))
                pieces << piece;
        }
        painter.drawLines(pieces);
    }
}

} // namespace slicewise
