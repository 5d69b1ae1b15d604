#include "ui/explore/layer_writer.h"

namespace slicewise {
namespace {

Share shareShownBy(const Figure& figure, const Axes& axes)
{
    const auto spanOf = [&](StackAxis axis, int place, int length) {
        place = std::min(place, length - 1);
        return figure.movieAxis == axis ? SliceSpan{0, length} : SliceSpan{place, place + 1};
    };
    return {axes, spanOf(StackAxis::Slice, sliceAtDepth(figure.depthShare, axes.z), axes.z),
            spanOf(StackAxis::Frame, figure.frame, axes.t)};
}

} // namespace

LayerWriter::LayerWriter(const Figure& figure, const FigureLayer& layer, ExportPlan& job)
    : m_share(shareShownBy(figure, job.output.stack.axes)),
      m_levels(job.recipe.levels()),
      m_shownLevel(std::min(figure.level, m_levels - 1)),
      m_colours(layer, job.output.stack.shape.samples)
{
    job.share = m_share;
}

void LayerWriter::write(const Batch& planes)
{
    for (int i = 0; i < planes.count; ++i, ++m_taken) {
        if (m_taken % m_levels != m_shownLevel)
            continue;
        const Position at = m_share.positionOf(m_taken / m_levels);
        if (at.c == 0)
            m_picture = FigureColours::blankFor(planes[i].shape);
        m_colours.add(m_picture, planes[i], at.c);
        if (at.c + 1 == m_share.whole.c)
            take(std::move(m_picture), at);
    }
}

} // namespace slicewise
