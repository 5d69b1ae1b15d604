#include "ui/explore/figure_underlay.h"

#include "ui/explore/layer_writer.h"

#include <QImageReader>

namespace slicewise {
namespace {

QString pathOfPicture(const QTemporaryDir& folder, int slice, int frame)
{
    return folder.filePath(QString("%1-%2.png").arg(slice).arg(frame));
}

class PinnedWriter final : public LayerWriter {
public:
    PinnedWriter(const Figure& figure, const QTemporaryDir& folder, ExportPlan& job)
        : LayerWriter(figure, figure.underlay.value(), job), m_folder(folder)
    {
    }

    void commit() override { }

private:
    void take(QImage picture, const Position& at) override
    {
        constexpr int lightCompression = 80;
        picture.convertTo(QImage::Format_RGB32);
        if (!m_folder.isValid()
            || !picture.save(pathOfPicture(m_folder, at.z, at.t), "png", lightCompression)) {
            throw OutputError("The pinned result's pictures cannot be kept in "
                              + QDir::tempPath().toStdString() + ". TMPDIR names another folder.");
        }
    }

    const QTemporaryDir& m_folder;
};

} // namespace

SourceUnderlay::SourceUnderlay(SourcePointer source, const FigureLayer& layer)
    : m_source(std::move(source)), m_layer(layer), m_colours(layer, m_source->info().shape.samples)
{
}

Underlay::Picture SourceUnderlay::pictureAt(double depth, int frame, const QRectF& wanted) const
{
    const Axes& axes = m_source->info().axes;
    Position place{0, sliceAtDepth(depth, axes.z), frame};
    const Shape whole = m_source->shape(axes.planeAt(place));
    const QRect seen = wanted.toAlignedRect() & QRect(0, 0, whole.width, whole.height);
    if (seen.isEmpty())
        return {};
    const PixelBox box{seen.x(), seen.y(), seen.width(), seen.height()};
    const HostStack plane(shapeOf(box, whole), 1);
    QImage image = FigureColours::blankFor(plane.shape());
    for (; place.c < axes.c; ++place.c) {
        if (!m_layer.shows(place.c))
            continue;
        m_source->readBox(axes.planeAt(place), box, plane[0]);
        m_colours.add(image, plane[0], place.c);
    }
    return {image.convertToFormat(QImage::Format_RGB32), seen};
}

std::unique_ptr<PlaneWriter> PinnedUnderlay::openWriter(const Figure& figure, const QRectF& covered,
                                                        ExportPlan& job)
{
    auto writer = std::make_unique<PinnedWriter>(figure, m_folder.emplace(), job);
    m_share = job.share.value();
    m_covered = covered;
    return writer;
}

Underlay::Picture PinnedUnderlay::pictureAt(double depth, int frame, const QRectF& /*wanted*/) const
{
    const auto within = [](int place, const SliceSpan& span) {
        return std::clamp(place, span.begin, span.end - 1);
    };
    QImageReader reader(pathOfPicture(m_folder.value(),
                                      within(sliceAtDepth(depth, m_share.whole.z), m_share.slices),
                                      within(frame, m_share.frames)));
    QImage image(reader.size(), QImage::Format_RGB32); // The reader would refuse a large one.
    if (!reader.read(&image))
        throw OutputError("A picture of the pinned result could not be read back.");
    return {image, m_covered};
}

} // namespace slicewise
