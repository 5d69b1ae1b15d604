#include "ui/canvas/viewport.h"

#include <algorithm>

namespace slicewise {
namespace {

double fittingScale(const Viewport::Sizes& sizes)
{
    return std::min(sizes.pane.width() / sizes.picture.width(),
                    sizes.pane.height() / sizes.picture.height());
}

QPointF fractionOf(QPointF distance, QSizeF size)
{
    return {distance.x() / size.width(), distance.y() / size.height()};
}

} // namespace

QRectF Viewport::placement(const Sizes& sizes) const
{
    const QSizeF size = sizes.picture * fittingScale(sizes) * m_zoom;
    // On a whole pixel, so that at 100% each pixel of the plane is one of the screen.
    return {QPointF(std::round(sizes.pane.width() / 2 - m_centre.x() * size.width()),
                    std::round(sizes.pane.height() / 2 - m_centre.y() * size.height())),
            size};
}

void Viewport::show(double zoom, QPointF centre)
{
    m_zoom = zoom;
    moveTo(centre);
}

void Viewport::showActualSize(const Sizes& sizes)
{
    m_zoom = 1 / fittingScale(sizes);
    emit changed();
}

void Viewport::zoomAbout(QPointF anchor, double factor, const Sizes& sizes)
{
    constexpr double largestPixel = 256;
    const double fitting = fittingScale(sizes);
    const QPointF offset = anchor - QRectF({}, sizes.pane).center();
    const QPointF fixed = m_centre + fractionOf(offset, placement(sizes).size());
    m_zoom = std::clamp(m_zoom * factor, std::min(0.25, 1 / fitting),
                        std::max(1.0, largestPixel / fitting));
    moveTo(fixed - fractionOf(offset, placement(sizes).size()));
}

void Viewport::pan(QPointF distance, const Sizes& sizes)
{
    moveTo(m_centre - fractionOf(distance, placement(sizes).size()));
}

// The middle of the pane stays on the picture, so that the picture cannot get lost.
void Viewport::moveTo(QPointF centre)
{
    m_centre = {std::clamp(centre.x(), 0.0, 1.0), std::clamp(centre.y(), 0.0, 1.0)};
    emit changed();
}

} // namespace slicewise
