#include "app/explore/sections.h"

#include "app/explore/probe.h"
#include "gpu/analysis/operations.h"

#include <numeric>
#include <utility>

namespace slicewise {

std::vector<int> PlaneColumn::planesAt(int place) const
{
    std::vector<int> planes(channels);
    std::iota(planes.begin(), planes.end(), first + place * stride);
    return planes;
}

Sections::Sections(Device& device, DevicePlanes& supply, int reader, const PlaneColumn& column)
    : m_device(device),
      m_column(column),
      m_walk(supply, reader, column.count, [column](int place) { return column.planesAt(place); }),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_rowBuffer(*m_memory, *m_queue, device.capabilities().place, Lifetime::Long),
      m_columnBuffer(*m_memory, *m_queue, device.capabilities().place, Lifetime::Long)
{
}

bool Sections::advance(Layer& layer, FrameCaption caption, Point crosshair, Presenter& xz,
                       Presenter& yz)
{
    if (m_recipe != layer.recipe() || m_crosshair != crosshair)
        m_walk.repeat();
    m_recipe = layer.recipe();
    m_crosshair = crosshair;
    if (isDone())
        return false;
    m_walk.advance([&](int place, const std::vector<Batch>& planes) {
        const Plane plane = layer.compute(planes, m_column.planesAt(place));
        const auto [width, height, samples, type] = plane.shape;
        const PixelBox at = Probe(plane, extentOf(m_recipe, planes[0].shape())).pixelAt(crosshair);
        resize(plane.shape);
        m_queue->copy({cropped(plane, {0, at.top, width, 1})},
                      {cropped(m_rows.first, {0, place, width, 1})});
        m_queue->copy({cropped(plane, {at.left, 0, 1, height})},
                      {cropped(m_columns.first, {place, 0, 1, height})});
        m_queue->wait();
    });
    if (m_shape.width == 0 || (!isDone() && Clock::now() < m_nextPicture))
        return false;
    const Region extent = caption.extent;
    caption.extent = {extent.left, 0, extent.width, 1};
    xz.setCaption(caption);
    xz.take(m_rows, *m_queue);
    caption.extent = {0, extent.top, 1, extent.height};
    yz.setCaption(caption);
    yz.take(m_columns, *m_queue);
    m_nextPicture = Clock::now() + std::chrono::milliseconds(30);
    return true;
}

void Sections::resize(const Shape& plane)
{
    if (std::exchange(m_shape, plane) == plane)
        return;
    m_rows = m_rowBuffer.reserve({plane.width, m_column.count, plane.samples, plane.type}, 1,
                                 Layout::Pitched);
    m_columns = m_columnBuffer.reserve({m_column.count, plane.height, plane.samples, plane.type}, 1,
                                       Layout::Pitched);
    for (const Batch& picture : {m_rows, m_columns}) {
        const auto kernel = m_device.prepare({ClearOp(), picture.shape(), picture.shape()}, {});
        m_queue->launch(*kernel, picture, picture, nullptr);
        m_queue->wait();
    }
}

} // namespace slicewise
