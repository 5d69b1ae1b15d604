#include "ui/explore/figure_colours.h"

#include "gpu/core/error.h"

namespace slicewise {
namespace {

constexpr int tableSteps = 255 * 64;

QRgb sumOf(QRgb first, QRgb second)
{
    return qRgba(
        std::min(qRed(first) + qRed(second), 255), std::min(qGreen(first) + qGreen(second), 255),
        std::min(qBlue(first) + qBlue(second), 255), std::max(qAlpha(first), qAlpha(second)));
}

QRgb dimmed(QRgb colour, double share)
{
    return qRgb(qRound(qRed(colour) * share), qRound(qGreen(colour) * share),
                qRound(qBlue(colour) * share));
}

} // namespace

bool FigureLayer::shows(int channel) const
{
    const int index = channel - firstChannel;
    return index >= 0 && index < channels && !style.isHidden[index];
}

FigureColours::Table::Table(const PictureStyle& style, int channel) : limits(style.limits[channel])
{
    if (!(limits.low < limits.high))
        limits.high = limits.low + 1;
    for (int i = 0; i <= tableSteps; ++i) {
        const double share = double(i) / tableSteps;
        const double cover = style.isOverlay ? std::pow(share, style.gamma) : 1;
        const QRgb colour =
            style.colourOf(std::lerp(limits.low, limits.high, share), channel).rgb();
        const QRgb light =
            dimmed(colour, style.tints.empty() ? cover : 1); // A tint is dim already.
        colours.push_back(qRgba(qRed(light), qGreen(light), qBlue(light), qRound(255 * cover)));
    }
}

QRgb FigureColours::Table::operator()(double value) const
{
    const double level = (value - limits.low) / (limits.high - limits.low);
    return std::isnan(level) ? nanColour.rgb()
                             : colours[qRound(std::clamp(level, 0.0, 1.0) * tableSteps)];
}

FigureColours::FigureColours(const FigureLayer& layer, int samples) : m_layer(layer)
{
    PictureStyle style = layer.style;
    if (samples >= 3) {
        style.tints = {Qt::red, Qt::green, Qt::blue};
        style.limits[2] = style.limits[1] = style.limits[0];
    }
    for (int i = 0; i < std::max<int>(std::ssize(style.tints), 1); ++i)
        m_tables.emplace_back(style, i);
}

QImage FigureColours::blankFor(const Shape& plane)
{
    QImage picture(plane.width, plane.height, QImage::Format_ARGB32);
    if (picture.isNull())
        throw OutOfMemory("The picture is too large. Crop or resize it first.");
    picture.fill(0U);
    return picture;
}

void FigureColours::add(QImage& picture, const Plane& plane, int channel) const
{
    if (!m_layer.shows(channel))
        return;
    for (int sample = 0; sample < (plane.shape.samples >= 3 ? 3 : 1); ++sample) {
        const Table& colourOf = m_tables[channel - m_layer.firstChannel + sample];
        visitType(plane.shape.type, [&](auto zero) {
            for (int y = 0; y < picture.height(); ++y) {
                const auto* value = plane.row<decltype(zero)>(y) + sample;
                auto* pixel = reinterpret_cast<QRgb*>(picture.scanLine(y));
                for (int x = 0; x < picture.width(); ++x, ++pixel, value += plane.shape.samples)
                    *pixel = sumOf(*pixel, colourOf(static_cast<double>(*value)));
            }
        });
    }
}

void layOver(QImage& overlay, const QImage& below)
{
    for (int y = 0; y < overlay.height(); ++y) {
        auto* pixel = reinterpret_cast<QRgb*>(overlay.scanLine(y));
        const auto* under = reinterpret_cast<const QRgb*>(below.constScanLine(y));
        for (int x = 0; x < overlay.width(); ++x)
            pixel[x] = sumOf(pixel[x], dimmed(under[x], 1 - qAlpha(pixel[x]) / 255.0));
    }
}

} // namespace slicewise
