#include "ui/explore/figure_writer.h"

#include "app/report/qt_text.h"
#include "app/saved/picture_sequence.h"
#include "ui/canvas/annotations.h"
#include "ui/explore/patient_sides.h"
#include "ui/explore/region_outline.h"
#include "ui/widgets/controls.h"

#include <QPainter>

namespace slicewise {
namespace {

QRectF inPixels(const Region& extent, const Shape& shape)
{
    return {extent.left * shape.width, extent.top * shape.height, extent.width * shape.width,
            extent.height * shape.height};
}

class FigureWriter final : public PlaneWriter {
public:
    FigureWriter(Figure figure, const Region& extent, const ExportPlan& job)
        : m_figure(std::move(figure)),
          m_result(job.output.stack),
          m_share(job.share.value()),
          m_levels(job.recipe.levels()),
          m_covered(inPixels(extent, stack().shape)),
          m_colours(m_figure.result, m_result.shape.samples),
          m_output(job.output.path, m_share.axes().z * m_share.axes().t,
                   m_figure.movieAxis ? std::optional(m_figure.framesPerSecond) : std::nullopt)
    {
        if (m_figure.underlay)
            m_sourceColours.emplace(*m_figure.underlay, stack().shape.samples);
    }

    void write(const Batch& planes) override
    {
        for (int i = 0; i < planes.count; ++i, ++m_taken) {
            if (m_taken % m_levels == std::min(m_figure.level, m_levels - 1))
                take(planes[i], m_share.axes().positionOf(m_taken / m_levels));
        }
    }

    void complete(const std::stop_token& stop) override { m_output.complete(stop); }
    void commit() override { m_output.commit(); }

private:
    const StackInfo& stack() const { return m_figure.source->info(); }

    void take(const Plane& plane, Position inShare)
    {
        if (inShare.c == 0)
            m_picture = FigureColours::blankFor(plane.shape);
        m_colours.add(m_picture, plane, inShare.c);
        if (inShare.c + 1 < m_share.axes().c)
            return;
        const Position at{0, m_share.slices.begin + inShare.z, m_share.frames.begin + inShare.t};
        if (m_sourceColours)
            layOver(m_picture, sourceUnder(at));
        m_picture.convertTo(QImage::Format_RGB32);
        m_output.add(finished(at));
    }

    // From the source's pixels to those of the result, if that has this size.
    QTransform fromSource(QSizeF size) const
    {
        return QTransform::fromTranslate(-m_covered.left(), -m_covered.top())
               * QTransform::fromScale(size.width() / m_covered.width(),
                                       size.height() / m_covered.height());
    }

    // Under a projection lies the slice that was in view.
    QImage sourceUnder(const Position& at) const
    {
        const Axes& axes = stack().axes;
        const double depth =
            m_result.axes.z > 1 ? (at.z + 0.5) / m_result.axes.z : m_figure.depthShare;
        Position place{0, std::min(static_cast<int>(depth * axes.z), axes.z - 1),
                       m_result.axes.t > 1 ? at.t : m_figure.frame};
        const Shape whole = m_figure.source->shape(axes.planeAt(place));
        const QRect seen = m_covered.toAlignedRect() & QRect(0, 0, whole.width, whole.height);
        QImage under(m_picture.size(), QImage::Format_RGB32);
        under.fill(Qt::black);
        if (seen.isEmpty())
            return under;
        const PixelBox box{seen.x(), seen.y(), seen.width(), seen.height()};
        const HostStack plane(shapeOf(box, whole), 1);
        QImage source = FigureColours::blankFor(plane.shape());
        for (; place.c < axes.c; ++place.c) {
            if (!m_figure.underlay->shows(place.c))
                continue;
            m_figure.source->readBox(axes.planeAt(place), box, plane[0]);
            m_sourceColours->add(source, plane[0], place.c);
        }
        QPainter painter(&under);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, under.width() < seen.width());
        painter.drawImage(fromSource(under.size()).mapRect(QRectF(seen)),
                          source.convertToFormat(QImage::Format_RGB32));
        painter.end();
        return under;
    }

    // Pixels that are not square are stretched along their longer side.
    QImage finished(const Position& at) const
    {
        const double height = pixelHeightOf(m_result);
        const Posture posture = postureOf(stack());
        QImage picture = m_picture
                             .scaled(qRound(m_picture.width() * std::max(1.0, 1 / height)),
                                     qRound(m_picture.height() * std::max(1.0, height)))
                             .transformed(posture.toScreen({}));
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
        const Calibration& voxel = m_result.calibration;
        if (const std::string unit = lengthUnitOf(stack());
            m_figure.labels.hasScaleBar && voxel.x > 0 && !unit.empty()) {
            const double unitsPerPixel =
                voxel.x * m_result.shape.width / stored.width() * enlargement;
            drawScaleBar(painter, scaleBarFor(unitsPerPixel, unit, box.width()), box.bottomLeft());
        }
        if (const QString stamp = stampAt(at); m_figure.labels.hasStamp && !stamp.isEmpty())
            drawTag(painter, stamp, box, Qt::AlignTop | Qt::AlignRight);
        if (m_figure.labels.hasChannelNames)
            drawChannelNames(painter, box);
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

    void drawChannelNames(QPainter& painter, QRectF box) const
    {
        const FigureLayer& layer = m_figure.underlay ? *m_figure.underlay : m_figure.result;
        for (int i = 0; i < layer.channels; ++i) {
            const QString name =
                qt(stack().metadata.channel(layer.firstChannel + i).name).simplified();
            if (name.isEmpty() || layer.style.isHidden[i])
                continue;
            // Pure blue could not be read on black.
            const QColor tint =
                layer.style.tints.empty() ? QColor(Qt::white) : layer.style.tints[i].lighter(135);
            drawTag(painter, name, box, Qt::AlignTop | Qt::AlignLeft, tint);
            box.setTop(box.top() + painter.fontMetrics().height() + 4);
        }
    }

    Figure m_figure;
    StackInfo m_result;
    Share m_share;
    int m_levels;
    QRectF m_covered; // In the source's pixels.
    FigureColours m_colours;
    std::optional<FigureColours> m_sourceColours;
    PictureSequence m_output;
    QImage m_picture;
    int m_taken = 0;
};

} // namespace

std::unique_ptr<PlaneWriter> openFigureWriter(const Figure& figure, const Region& extent,
                                              ExportPlan& job)
{
    const Axes& axes = job.output.stack.axes;
    const auto spanOf = [&](StackAxis axis, int place, int length) {
        place = std::min(place, length - 1);
        return figure.movieAxis == axis ? SliceSpan{0, length} : SliceSpan{place, place + 1};
    };
    job.share = {axes,
                 spanOf(StackAxis::Slice, static_cast<int>(figure.depthShare * axes.z), axes.z),
                 spanOf(StackAxis::Frame, figure.frame, axes.t)};
    return std::make_unique<FigureWriter>(figure, extent, job);
}

} // namespace slicewise
