#include "app/explore/layer.h"

#include "gpu/analysis/operations.h"

#include <utility>

namespace slicewise {

Layer::Layer(Device& device, SourcePointer source)
    : m_device(device),
      m_source(std::move(source)),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_buffer(*m_memory, *m_queue, device.capabilities().place, Lifetime::Long)
{
}

bool Layer::setRecipe(const Recipe& recipe)
{
    if (std::exchange(m_recipe, recipe) == recipe)
        return false;
    for (Pipeline& pipeline : m_pipelines)
        pipeline.setRecipe(recipe);
    return true;
}

Plane Layer::compute(const std::vector<Batch>& channels, const std::vector<int>& planes)
{
    m_channels = static_cast<int>(channels.size());
    requireMemory(channels);
    for (m_channel = 0; m_channel < m_channels; ++m_channel) {
        pipelineFor(0).setChannel(m_source->position(planes[m_channel]).c);
        pipelineFor(0).push(channels[m_channel], *this);
    }
    pipelineFor(0).drain();
    return m_result;
}

void Layer::restart()
{
    for (Pipeline& pipeline : m_pipelines)
        pipeline.restart();
}

void Layer::accumulate(const std::vector<Batch>& channels, const std::vector<int>& planes)
{
    m_channels = static_cast<int>(channels.size());
    requireMemory(channels);
    for (int channel = 0; channel < m_channels; ++channel) {
        pipelineFor(channel).setChannel(m_source->position(planes[channel]).c);
        pipelineFor(channel).push(channels[channel], *this);
        pipelineFor(channel).drain();
    }
}

Plane Layer::total()
{
    for (m_channel = 0; m_channel < m_channels; ++m_channel) {
        pipelineFor(m_channel).finish(*this);
        pipelineFor(m_channel).drain();
    }
    return m_result;
}

void Layer::take(const Batch& results, Queue& queue)
{
    Shape shape = results.shape();
    shape.samples *= m_channels;
    const Batch target = m_buffer.reserve(shape, 1, Layout::Pitched);
    m_result = target.first;
    if (m_channels == 1)
        return queue.copy(results, target);
    const auto kernel = m_device.prepare({InterleaveOp{m_channel}, results.shape(), shape}, {});
    queue.launch(*kernel, results, target, nullptr);
}

void Layer::requireMemory(const std::vector<Batch>& channels)
{
    const Plane& input = channels[0].first;
    const Shape output = plan(m_recipe, input.shape).output();
    MemoryNeed need{std::max(0.0, double(output.bytes()) * m_channels - double(m_buffer.bytes()))};
    for (int channel = 0; channel < (m_recipe.reduces() ? m_channels : 1); ++channel)
        need += pipelineFor(channel).memoryFor(input.shape, 1, input.place);
    requireFreeMemory(m_device, need, [&] { return describeWork(input.shape, output); });
}

Pipeline& Layer::pipelineFor(int channel)
{
    while (std::ssize(m_pipelines) <= channel)
        m_pipelines.emplace_back(
            m_device, m_recipe, Strategy{.name = "", .summary = "", .waits = false, .fused = true});
    return m_pipelines[channel];
}

// A mirrored result covers the same part, and is shown mirrored there.
Region extentOf(const Recipe& recipe, const Shape& source)
{
    const Geometry result = plan(recipe, source).geometry;
    const Geometry::Vector one = result.toWorld({0, 0, 0});
    const Geometry::Vector other =
        result.toWorld({double(result.shape.width), double(result.shape.height), 0});
    return {std::min(one[0], other[0]) / source.width, std::min(one[1], other[1]) / source.height,
            std::abs(other[0] - one[0]) / source.width,
            std::abs(other[1] - one[1]) / source.height};
}

} // namespace slicewise
