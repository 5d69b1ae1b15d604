#include "gpu/core/pipeline.h"

#include "gpu/core/error.h"

#include <algorithm>
#include <utility>

namespace slicewise {
namespace {

Strategy checked(Strategy strategy, const Capabilities& device)
{
    if (const std::string reason = whyUnsupported(strategy, device); !reason.empty())
        throw DeviceUnavailable("The strategy " + strategy.name + " cannot run here. " + reason);
    return strategy;
}

std::unique_ptr<MemoryResource> poolFor(Device& device, Allocation allocation)
{
    if (allocation != Allocation::Pool && allocation != Allocation::DefaultPool)
        return nullptr;
    return device.memory(allocation == Allocation::Pool ? MemoryKind::Pool
                                                        : MemoryKind::DefaultPool);
}

// The fewest parts of at most that many, and even ones.
int evenPart(int count, std::size_t most)
{
    const auto limit = static_cast<int>(std::clamp<std::size_t>(most, 1, std::max(count, 1)));
    return std::max(1, divideUp(count, std::max(1, divideUp(count, limit))));
}

} // namespace

Pipeline::Pipeline(Device& device, const Recipe& recipe, Strategy strategy)
    : m_device(device),
      m_recipe(recipe),
      m_strategy(checked(std::move(strategy), device.capabilities())),
      m_place(device.capabilities().place),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_pool(poolFor(device, m_strategy.allocation)),
      m_hostMemory(device.memory(m_strategy.pinned ? MemoryKind::Pinned : MemoryKind::Pageable)),
      m_scratch(makeSliceBuffer()),
      m_total(*m_memory, *m_queue, m_place, Lifetime::Long),
      m_finished(*m_memory, *m_queue, m_place, Lifetime::Long)
{
    const int slots = m_place == Place::Device ? m_strategy.inFlight : 1;
    if (slots > 1)
        m_uploads = device.queue();
    if (slots > 1 && m_strategy.downloads)
        m_downloads = device.queue();
    const auto event = [&] { return slots > 1 ? device.event(EventUse::Ordering) : nullptr; };
    for (int i = 0; i < slots; ++i) {
        m_slots.push_back({makeSliceBuffer(),
                           makeSliceBuffer(),
                           {*m_hostMemory, *m_queue, Place::Host, Lifetime::Long},
                           event(),
                           event(),
                           event()});
    }
}

void Pipeline::setRecipe(const Recipe& recipe)
{
    drain();
    restart();
    m_graphs.clear();
    m_program.reset();
    m_recipe = recipe;
}

int Pipeline::prepare(const Shape& shape, int count, Place place)
{
    compile(shape);
    const int chunk = slicesAtATime(count, place);
    if (m_strategy.allocation == Allocation::Once) {
        for (Slot& slot : std::span(m_slots).first(
                 std::min<std::size_t>(m_slots.size(), divideUp(count, chunk))))
            acquire(slot, chunk, place != m_place);
    }
    if (!m_strategy.graph || m_strategy.batched)
        return chunk;
    // A replay cannot be interrupted, so it is kept to about a millisecond of work.
    const std::size_t elements = std::max(shape.elements(), m_program->plan.output.elements());
    return evenPart(count, std::min<std::size_t>((1 << 27) / elements, 250));
}

int Pipeline::prepare(const Batch& slices)
{
    const int step = prepare(slices.shape(), slices.count, slices.first.place);
    for (int begin = 0; m_strategy.graph && begin < slices.count; begin += step)
        graphFor(slices.part(begin, std::min(step, slices.count - begin)),
                 m_recipe.reduces() && begin == 0);
    drain();
    return step;
}

void Pipeline::push(const Batch& slices, Sink& sink)
{
    compile(slices.shape());
    // Each result is gone when the next is made, so a graph must stop for a sink that wants it.
    if (m_strategy.graph && (m_recipe.reduces() || !sink.wants())) {
        pushGraph(slices, sink);
        return;
    }
    const int chunk = slicesAtATime(slices.count, slices.first.place);
    for (int begin = 0; begin < slices.count; begin += chunk) {
        const Batch part = slices.part(begin, std::min(chunk, slices.count - begin));
        if (m_strategy.graph)
            pushGraph(part, sink);
        else
            pushChunk(part, sink);
    }
}

void Pipeline::finish(Sink& sink)
{
    if (m_reducedCount == 0)
        return;
    m_busy = true;
    Batch result = m_totalView;
    if (m_program->plan.finish) {
        Stage stage = *m_program->plan.finish;
        stage.step = ConvertStep{m_recipe.reduce == Reduction::Mean ? m_reducedCount : 1};
        result = m_finished.reserve(stage.out, 1, m_strategy.layout);
        const auto kernel = m_device.prepare({&stage, 1});
        m_queue->launch(*kernel, m_totalView, result, nullptr);
        drain(); // The kernel must outlive its launch.
        m_busy = true;
    }
    sink.take(result, *m_queue);
}

void Pipeline::drain()
{
    if (!std::exchange(m_busy, false))
        return;
    m_queue->wait(); // Every upload is followed by work on this queue.
    if (m_downloads)
        m_downloads->wait();
    for (Slot& slot : m_slots)
        slot.isComputing = slot.isDownloading = false;
    m_nextSlot = 0;
}

void Pipeline::compile(const Shape& shape)
{
    if (m_program && m_program->plan.input == shape)
        return;
    drain();
    Plan next = plan(m_recipe, shape);
    if (m_reducedCount > 0 && !(next.stages.back().out == m_totalView.shape())) {
        throw UsageError("Planes of " + describe(next.stages.back().out)
                         + " cannot be reduced together with planes of "
                         + describe(m_totalView.shape()) + ". Give them one size with --size.");
    }
    m_graphs.clear();
    m_program.reset();
    Program program(m_device, std::move(next), m_strategy.fused);
    while (m_between.size() + 1 < program.steps.size())
        m_between.push_back(makeSliceBuffer());
    m_views.targets.resize(program.steps.size());
    if (m_recipe.reduces()) {
        m_totalView = m_total.reserve(program.steps.back().out, 1, m_strategy.layout);
        if (program.plan.finish)
            m_finished.reserve(program.plan.output, 1, m_strategy.layout);
    }
    m_program = std::move(program);
}

int Pipeline::slicesAtATime(int count, Place place) const
{
    if (!m_strategy.batched)
        return 1;
    const auto bytesOf = [this](const Shape& shape) {
        return m_memory->pitchFor(shape.rowBytes(), m_strategy.layout) * shape.height;
    };
    std::size_t bytes = place == m_place ? 1 : m_slots.size() * bytesOf(m_program->plan.input);
    for (const Program::Step& step : m_program->steps)
        bytes += (step.reduces ? 0 : bytesOf(step.out)) + step.kernel->scratchBytesPerPlane();
    return evenPart(count, m_device.capabilities().batchBytes / bytes);
}

void Pipeline::acquire(Slot& slot, int count, bool uploads)
{
    const Shape& input = m_program->plan.input;
    if (uploads) {
        const bool isSmall = input.bytes() * count <= m_device.capabilities().smallUploadBytes;
        m_views.input =
            slot.input.reserve(input, count, isSmall ? Layout::Packed : m_strategy.layout);
    }
    std::size_t scratchBytes = 0;
    const auto& steps = m_program->steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        Buffer& buffer = i + 1 < steps.size() ? m_between[i] : resultOf(slot);
        m_views.targets[i] =
            steps[i].reduces ? m_totalView : buffer.reserve(steps[i].out, count, m_strategy.layout);
        scratchBytes = std::max(scratchBytes, steps[i].kernel->scratchBytesPerPlane() * count);
    }
    m_views.scratch = m_scratch.reserveBytes(scratchBytes);
    if (m_strategy.downloads) {
        m_views.onHost = slot.onHost.reserve(steps.empty() ? input : steps.back().out,
                                             m_recipe.reduces() ? 1 : count, Layout::Packed);
    }
}

void Pipeline::release(Slot& slot)
{
    m_scratch.release();
    for (Buffer& buffer : m_between)
        buffer.release();
    resultOf(slot).release();
    slot.input.release();
}

// Slots share one, unless a result is still being downloaded while the next is computed.
Buffer& Pipeline::resultOf(Slot& slot)
{
    return (overlapsDownloads() ? slot : m_slots[0]).result;
}

void Pipeline::pushChunk(const Batch& slices, Sink& sink)
{
    Slot& slot = m_slots[m_nextSlot++ % m_slots.size()];
    m_busy = true;
    enqueue(slices, slot, m_recipe.reduces() && m_reducedCount == 0, sink);
    m_reducedCount += m_recipe.reduces() ? slices.count : 0;

    if (m_pool) { // It frees in the queue's order, so it need not wait first.
        joinDownloads();
        release(slot);
    }
    // Waiting before the free keeps the kernels' time from being billed to it.
    const bool frees = m_strategy.allocation == Allocation::EveryIteration;
    if (frees || m_strategy.waits)
        drain();
    if (frees)
        release(slot);
}

// Returns the result on the device.
Batch Pipeline::enqueue(const Batch& slices, Slot& slot, bool clears, Sink& sink)
{
    const bool uploads = slices.first.place != m_place;
    acquire(slot, slices.count, uploads);
    if (uploads)
        upload(slices, slot);
    if (slot.isDownloading)
        m_queue->after(*slot.downloaded);
    if (clears)
        m_queue->launch(*m_program->clear, m_totalView, m_totalView, nullptr);
    Batch current = uploads ? m_views.input : slices;
    for (std::size_t i = 0; i < m_views.targets.size(); ++i) {
        m_queue->launch(*m_program->steps[i].kernel, current, m_views.targets[i], m_views.scratch);
        current = m_views.targets[i];
    }
    deliver(current, slot, sink);
    if (uploads && m_uploads && !overlapsDownloads()) {
        m_queue->mark(*slot.computed);
        slot.isComputing = true;
    }
    return current;
}

void Pipeline::upload(const Batch& slices, Slot& slot)
{
    if (!m_uploads) {
        m_queue->copy(slices, m_views.input);
        return;
    }
    // A pool's memory exists only in the order of the main queue, and a graph starts from it.
    if (m_pool || (m_strategy.graph && !slot.isComputing)) {
        m_queue->mark(*slot.computed);
        slot.isComputing = true;
    }
    if (slot.isComputing)
        m_uploads->after(*slot.computed);
    m_uploads->copy(slices, m_views.input);
    m_uploads->mark(*slot.uploaded);
    m_queue->after(*slot.uploaded);
}

void Pipeline::deliver(const Batch& result, Slot& slot, Sink& sink)
{
    const bool givesCopy = m_strategy.downloads && sink.wants() == Place::Host;
    if (!m_recipe.reduces() && !givesCopy)
        sink.take(result, *m_queue);
    if (!m_strategy.downloads)
        return;
    Queue& queue = overlapsDownloads() ? *m_downloads : *m_queue;
    if (overlapsDownloads()) {
        m_queue->mark(*slot.computed);
        queue.after(*slot.computed);
    }
    queue.copy(result, m_views.onHost);
    if (overlapsDownloads()) {
        queue.mark(*slot.downloaded);
        slot.isComputing = slot.isDownloading = true;
    }
    if (!m_recipe.reduces() && givesCopy)
        sink.take(m_views.onHost, queue);
}

void Pipeline::joinDownloads()
{
    for (Slot& slot : m_slots) {
        if (std::exchange(slot.isDownloading, false))
            m_queue->after(*slot.downloaded);
    }
}

// A running total, or an input that is its own result, has no second buffer to move on to.
bool Pipeline::overlapsDownloads() const
{
    return m_downloads && !m_recipe.reduces() && !m_program->steps.empty();
}

void Pipeline::pushGraph(const Batch& slices, Sink& sink)
{
    const Replay& replay = graphFor(slices, m_recipe.reduces() && m_reducedCount == 0);
    m_busy = true;
    m_queue->replay(*replay.graph);
    if (m_recipe.reduces())
        m_reducedCount += slices.count;
    else
        sink.take(replay.result, *m_queue);
    if (m_strategy.waits)
        drain();
}

const Pipeline::Replay& Pipeline::graphFor(const Batch& slices, bool clears)
{
    const std::tuple key(slices.first.data, slices.count, slices.stride, clears);
    if (const auto found = m_graphs.find(key); found != m_graphs.end())
        return found->second;

    constexpr std::size_t mostGraphs = 4096;
    const int chunk = slicesAtATime(slices.count, slices.first.place);
    if (chunk > m_largestChunk || m_graphs.size() >= mostGraphs) { // Buffers move when they grow.
        drain();
        m_graphs.clear();
        m_largestChunk = std::max(m_largestChunk, chunk);
    }
    for (Slot& slot : m_slots)
        acquire(slot, m_largestChunk, slices.first.place != m_place);

    Replay replay;
    m_busy = true;
    replay.graph = m_queue->capture([&] {
        NullSink nowhere;
        for (int begin = 0, turn = 0; begin < slices.count; begin += chunk, ++turn) {
            replay.result = enqueue(slices.part(begin, std::min(chunk, slices.count - begin)),
                                    m_slots[turn % m_slots.size()], clears && begin == 0, nowhere);
        }
        joinDownloads();
    });
    for (Slot& slot : m_slots)
        slot.isComputing = false; // Events that were marked in a graph mean nothing outside it.
    return m_graphs[key] = std::move(replay);
}

Buffer Pipeline::makeSliceBuffer()
{
    return {m_pool ? *m_pool : *m_memory, *m_queue, m_place,
            m_strategy.allocation == Allocation::Once ? Lifetime::Long : Lifetime::Brief};
}

} // namespace slicewise
