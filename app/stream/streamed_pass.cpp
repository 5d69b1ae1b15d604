#include "app/stream/streamed_pass.h"

#include "app/io/plane_groups.h"
#include "app/io/selection.h"
#include "app/stream/file_arrays.h"

#include <utility>

namespace slicewise {

StreamedPass::Order::Order(const SourcePointer& stack, const Recipe& recipe)
    : source(stack),
      arrays(streamedSourcesOf(recipe, *stack)),
      slices(sliceIndicesOf(*stack, recipe))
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
    if (arrays.empty() && slices.empty())
        return;

    std::vector<int> planes;
    for (int group = 0; group < groups.count(); ++group) {
        for (int place = 0; place < groups.sizeOf(group); ++place)
            planes.push_back(groups.planeIn(group, place));
    }
    for (SourcePointer& array : arrays)
        array = array ? pickListed(array, planes) : nullptr;
    if (!slices.empty()) {
        std::ranges::transform(planes, planes.begin(), [this](int plane) { return slices[plane]; });
        slices = std::move(planes);
    }
}

StreamedPass::StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                           const Strategy& strategy)
    : m_order(source, recipe),
      m_recipe(withFirstFoldOf(recipe, m_order.planesInFirstFold)),
      m_feed(device, m_order.source, strategy),
      m_arrays(m_order.arrays.size()),
      m_pipeline(device, m_recipe, strategy)
{
    for (const SourcePointer& array : m_order.arrays)
        m_arrayFeeds.push_back(array ? std::make_unique<PlaneFeed>(device, array, strategy)
                                     : nullptr);
    m_pipeline.compileInBackground();
    if (recipe.mayLoseValues())
        m_pipeline.countLostValues();
    m_pipeline.prepare(source->info().shape, 1,
                       strategy.input == Residence::Device ? device.capabilities().place
                                                           : Place::Host);
}

bool StreamedPass::push(Sink& sink, std::chrono::milliseconds patience)
{
    if (!m_feed.fill(patience))
        return false;
    const Batch waiting = m_feed.waiting();
    if (!(std::exchange(m_shape, waiting.shape()) == waiting.shape()))
        prepareFor(m_shape, waiting.count, waiting.first.place);

    const bool isInGroup = m_group < m_order.groupEnds.size();
    const int end = isInGroup ? m_order.groupEnds[m_group] : planes();
    int count = planesAlike(std::min({m_planesPerPush, waiting.count, end - m_done}));
    for (std::size_t i = 0; i < m_arrays.size(); ++i) {
        if (!m_arrayFeeds[i])
            continue;
        if (!m_arrayFeeds[i]->fill(patience))
            return false;
        m_arrays[i] = m_arrayFeeds[i]->waiting();
        count = std::min(count, m_arrays[i].count);
    }

    if (!m_order.channels.empty())
        m_pipeline.setChannel(m_order.channels[m_done]);
    const Extras extras{.slices = m_order.slices.empty() ? nullptr : &m_order.slices[m_done],
                        .arrays = m_arrays.data(),
                        .arrayCount = static_cast<int>(m_arrays.size())};
    m_pipeline.push(Slices(waiting.part(0, count)).with(extras), sink);
    m_done += count;
    m_feed.consume(count, m_pipeline);
    for (const auto& feed : m_arrayFeeds) {
        if (feed)
            feed->consume(count, m_pipeline);
    }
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

void StreamedPass::prepareFor(const Shape& shape, int count, Place place)
{
    if (!m_recipe.reduces()) {
        const std::size_t fitting = mostResultBytes / plan(m_recipe, shape).outputBytes();
        count = static_cast<int>(std::clamp<std::size_t>(fitting, 1, count));
    }
    m_planesPerPush = m_pipeline.prepare(shape, count, place);
}

} // namespace slicewise
