#include "ui/explore/figure_writer.h"

#include "app/report/qt_text.h"
#include "app/saved/picture_sequence.h"
#include "ui/canvas/annotations.h"
#include "ui/explore/patient_sides.h"
#include "ui/widgets/controls.h"

#include <QPainter>

namespace slicewise {
namespace {

// One channel's colours, as the shader has them, in a table that is finer than they are.
class ColourTable {
public:
    ColourTable(const PictureStyle& style, int channel) : m_limits(style.limits[channel])
    {
        if (!(m_limits.low < m_limits.high))
            m_limits.high = m_limits.low + 1;
        for (int i = 0; i <= steps; ++i)
            m_colours[i] =
                style.colourOf(std::lerp(m_limits.low, m_limits.high, double(i) / steps), channel)
                    .rgb();
    }

    QRgb operator()(double value) const
    {
        const double level = (value - m_limits.low) / (m_limits.high - m_limits.low);
        return std::isnan(level) ? nanColour.rgb()
                                 : m_colours[qRound(std::clamp(level, 0.0, 1.0) * steps)];
    }

private:
    static constexpr int steps = 255 * 64;

    Range<double> m_limits;
    std::array<QRgb, steps + 1> m_colours{};
};

void addColours(QImage& picture, const Plane& plane, int sample, const ColourTable& colourOf)
{
    visitType(plane.shape.type, [&](auto zero) {
        for (int y = 0; y < picture.height(); ++y) {
            const auto* value = plane.row<decltype(zero)>(y) + sample;
            auto* pixel = reinterpret_cast<QRgb*>(picture.scanLine(y));
            for (int x = 0; x < picture.width(); ++x, ++pixel, value += plane.shape.samples) {
                const QRgb added = colourOf(static_cast<double>(*value));
                *pixel = qRgb(std::min(qRed(*pixel) + qRed(added), 255),
                              std::min(qGreen(*pixel) + qGreen(added), 255),
                              std::min(qBlue(*pixel) + qBlue(added), 255));
            }
        }
    });
}

class FigureWriter final : public PlaneWriter {
public:
    FigureWriter(Figure figure, const ExportPlan& job)
        : m_figure(std::move(figure)),
          m_result(job.output.stack),
          m_share(job.share.value()),
          m_levels(job.recipe.levels()),
          m_output(job.output.path, m_share.axes().z * m_share.axes().t,
                   m_figure.movieAxis ? std::optional(m_figure.framesPerSecond) : std::nullopt)
    {
        PictureStyle& style = m_figure.style;
        if (m_result.shape.samples >= 3) {
            style.tints = {Qt::red, Qt::green, Qt::blue};
            style.limits[2] = style.limits[1] = style.limits[0];
        }
        for (int i = 0; i < std::max<int>(std::ssize(style.tints), 1); ++i)
            m_tables.emplace_back(style, i);
    }

    void write(const Batch& planes) override
    {
        for (int i = 0; i < planes.count; ++i, ++m_taken) {
            if (m_taken % m_levels == std::min(m_figure.level, m_levels - 1))
                take(planes[i], m_share.axes().positionOf(m_taken / m_levels));
        }
    }

    void commit() override { m_output.commit(); }

private:
    int shownChannels() const
    {
        return m_figure.caption.isComposite ? static_cast<int>(m_tables.size()) : 1;
    }

    void take(const Plane& plane, Position at)
    {
        if (at.c == 0) {
            m_picture = QImage(plane.shape.width, plane.shape.height, QImage::Format_RGB32);
            if (m_picture.isNull())
                throw OutOfMemory("The picture is too large. Crop or resize it first.");
            m_picture.fill(Qt::black);
        }
        if (const int shown = at.c - m_figure.caption.channel;
            shown >= 0 && shown < shownChannels() && !m_figure.style.isHidden[shown]) {
            for (int sample = 0; sample < (plane.shape.samples >= 3 ? 3 : 1); ++sample)
                addColours(m_picture, plane, sample, m_tables[shown + sample]);
        }
        if (at.c + 1 == m_share.axes().c)
            m_output.add(finished({0, m_share.slices.begin + at.z, m_share.frames.begin + at.t}));
    }

    // Pixels that are not square are stretched along their longer side.
    QImage finished(const Position& at) const
    {
        const double height = pixelHeightOf(m_result);
        const Posture posture = postureOf(m_figure.stack);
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
        const Calibration& voxel = m_result.calibration;
        if (m_figure.labels.hasScaleBar && voxel.x > 0 && !voxel.unit.empty()) {
            const double unitsPerPixel =
                voxel.x * m_result.shape.width / stored.width() * enlargement;
            drawScaleBar(painter, scaleBarFor(unitsPerPixel, voxel.unit, box.width()),
                         box.bottomLeft());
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
            parts << (voxel.z > 0 ? "z = " + lengthText(at.z * voxel.z, voxel.unit)
                                  : tr("Slice %1").arg(at.z + 1));
        return parts.join(", ");
    }

    void drawChannelNames(QPainter& painter, QRectF box) const
    {
        for (int i = 0; i < shownChannels(); ++i) {
            const QString name =
                qt(m_figure.stack.metadata.channel(m_figure.caption.channel + i).name).simplified();
            if (name.isEmpty() || m_figure.style.isHidden[i])
                continue;
            // Pure blue could not be read on black.
            const QColor tint =
                m_figure.caption.isComposite ? m_figure.style.tints[i].lighter(135) : Qt::white;
            drawTag(painter, name, box, Qt::AlignTop | Qt::AlignLeft, tint);
            box.setTop(box.top() + painter.fontMetrics().height() + 4);
        }
    }

    Figure m_figure;
    StackInfo m_result;
    Share m_share;
    int m_levels;
    PictureSequence m_output;
    std::vector<ColourTable> m_tables;
    QImage m_picture;
    int m_taken = 0;
};

} // namespace

std::unique_ptr<PlaneWriter> openFigureWriter(const Figure& figure, ExportPlan& job)
{
    const Axes& axes = job.output.stack.axes;
    const auto spanOf = [&](StackAxis axis, int place, int length) {
        place = std::min(place, length - 1);
        return figure.movieAxis == axis ? SliceSpan{0, length} : SliceSpan{place, place + 1};
    };
    job.share = {axes,
                 spanOf(StackAxis::Slice, static_cast<int>(figure.depthShare * axes.z), axes.z),
                 spanOf(StackAxis::Frame, figure.frame, axes.t)};
    return std::make_unique<FigureWriter>(figure, job);
}

} // namespace slicewise
