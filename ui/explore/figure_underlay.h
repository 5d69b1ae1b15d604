#pragma once

#include "app/window/export_queue.h"
#include "ui/explore/figure.h"

#include <QTemporaryDir>

namespace slicewise {

// What a figure's result lies over.
class Underlay {
public:
    struct Picture {
        QImage image;
        QRectF covered; // In the source's pixels.
    };

    virtual ~Underlay() = default;
    // The depth goes from 0 to 1. The picture may leave out what is not in the wanted box.
    virtual Picture pictureAt(double depth, int frame, const QRectF& wanted) const = 0;
};

class SourceUnderlay final : public Underlay {
public:
    SourceUnderlay(SourcePointer source, const FigureLayer& layer);

    Picture pictureAt(double depth, int frame, const QRectF& wanted) const override;

private:
    SourcePointer m_source;
    FigureLayer m_layer;
    FigureColours m_colours;
};

// A pinned result is computed first. Its pictures wait on the disk, since a movie can have any
// number.
class PinnedUnderlay final : public Underlay {
public:
    // For the pass of the pinned recipe, whose result covers this part of the source.
    std::unique_ptr<PlaneWriter> openWriter(const Figure& figure, const QRectF& covered,
                                            ExportPlan& job);
    Picture pictureAt(double depth, int frame, const QRectF& wanted) const override;

private:
    std::optional<QTemporaryDir> m_folder;
    Share m_share;
    QRectF m_covered;
};

} // namespace slicewise
