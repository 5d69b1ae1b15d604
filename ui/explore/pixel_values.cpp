#include "ui/explore/pixel_values.h"

#include "ui/canvas/annotations.h"

#include <QPainter>

namespace slicewise {

QSizeF leastPixelForValues(const QFontMetrics& font, const Shape& shape)
{
    const char* widest = sizeOf(shape.type) == 1   ? "-000"
                         : sizeOf(shape.type) == 2 ? "-00000"
                                                   : "-0.00000";
    return QSizeF(font.horizontalAdvance(widest) + 2, font.height() * shape.samples + 2);
}

void drawValues(QPainter& painter, const Patch& patch, const Frame& frame,
                const PictureStyle& style, const QRectF& place, const QTransform& toWidget)
{
    constexpr int digitsInPixels = 4;
    const Shape& shape = frame.shape;
    const PixelBox& box = patch.box;
    if (patch.values.size() != std::size_t(box.width) * box.height * shape.samples)
        return;
    const QSizeF pixel(place.width() / shape.width, place.height() / shape.height);
    const double* value = patch.values.data();
    for (int y = box.top; y < box.top + box.height; ++y) {
        for (int x = box.left; x < box.left + box.width; ++x, value += shape.samples) {
            QStringList lines;
            int brightness = 0;
            for (int i = 0; i < shape.samples; ++i) {
                lines << valueText(value[i], shape.type, digitsInPixels);
                const int grey =
                    qGray(style.colourOf(value[i], frame.caption.isComposite ? i : 0).rgb());
                brightness += frame.caption.isComposite ? grey : grey / shape.samples;
            }
            painter.setPen(brightness > 128 ? Qt::black : Qt::white);
            painter.drawText(
                toWidget.mapRect(QRectF(
                    place.topLeft() + QPointF(x * pixel.width(), y * pixel.height()), pixel)),
                Qt::AlignCenter | Qt::TextDontClip, lines.join('\n'));
        }
    }
}

} // namespace slicewise
