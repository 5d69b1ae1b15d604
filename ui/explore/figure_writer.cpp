#include "ui/explore/figure_writer.h"

#include "app/explore/layer.h"
#include "app/report/qt_text.h"
#include "app/saved/picture_sequence.h"
#include "ui/canvas/annotations.h"
#include "ui/explore/figure_underlay.h"
#include "ui/explore/layer_writer.h"
#include "ui/explore/patient_sides.h"
#include "ui/explore/region_outline.h"
#include "ui/widgets/controls.h"

#include <QPainter>

namespace slicewise {
namespace {

// The part of the source that the result covers, in pixels.
QRectF coveredBy(const Recipe& recipe, const OpenStack& stack)
{
    const Shape& shape = stack.source->info().shape;
    const Region extent = extentOf(stack.fitted(recipe), shape);
    return {extent.left * shape.width, extent.top * shape.height, extent.width * shape.width,
            extent.height * shape.height};
}

class FigureWriter final : public LayerWriter {
public:
    FigureWriter(const Figure& figure, const QRectF& covered,
                 std::shared_ptr<const Underlay> underlay, ExportPlan& job)
        : LayerWriter(figure, figure.result, job),
          m_figure(figure),
          m_result(job.output.stack),
          m_covered(covered),
          m_underlay(std::move(underlay)),
          m_output(job.output.path, job.share.value().axes().z * job.share.value().axes().t,
                   m_figure.movieAxis ? std::optional(m_figure.framesPerSecond) : std::nullopt)
    {
    }

    void complete(const std::stop_token& stop) override { m_output.complete(stop); }
    void commit() override { m_output.commit(); }

private:
    const StackInfo& stack() const { return m_figure.source->info(); }

    void take(QImage picture, const Position& at) override
    {
        if (m_underlay)
            layOver(picture, pictureUnder(at, picture.size()));
        picture.convertTo(QImage::Format_RGB32);
        m_output.add(finished(picture, at));
    }

    // From the source's pixels to those of the result, if that has this size.
    QTransform fromSource(QSizeF size) const
    {
        return QTransform::fromTranslate(-m_covered.left(), -m_covered.top())
               * QTransform::fromScale(size.width() / m_covered.width(),
                                       size.height() / m_covered.height());
    }

    // Under a projection lies the slice that was in view.
    QImage pictureUnder(const Position& at, QSize size) const
    {
        const auto [image, covered] = m_underlay->pictureAt(
            m_result.axes.z > 1 ? (at.z + 0.5) / m_result.axes.z : m_figure.depthShare,
            m_result.axes.t > 1 ? at.t : m_figure.frame, m_covered);
        const QRectF target = fromSource(size).mapRect(covered);
        QImage under(size, QImage::Format_RGB32);
        under.fill(Qt::black);
        QPainter painter(&under);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, target.width() < image.width());
        painter.drawImage(target, image);
        painter.end();
        return under;
    }

    bool hasScaleBar() const
    {
        return m_figure.labels.hasScaleBar && m_result.calibration.x > 0
               && !lengthUnitOf(stack()).empty();
    }

    // Labels would bury a very small picture.
    int repeatsFor(QSize size, const Position& at) const
    {
        constexpr int smallestLabelled = 200;
        const FigureLabels& labels = m_figure.labels;
        const bool hasLabels =
            hasScaleBar() || (labels.hasStamp && !stampAt(at).isEmpty())
            || (labels.hasChannelNames && !stack().metadata.channel(0).name.empty());
        const int side = std::max(size.width(), size.height());
        return hasLabels && side < smallestLabelled ? divideUp(2 * smallestLabelled, side) : 1;
    }

    // Pixels that are not square are stretched along their longer side.
    QImage finished(const QImage& bare, const Position& at) const
    {
        const double height = pixelHeightOf(m_result);
        const Posture posture = postureOf(stack());
        const QSize size(qRound(bare.width() * std::max(1.0, 1 / height)),
                         qRound(bare.height() * std::max(1.0, height)));
        QImage picture = bare.scaled(size * repeatsFor(size, at)).transformed(posture.toScreen({}));
        const QSizeF stored = posture.turned(picture.size());
        const double enlargement =
            std::max(1.0, std::min(picture.width(), picture.height()) / 400.0);
        QPainter painter(&picture);
        QFont font;
        font.setPixelSize(12);
        painter.setFont(font);
        painter.scale(enlargement, enlargement);
        const QRectF box({}, QSizeF(picture.size()) / enlargement);
        if (m_figure.labels.hasRegions) {
            const QTransform toBox =
                fromSource(posture.turned(box.size())) * posture.toScreen(box.size());
            for (const DrawnRegion& region : m_figure.regions)
                drawRegion(painter, region, toBox, box);
        }
        if (hasScaleBar()) {
            const double unitsPerPixel =
                m_result.calibration.x * m_result.shape.width / stored.width() * enlargement;
            drawScaleBar(painter, scaleBarFor(unitsPerPixel, lengthUnitOf(stack()), box.width()),
                         box.bottomLeft());
        }
        if (const QString stamp = stampAt(at); m_figure.labels.hasStamp && !stamp.isEmpty())
            drawTag(painter, stamp, box, Qt::AlignTop | Qt::AlignRight);
        if (m_figure.labels.hasChannelNames)
            drawChannelNames(painter, channelNames(), box, Qt::AlignLeft);
        if (const std::string& sides = m_figure.patientSides; !sides.empty())
            drawPatientSides(painter, box, posture, sides[0], sides[1]);
        painter.end();
        return picture;
    }

    QString stampAt(const Position& at) const
    {
        QStringList parts;
        if (m_result.axes.t > 1) {
            const std::string time = timeOfFrameText(m_result, at.t);
            parts << (time.empty() ? tr("Frame %1").arg(at.t + 1) : qt(time));
        }
        if (const Calibration& voxel = m_result.calibration; m_figure.movieAxis == StackAxis::Slice)
            parts << (voxel.z > 0 ? "z = " + lengthText(at.z * voxel.z, lengthUnitOf(stack()))
                                  : tr("Slice %1").arg(at.z + 1));
        return parts.join(", ");
    }

    std::vector<ChannelName> channelNames() const
    {
        const FigureLayer& layer = m_figure.underlay ? *m_figure.underlay : m_figure.result;
        std::vector<ChannelName> names;
        for (int i = 0; i < layer.channels; ++i) {
            if (!layer.style.isHidden[i]) {
                names.push_back({stack().metadata.channel(layer.firstChannel + i).name,
                                 layer.style.tints.empty() ? Qt::white : layer.style.tints[i]});
            }
        }
        return names;
    }

    Figure m_figure;
    StackInfo m_result;
    QRectF m_covered; // In the source's pixels.
    std::shared_ptr<const Underlay> m_underlay;
    PictureSequence m_output;
};

} // namespace

// All that can fail is left to the export, which reports it.
std::vector<Drawing> drawingsOf(const Figure& figure, const std::shared_ptr<const OpenStack>& stack,
                                const Recipe& recipe, const std::optional<Recipe>& pinned)
{
    std::vector<Drawing> drawings;
    std::shared_ptr<const Underlay> underlay;
    if (figure.underlay && pinned) {
        const auto pictures = std::make_shared<PinnedUnderlay>();
        drawings.push_back({*pinned, [=](ExportPlan& job) {
                                return pictures->openWriter(figure, coveredBy(*pinned, *stack),
                                                            job);
                            }});
        underlay = pictures;
    } else if (figure.underlay) {
        underlay = std::make_shared<SourceUnderlay>(figure.source, *figure.underlay);
    }
    drawings.push_back({recipe, [=](ExportPlan& job) {
                            return std::make_unique<FigureWriter>(figure, coveredBy(recipe, *stack),
                                                                  underlay, job);
                        }});
    return drawings;
}

} // namespace slicewise
