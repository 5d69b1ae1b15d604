#include "gpu/engine/pipeline.h"

#include "gpu/core/error.h"
#include "gpu/engine/kernel_trial.h"

#include <algorithm>
#include <utility>

namespace slicewise {
namespace {

Strategy checked(Strategy strategy, const Capabilities& device)
{
    if (strategy.holdsGrids()) {
        throw UsageError("The strategy " + strategy.name
                         + " keeps every plane on the device at once, so it is only for compare.");
    }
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

} // namespace

int evenPart(int count, std::size_t most)
{
    const auto limit = static_cast<int>(std::clamp<std::size_t>(most, 1, std::max(count, 1)));
    return std::max(1, divideUp(count, std::max(1, divideUp(count, limit))));
}

Pipeline::Pipeline(Device& device, const Recipe& recipe, Strategy strategy)
    : m_device(device),
      m_strategy(checked(std::move(strategy), device.capabilities())),
      m_place(device.capabilities().place),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_pool(poolFor(device, m_strategy.allocation)),
      m_hostMemory(device.memory(m_strategy.pinned ? MemoryKind::Pinned : MemoryKind::Pageable)),
      m_programs(device, *m_queue, recipe, m_strategy.fused),
      m_scratch(makeSliceBuffer()),
      m_lost(*m_memory, *m_queue, m_place, Lifetime::Long),
      m_heldArrays(device, *m_memory, *m_queue, m_strategy.layout),
      m_rings(*m_memory, *m_queue, m_place, m_strategy.layout),
      m_total(device, *m_memory, *m_queue, m_strategy.layout)
{
    const int slots = m_place == Place::Device ? m_strategy.inFlight : 1;
    if (slots > 1)
        m_uploads = device.queue();
    if (slots > 1 && m_strategy.downloads)
        m_downloads = device.queue();
    const auto event = [&] { return slots > 1 ? device.event(EventUse::Ordering) : nullptr; };
    for (int i = 0; i < slots; ++i)
        m_slots.push_back({makeSliceBuffer(), {}, {}, {}, event(), event(), event()});
}

// Calls visit for each batch that goes into one launch, with its program in place.
void Pipeline::forEachChunk(const Slices& slices, Turns turns,
                            const std::function<void(const Slices&)>& visit)
{
    if (hasVolumes())
        return forEachTurn(slices, turns, visit);
    for (Slices rest = slices; rest.count() > 0; rest = rest.tail()) {
        const Batch& run = rest.head();
        compile(run.shape());
        const int chunk = slicesAtATime(run.count, run.first.place);
        for (int begin = 0; begin < run.count; begin += chunk)
            visit(rest.part(begin, std::min(chunk, run.count - begin)));
    }
}

void Pipeline::setRecipe(const Recipe& recipe)
{
    drain();
    aimAt({});
    m_reducedExtras = {};
    adjustRecipe(recipe);
}

void Pipeline::restart()
{
    m_rings.restart();
    m_total.restart();
}

void Pipeline::adjustRecipe(const Recipe& recipe)
{
    m_graphs.clear();
    m_program = nullptr;
    m_programs.setRecipe(recipe);
    m_reduces = recipe.reduces();
    m_readsSlice = recipe.readsSlice();
}

void Pipeline::setChannel(int channel)
{
    if (channel == m_programs.channel() || !m_programs.recipe().needsWholeStack())
        return;
    m_programs.setChannel(channel);
    m_program = nullptr;
}

int Pipeline::prepare(const Shape& shape, int count, Place place)
{
    compile(shape);
    while (m_strategy.allocation == Allocation::Once) {
        const int chunk = slicesAtATime(count, place);
        try {
            // With volumes, turns that take no slice move on to the next slot too.
            const std::size_t chunks = hasVolumes() ? m_slots.size() : divideUp(count, chunk);
            for (Slot& slot : std::span(m_slots).first(std::min(m_slots.size(), chunks)))
                acquire(slot, chunk, place != m_place);
            break;
        } catch (const OutOfMemory&) {
            if (chunk == 1)
                throw;
            drain();
            m_graphs.clear();
            for (Slot& slot : m_slots)
                release(slot);
            m_batchBytes = chunk / 2 * bytesPerSlice(place);
        }
    }
    dropStaleGraphs();
    return std::min(count, slicesAtATime(count, place));
}

int Pipeline::prepare(const Slices& slices)
{
    m_programs.keepAll();
    for (Slices rest = slices; rest.count() > 0; rest = rest.tail())
        tryOut(rest);
    std::vector<Batch> runs = slices.runs();
    // The largest comes first, so that buffers are made once.
    std::ranges::sort(runs, std::greater(), [](const Batch& run) { return run.shape().bytes(); });
    int perPush = 1;
    std::size_t elements = 1;
    for (const Batch& run : runs) {
        perPush = std::max(perPush, prepare(run.shape(), run.count, slices.place()));
        elements =
            std::max({elements, run.shape().elements(), m_program->plan.output().elements()});
        if (runs.size() > 1 && m_strategy.allocation == Allocation::Once) {
            for (Slot& slot : m_slots) // Any slot may get any run.
                acquire(slot, slicesAtATime(run.count, slices.place()), slices.place() != m_place);
        }
    }
    dropStaleGraphs();
    if (m_strategy.graph && !m_strategy.batched)
        perPush = slicesInGraph(slices.count(), elements);
    if (m_strategy.graph)
        prepareGraphs(slices, perPush);
    drain();
    return perPush;
}

void Pipeline::reserveScratch(const Shape& shape, int count)
{
    compile(shape);
    for (const Program::Launch& launch : m_program->forSlice().launches)
        m_scratch.reserveBytes(launch.kernel->mostScratchBytesPerPlane() * count);
}

void Pipeline::reserveBetween(const Shape& shape, int count)
{
    compile(shape);
    const std::vector<Program::Launch>& launches = m_program->forSlice().launches;
    const bool mayBeCutElsewhere =
        (launches.size() > 1 && m_programs.recipe().fixesSize())
        || std::ranges::any_of(
            launches, [](const Program::Launch& launch) { return launch.kernel->mayComeApart(); });
    const std::vector<Stage>& stages = m_program->plan.legs[0].stages;
    if (!mayBeCutElsewhere || stages.size() < 2)
        return;
    std::size_t largest = 0;
    for (const Stage& stage : std::span(stages).first(stages.size() - 1))
        largest = std::max(largest, m_memory->bytesFor(stage.out, m_strategy.layout));
    for (std::size_t i = 0; i < std::min<std::size_t>(stages.size() - 1, 2); ++i) {
        if (i == m_between.size())
            m_between.push_back(makeSliceBuffer());
        m_between[i].reserveBytes(largest * count);
    }
}

void Pipeline::push(const Slices& slices, Sink& sink)
{
    if (m_programs.dropOutdated())
        m_program = nullptr;
    if (hasVolumes())
        return pushTurns(slices, sink);
    for (Slices rest = slices; rest.count() > 0;) {
        tryOut(rest);
        const int count = std::min(rest.count(), m_total.room(*m_program));
        pushWithinFold(rest.part(0, count), sink);
        rest = rest.part(count, rest.count() - count);
    }
}

void Pipeline::pushWithinFold(const Slices& slices, Sink& sink)
{
    for (Slices rest = slices.tail(); rest.count() > 0; rest = rest.tail())
        tryOut(rest);
    // Each result is gone when the next is made, so a graph must stop for a sink that wants it.
    if (m_strategy.graph && (reduces() || !sink.wants()))
        pushGraph(slices, sink);
    else if (m_strategy.graph)
        forEachChunk(slices, Turns::All, [&](const Slices& chunk) { pushGraph(chunk, sink); });
    else
        forEachChunk(slices, Turns::All, [&](const Slices& chunk) { pushChunk(chunk, sink); });
}

void Pipeline::finish(Sink& sink)
{
    if (m_total.isEmpty())
        return;
    m_busy = true;
    compile(m_reducedShape);
    if (!m_isTried) // An array may have changed since the last slice.
        tryUsersKernels(m_device, *m_queue, *m_program,
                        Slices(m_total.plane()).with(m_reducedExtras), 1);
    m_total.finish(*m_program, extrasAfterFold(), sink);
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

void Pipeline::countLostValues()
{
    const LostValues none;
    m_queue->writeTable(std::as_bytes(std::span(&none, 1)), m_lost.reserveBytes(sizeof(none)));
    m_program = nullptr;
    m_programs.countLostValuesIn(reinterpret_cast<LostValues*>(m_lost.data()));
}

LostValues Pipeline::lostValues()
{
    LostValues lost;
    if (!m_lost.data())
        return lost;
    const Shape bytes{sizeof(lost), 1};
    m_queue->copy({{m_lost.data(), bytes, sizeof(lost), m_place}},
                  {{reinterpret_cast<std::byte*>(&lost), bytes, sizeof(lost), Place::Host}});
    m_queue->wait();
    return lost;
}

// If the shape is a new one, no program is current until compile() has run.
const Program& Pipeline::programFor(const Shape& shape)
{
    if (m_program && m_program->plan.input() == shape)
        return *m_program;
    m_program = nullptr;
    const std::size_t tableBytes = m_programs.tables().usedBytes();
    const Program& program = m_programs.forShape(shape);
    m_busy = m_busy || tableBytes != m_programs.tables().usedBytes();
    return program;
}

void Pipeline::compile(const Shape& shape)
{
    const Program& program = programFor(shape);
    if (m_program)
        return;
    requireReadyForSlices(m_programs.recipe());
    m_rings.prepare(program.plan, 0);
    m_total.prepare(program);
    m_heldArrays.prepare(program.plan);
    m_uploadedArrays = arraysUploadedBy(program.plan);
    m_views.arrays.resize(program.plan.arrays.size());
    dropStaleGraphs();

    const Program::Chain& chain = program.forSlice();
    const std::size_t levels = std::max<std::size_t>(chain.results.size(), 1);
    m_betweenBytes = chain.bufferBytes(*m_memory, m_strategy.layout);
    while (m_between.size() < m_betweenBytes.size())
        m_between.push_back(makeSliceBuffer());
    for (Slot& slot : m_slots) {
        while (slot.arrays.size() < m_views.arrays.size())
            slot.arrays.push_back(makeSliceBuffer());
        while (slot.results.size() < levels) {
            slot.results.push_back(makeSliceBuffer());
            slot.onHost.emplace_back(*m_hostMemory, *m_queue, Place::Host, Lifetime::Long);
        }
    }
    m_views.targets.resize(chain.launches.size());
    m_views.results.resize(levels);
    m_views.onHost.resize(levels);
    m_program = &program;
    m_isTried = false;
}

// Compiles for the first run of the slices, and gives the user's kernels their trial on it.
void Pipeline::tryOut(const Slices& slices)
{
    compile(slices.head().shape());
    if (!m_isTried)
        tryUsersKernels(m_device, *m_queue, *m_program, slices);
    m_isTried = true;
}

int Pipeline::slicesAtATime(int count, Place place)
{
    if (hasVolumes())
        return mostInTurn(place);
    return m_strategy.batched ? evenPart(count, m_batchBytes / bytesPerSlice(place)) : 1;
}

Buffer Pipeline::makeSliceBuffer()
{
    return {m_pool ? *m_pool : *m_memory, *m_queue, m_place,
            m_strategy.allocation == Allocation::Once ? Lifetime::Long : Lifetime::Brief};
}

} // namespace slicewise
