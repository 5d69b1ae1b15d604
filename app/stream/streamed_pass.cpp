#include "app/stream/streamed_pass.h"

#include "app/io/plane_groups.h"
#include "app/io/selection.h"
#include "app/stream/file_arrays.h"
#include "app/stream/volume_order.h"

#include <numeric>
#include <utility>

namespace slicewise {

StreamedPass::Order::Order(const SourcePointer& stack, const Recipe& given,
                           const std::optional<Share>& share)
    : recipe(forAllChannelsOf(*stack, given)),
      source(stack),
      arrays(streamedSourcesOf(recipe, *stack)),
      slices(sliceIndicesOf(*stack, recipe))
{
    const std::vector<int> planes = recipe.volumes     ? takeAsVolumes(*stack, share)
                                    : recipe.reduces() ? takeInGroups(stack, share)
                                    : share            ? takeOnly(stack, share->planes())
                                                       : std::vector<int>();
    for (int i = 0; recipe.needsWholeStack() && i < source->info().planes; ++i)
        channels.push_back(findingsKeyOf(recipe, source->position(i)));
    if (planes.empty())
        return;
    for (SourcePointer& array : arrays)
        array = array ? pickListed(array, planes) : nullptr;
    if (!slices.empty()) {
        const std::vector<int> ofStack = std::exchange(slices, planes);
        std::ranges::transform(planes, slices.begin(), [&](int plane) { return ofStack[plane]; });
    }
}

std::vector<int> StreamedPass::Order::takeInGroups(const SourcePointer& stack,
                                                   const std::optional<Share>& share)
{
    const bool cutsGroups = share && share->cutsReduction;
    const std::vector<int> cut = cutsGroups ? share->planes() : std::vector<int>();
    const PlaneGroups groups(cutsGroups ? pickListed(stack, cut) : stack, recipe.folding());
    recipe.planesInFirstFold = groups.planesInFirstFold();
    if (!share && arrays.empty() && slices.empty()) {
        source = groups.inOrder();
        groupEnds = groups.ends();
        return {};
    }
    std::vector<int> wanted(groups.count());
    std::iota(wanted.begin(), wanted.end(), 0);
    std::vector<int> planes;
    for (const int group : share && !cutsGroups ? share->planes() : wanted) {
        for (int place = 0; place < groups.sizeOf(group); ++place) {
            const int plane = groups.planeIn(group, place);
            planes.push_back(cutsGroups ? cut[plane] : plane);
        }
        groupEnds.push_back(static_cast<int>(planes.size()));
    }
    return takeOnly(stack, planes);
}

std::vector<int> StreamedPass::Order::takeAsVolumes(const PlaneSource& stack,
                                                    const std::optional<Share>& share)
{
    const StackInfo& info = stack.info();
    const Along along = recipe.folding().along;
    VolumeChoice choice{{0, info.axes.c}, share ? share->frames : SliceSpan{0, info.axes.t}};
    if (share && share->slices.length() < share->whole.z)
        choice.slices = aim = share->slices;
    const std::vector<int> planes = planesInOrder(info, recipe, choice);
    const int group = info.axes.z * (along == Along::Z ? 1 : info.axes.t);
    for (int done = 0; recipe.foldsZ() && done < std::ssize(planes); done += group)
        groupEnds.push_back(done + group);

    const Axes made = plan(recipe, geometryOf(info)).geometry.axes;
    for (int i = 0; recipe.endsInPrepass && i < made.product(); ++i) {
        const Position at = made.positionOf(i);
        channelsOfResults.push_back(
            findingsKeyOf(recipe, stack.position(info.axes.planeAt({at.c, 0, at.t}))));
    }
    return takeOnly(source, planes);
}

std::vector<int> StreamedPass::Order::takeOnly(const SourcePointer& stack, std::vector<int> planes)
{
    source = pickListed(stack, planes);
    return planes;
}

StreamedPass::StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                           const Strategy& strategy, const std::optional<Share>& share)
    : m_order(source, recipe, share),
      m_feed(device, m_order.source, strategy),
      m_arrays(m_order.arrays.size()),
      m_pipeline(device, m_order.recipe, strategy)
{
    for (const SourcePointer& array : m_order.arrays)
        m_arrayFeeds.push_back(array ? std::make_unique<PlaneFeed>(device, array, strategy)
                                     : nullptr);
    m_pipeline.compileInBackground();
    if (m_order.aim)
        m_pipeline.aimAt(m_order.aim);
    if (recipe.mayLoseValues())
        m_pipeline.countLostValues();
    m_pipeline.limitTurns(1);
    m_pipeline.prepare(source->info().shape, 1,
                       strategy.input == Residence::Device ? device.capabilities().place
                                                           : Place::Host);
}

bool StreamedPass::push(Sink& sink, std::chrono::milliseconds patience)
{
    if (m_hasPendingTurn)
        m_pipeline.pushSome({}, sink);
    else if (!pushPlanes(sink, patience))
        return false;
    m_hasPendingTurn = m_pipeline.hasPendingTurn();
    if (!m_hasPendingTurn && m_group < m_order.groupEnds.size()
        && m_done == m_order.groupEnds[m_group]) {
        m_pipeline.finish(sink);
        m_pipeline.restart();
        ++m_group;
    }
    return true;
}

bool StreamedPass::pushPlanes(Sink& sink, std::chrono::milliseconds patience)
{
    if (!m_feed.fill(patience))
        return false;
    const Batch waiting = m_feed.waiting();
    if (!(std::exchange(m_shape, waiting.shape()) == waiting.shape()))
        prepareFor(m_shape, waiting.count, waiting.first.place);

    const int end = m_group < m_order.groupEnds.size() ? m_order.groupEnds[m_group] : planes();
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
    count = m_pipeline.pushSome(Slices(waiting.part(0, count)).with(extras), sink);
    m_done += count;
    m_feed.consume(count, m_pipeline);
    for (const auto& feed : m_arrayFeeds) {
        if (feed)
            feed->consume(count, m_pipeline);
    }
    return true;
}

std::vector<int> StreamedPass::channelsOfResults() const
{
    if (m_order.recipe.volumes)
        return m_order.channelsOfResults;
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
    if (!m_order.recipe.reduces()) {
        const std::size_t fitting = mostResultBytes / plan(m_order.recipe, shape).outputBytes();
        count = static_cast<int>(std::clamp<std::size_t>(fitting, 1, count));
    }
    m_pipeline.limitTurns(count);
    m_planesPerPush = m_pipeline.prepare(shape, count, place);
}

} // namespace slicewise
