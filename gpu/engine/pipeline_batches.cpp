// How a pipeline takes one batch through a slot: its buffers, its upload, its launches and its
// download.

#include "gpu/engine/pipeline.h"

#include <algorithm>
#include <utility>

namespace slicewise {

// In a turn, each stretch has a number of planes of its own.
void Pipeline::acquire(Slot& slot, int count, bool uploads, Sink* offering, const DepthWalk* turn)
{
    const Shape& input = m_program->plan.input();
    if (uploads) {
        const bool isSmall = input.bytes() * count <= m_device.capabilities().smallUploadBytes;
        m_views.input =
            slot.input.reserve(input, count, isSmall ? Layout::Packed : m_strategy.layout);
        for (const int i : m_uploadedArrays)
            m_views.arrays[i] =
                slot.arrays[i].reserve(m_program->plan.arrays[i]->shape, count, m_strategy.layout);
    }
    const Program::Chain& chain = m_program->forSlice();
    const auto countOf = [&](const Program::Launch& launch) {
        return turn ? turn->made(launch.stretch).length() : count;
    };
    int most = 0;
    for (const Program::Launch& launch : chain.launches)
        most = std::max(most, countOf(launch));
    for (std::size_t i = 0; i < m_betweenBytes.size(); ++i)
        m_between[i].reserveBytes(m_betweenBytes[i] * most);
    for (int i = 0; i < std::ssize(chain.launches); ++i) {
        const Program::Launch& launch = chain.launches[i];
        const int planes = countOf(launch);
        const auto offered = launch.level && offering && planes > 0
                                 ? offering->destination(*launch.level, planes)
                                 : std::nullopt;
        const auto own = [&]() -> Buffer& {
            return launch.level ? resultOf(slot, *launch.level) : m_between[launch.buffer];
        };
        m_views.targets[i] = launch.folds ? m_total.plane()
                             : offered    ? *offered
                                          : own().reserve(launch.out, planes, m_strategy.layout);
    }
    m_views.scratch = m_scratch.reserveBytes(chain.scratchBytesPerPlane() * most);
    const int results = turn ? turn->results() : count;
    for (std::size_t i = 0; m_strategy.downloads && i < m_views.onHost.size(); ++i) {
        m_views.onHost[i] =
            reduces() ? slot.onHost[i].reserve(m_total.plane().shape(), 1, Layout::Packed)
                      : slot.onHost[i].reserve(m_program->plan.outputs[i], results, Layout::Packed);
    }
}

void Pipeline::release(Slot& slot)
{
    m_scratch.release();
    for (Buffer& buffer : m_between)
        buffer.release();
    for (int level = 0; level < std::ssize(slot.results); ++level)
        resultOf(slot, level).release();
    for (Buffer& array : slot.arrays)
        array.release();
    slot.input.release();
}

// Slots share one, unless a result is still being downloaded while the next is computed.
Buffer& Pipeline::resultOf(Slot& slot, int level)
{
    return (overlapsDownloads() ? slot : m_slots[0]).results[level];
}

void Pipeline::pushChunk(const Slices& slices, Sink& sink)
{
    if (m_beforeBatch)
        m_beforeBatch();
    Slot& slot = m_slots[m_nextSlot++ % m_slots.size()];
    m_busy = true;
    bool clears = reduces() && m_total.count() == 0;
    enqueue(slices, slot, clears, sink);
    noteReduced(slices, sink);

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

int Pipeline::resultsOf(const Slices& slices)
{
    return hasVolumes() ? m_rings.walk().results() : slices.count();
}

void Pipeline::noteReduced(const Slices& slices, Sink& sink)
{
    m_reducedShape = m_program->plan.input();
    if (!reduces())
        return;
    if (slices.count() > 0) {
        m_reducedExtras = {.firstSlice = slices.extras().slice(slices.count() - 1),
                           .parameters = slices.extras().parameters};
    }
    m_total.noteAdded(*m_program, extrasAfterFold(), resultsOf(slices), sink);
}

// The steps after a reduction read only arrays of one plane.
Extras Pipeline::extrasAfterFold()
{
    return m_heldArrays.complete(m_program->plan, m_reducedExtras, [](int) { return Batch(); });
}

// The total is cleared with the first result that goes into it, and clears then becomes false.
void Pipeline::enqueue(const Slices& slices, Slot& slot, bool& clears, Sink& sink)
{
    const bool uploads = slices.count() > 0 && slices.place() != m_place;
    const bool hasResults = resultsOf(slices) > 0;
    acquire(slot, slices.count(), uploads, &sink, currentTurn());
    if (uploads)
        upload(slices, slot);
    if (slot.isDownloading)
        m_queue->after(*slot.downloaded);
    if (hasResults && std::exchange(clears, false))
        m_queue->launch(*m_program->forSlice().clear, m_total.withCarries(), m_total.withCarries(),
                        nullptr);
    const auto planesOf = [&](int launch) -> const Batch& {
        return launch != Program::input ? m_views.targets[launch]
               : uploads                ? m_views.input
                                        : slices.head();
    };
    const Extras extras = m_heldArrays.complete(m_program->plan, slices.extras(), [&](int array) {
        if (slices.count() == 0)
            return Batch();
        return uploads && !m_program->plan.arrays[array]->isResident
                   ? m_views.arrays[array]
                   : slices.extras().array(array, slices.count());
    });
    const Program::Chain& chain = m_program->forSlice();
    m_rings.keepDelayedArrays(extras);
    for (int i = 0; i < std::ssize(chain.launches); ++i) {
        const Program::Launch& launch = chain.launches[i];
        m_rings.launch(launch, *launch.kernel, planesOf(launch.source), planesOf(i),
                       m_views.scratch, extras);
    }
    for (std::size_t level = 0; level < m_views.results.size(); ++level)
        m_views.results[level] = reduces() ? m_total.plane() : planesOf(chain.results[level]);
    if (hasResults)
        deliver(slot, sink);
    if (uploads && m_uploads && !(hasResults && overlapsDownloads())) {
        m_queue->mark(*slot.computed);
        slot.isComputing = true;
    }
}

void Pipeline::upload(const Slices& slices, Slot& slot)
{
    const auto copyOn = [&](Queue& queue) {
        queue.copy(slices.head(), m_views.input);
        for (const int i : m_uploadedArrays)
            queue.copy(slices.extras().array(i, slices.count()), m_views.arrays[i]);
    };
    if (!m_uploads)
        return copyOn(*m_queue);
    // A pool's memory exists only in the order of the main queue, and a graph starts from it.
    if (m_pool || (m_strategy.graph && !slot.isComputing)) {
        m_queue->mark(*slot.computed);
        slot.isComputing = true;
    }
    if (slot.isComputing)
        m_uploads->after(*slot.computed);
    copyOn(*m_uploads);
    m_uploads->mark(*slot.uploaded);
    m_queue->after(*slot.uploaded);
}

void Pipeline::deliver(Slot& slot, Sink& sink)
{
    const bool givesCopy = m_strategy.downloads && sink.wants() == Place::Host;
    if (!reduces() && !givesCopy)
        takeInOrder(sink, m_views.results, *m_queue);
    if (!m_strategy.downloads)
        return;
    Queue& queue = overlapsDownloads() ? *m_downloads : *m_queue;
    if (overlapsDownloads()) {
        m_queue->mark(*slot.computed);
        queue.after(*slot.computed);
    }
    for (std::size_t level = 0; level < m_views.results.size(); ++level)
        queue.copy(m_views.results[level], m_views.onHost[level]);
    if (overlapsDownloads()) {
        queue.mark(*slot.downloaded);
        slot.isComputing = slot.isDownloading = true;
    }
    if (!reduces() && givesCopy)
        takeInOrder(sink, m_views.onHost, queue);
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
    return m_downloads && !reduces() && m_program->forSlice().results[0] != Program::input;
}

} // namespace slicewise
