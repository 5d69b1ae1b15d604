#include "app/stream/streamed_pass.h"

#include "app/io/plane_groups.h"

#include <utility>

namespace slicewise {

StreamedPass::Order::Order(const SourcePointer& stack, const Recipe& recipe) : source(stack)
{
    const bool hasChannels = recipe.needsWholeStack();
    if (!recipe.reduces()) {
        for (int plane = 0; hasChannels && plane < stack->info().planes; ++plane)
            channels.push_back(stack->position(plane).c);
        return;
    }
    const PlaneGroups groups(stack, recipe.folding());
    source = groups.inOrder();
    groupEnds = groups.ends();
    planesInFirstFold = groups.planesInFirstFold();
    for (int group = 0; hasChannels && group < groups.count(); ++group)
        channels.insert(channels.end(), groups.sizeOf(group),
                        stack->position(groups.planeIn(group, 0)).c);
}

StreamedPass::StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                           const Strategy& strategy)
    : m_order(source, recipe),
      m_recipe(withFirstFoldOf(recipe, m_order.planesInFirstFold)),
      m_stages(strategy.input == Residence::Device),
      m_feed(device, m_order.source, strategy.pinned ? MemoryKind::Pinned : MemoryKind::Pageable),
      m_input(device, strategy),
      m_pipeline(device, m_recipe, strategy)
{
    for (auto& event : m_used)
        event = device.event(EventUse::Ordering);
    if (recipe.mayLoseValues())
        m_pipeline.countLostValues();
    m_pipeline.prepare(source->info().shape, 1,
                       m_stages ? device.capabilities().place : Place::Host);
}

bool StreamedPass::push(Sink& sink, std::chrono::milliseconds patience)
{
    if (m_waiting.count == 0 && !takePlanes(patience))
        return false;
    const bool isInGroup = m_group < m_order.groupEnds.size();
    const int end = isInGroup ? m_order.groupEnds[m_group] : planes();
    const int count = planesAlike(std::min({m_planesPerPush, m_waiting.count, end - m_done}));
    if (!m_order.channels.empty())
        m_pipeline.setChannel(m_order.channels[m_done]);
    m_pipeline.push(m_waiting.part(0, count), sink);
    m_waiting = m_waiting.part(count, m_waiting.count - count);
    m_done += count;
    if (m_waiting.count == 0)
        m_pipeline.mark(*m_used[(m_taken - 1) % m_used.size()]);
    if (m_done == end && isInGroup) {
        m_pipeline.finish(sink);
        m_pipeline.restart();
        ++m_group;
    }
    return true;
}

std::vector<int> StreamedPass::channelsOfResults() const
{
    if (m_order.groupEnds.empty())
        return m_order.channels;
    std::vector<int> channels;
    channels.reserve(m_order.groupEnds.size());
    for (const int end : m_order.groupEnds)
        channels.push_back(m_order.channels.at(end - 1));
    return channels;
}

// How many of the next planes the recipe treats alike.
int StreamedPass::planesAlike(int most) const
{
    if (m_order.channels.empty())
        return most;
    int count = 1;
    while (count < most && m_order.channels[m_done + count] == m_order.channels[m_done])
        ++count;
    return count;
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
