#include "app/stream/streamed_pass.h"

#include <utility>

namespace slicewise {

StreamedPass::StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                           const Strategy& strategy, std::vector<int> groupEnds)
    : m_recipe(recipe),
      m_stages(strategy.input == Residence::Device),
      m_planes(source->info().planes),
      m_groupEnds(std::move(groupEnds)),
      m_feed(device, source, strategy.pinned ? MemoryKind::Pinned : MemoryKind::Pageable),
      m_input(device, strategy),
      m_pipeline(device, recipe, strategy)
{
    for (auto& event : m_used)
        event = device.event(EventUse::Ordering);
    if (recipe.convert.index() != 0)
        m_pipeline.countLostValues();
    m_pipeline.prepare(source->info().shape, 1,
                       m_stages ? device.capabilities().place : Place::Host);
}

bool StreamedPass::push(Sink& sink, std::chrono::milliseconds patience)
{
    if (m_waiting.count == 0 && !takePlanes(patience))
        return false;
    const int end = m_group < m_groupEnds.size() ? m_groupEnds[m_group] : m_planes;
    const int count = std::min({m_planesPerPush, m_waiting.count, end - m_done});
    m_pipeline.push(m_waiting.part(0, count), sink);
    m_waiting = m_waiting.part(count, m_waiting.count - count);
    m_done += count;
    if (m_waiting.count == 0)
        m_pipeline.mark(*m_used[(m_taken - 1) % m_used.size()]);
    if (m_done == end && m_group < m_groupEnds.size()) {
        m_pipeline.finish(sink);
        m_pipeline.restart();
        ++m_group;
    }
    return true;
}

bool StreamedPass::takePlanes(std::chrono::milliseconds patience)
{
    releaseDownTo(m_stages ? 0 : OrderedPlanes::mostHeld - 1);
    auto planes = m_feed.next({});
    if (!planes) {
        releaseDownTo(0);
        planes = m_feed.next(patience);
    }
    if (!planes)
        return false;
    ++m_taken;
    m_waiting = m_stages ? m_input.stage(*planes) : *planes;
    if (!(std::exchange(m_shape, planes->shape()) == planes->shape()))
        prepareFor(m_shape, planes->count, m_waiting.first.place);
    return true;
}

void StreamedPass::releaseDownTo(int batches)
{
    for (; m_released + batches < m_taken; ++m_released) {
        m_used[m_released % m_used.size()]->wait();
        m_feed.release();
    }
}

void StreamedPass::prepareFor(const Shape& shape, int count, Place place)
{
    if (!m_recipe.reduces()) {
        const std::size_t fitting = mostResultBytes / plan(m_recipe, shape).outputBytes();
        count = static_cast<int>(std::clamp<std::size_t>(fitting, 1, count));
    }
    m_planesPerPush = m_pipeline.prepare(shape, count, place);
}

} // namespace slicewise
