#pragma once

#include "gpu/core/memory_need.h"
#include "gpu/core/slices.h"
#include "gpu/engine/graph_cache.h"
#include "gpu/engine/program_cache.h"
#include "gpu/engine/running_total.h"
#include "gpu/engine/strategy.h"

namespace slicewise {

// The body of the loop over slices. The caller owns the loop itself, and its input, which a
// StagedInput puts where the strategy wants it:
//
//     for (...) pipeline.push(slices, sink);
//     pipeline.finish(sink);
//     pipeline.drain();
//
// Slices may change in size. Buffers that persist grow to the largest, and are then reused.
class Pipeline {
public:
    // Throws DeviceUnavailable if the device cannot run the strategy.
    Pipeline(Device& device, const Recipe& recipe, Strategy strategy);

    // It keeps its buffers, and starts a new reduction.
    void setRecipe(const Recipe& recipe);

    // The slices from now on are of this channel. That matters only after a prepass.
    void setChannel(int channel);

    // What it would yet allocate for so many slices, were they pushed one at a time. It makes their
    // kernels, and no buffer. A sink has room if it offers a destination for every result.
    MemoryNeed memoryFor(const Shape& shape, int count, Place place, bool sinkHasRoom = false);

    // Makes the kernels and buffers that the first push of such a batch would make, and returns how
    // many of its slices are best pushed at a time: fewer, if memory is short.
    int prepare(const Shape& shape, int count, Place place);

    // The same for these very slices, so it builds their graphs too.
    int prepare(const Slices& slices);

    // The slices must stay as they are until drain() or mark(). The sink gets the levels of each
    // in turn, or nothing if they go into a running total.
    void push(const Slices& slices, Sink& sink);

    // If the recipe reduces, gives the sink the reduction of the slices so far.
    void finish(Sink& sink);

    // The next push starts a new reduction.
    void restart() { m_total.restart(); }
    bool hasReducedAny() const { return !m_total.isEmpty(); }
    const Shape& reducedShape() const { return m_reducedShape; } // Of the last of those slices.

    void drain();

    // Call the first before any push. The second waits for the slices so far.
    void countLostValues();
    LostValues lostValues();

    // Once the event has been passed, the slices pushed so far may change.
    void mark(Event& event) { m_queue->mark(event); }

    // Where its kernels run.
    Queue& queue() { return *m_queue; }

    // Makes sure that no push of so many slices, of this shape or smaller, needs more scratch
    // memory.
    void reserveScratch(const Shape& shape, int count);

private:
    // What one slice in flight has to itself. Kernels run in order, so they share the rest.
    struct Slot {
        Buffer input;
        std::vector<Buffer> results; // These two are by level.
        std::vector<Buffer> onHost;
        std::unique_ptr<Event> uploaded;
        std::unique_ptr<Event> computed;
        std::unique_ptr<Event> downloaded;
        bool isComputing = false; // These say that the event has been marked since the last drain.
        bool isDownloading = false;
    };

    // The buffers of one push.
    struct Views {
        Batch input;
        std::vector<Batch> targets; // One for each launch.
        std::byte* scratch = nullptr;
        std::vector<Batch> results; // By level, or else the running total.
        std::vector<Batch> onHost;
    };

    const Program& programFor(const Shape& shape);
    void compile(const Shape& shape);
    void prepareGraphs(const Slices& slices, int perPush);
    MemoryNeed heldMemory() const;
    std::size_t bytesPerSlice(Place place) const;
    int slicesAtATime(int count, Place place) const;
    template <class Visit>
    void forEachChunk(const Slices& slices, Visit visit);
    void acquire(Slot& slot, int count, bool uploads, Sink* offering = nullptr);
    void release(Slot& slot);
    Buffer& resultOf(Slot& slot, int level);
    void enqueue(const Batch& slices, Slot& slot, bool clears, Sink& sink);
    void upload(const Batch& slices, Slot& slot);
    void deliver(Slot& slot, Sink& sink);
    void joinDownloads();
    void pushWithinFold(const Slices& slices, Sink& sink);
    void pushChunk(const Batch& slices, Sink& sink);
    void noteReduced(const Slices& slices);
    void pushGraph(const Slices& slices, Sink& sink);
    const GraphCache::Replay& graphFor(const Slices& slices, bool clears);
    void dropStaleGraphs();
    bool reduces() const { return m_reduces; }
    bool overlapsDownloads() const;
    Buffer makeSliceBuffer();

    Device& m_device;
    Strategy m_strategy;
    Place m_place;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Queue> m_uploads; // These two exist only with several slices in flight.
    std::unique_ptr<Queue> m_downloads;
    std::unique_ptr<MemoryResource> m_memory;
    std::unique_ptr<MemoryResource> m_pool;
    std::unique_ptr<MemoryResource> m_hostMemory;
    ProgramCache m_programs;
    const Program* m_program = nullptr;
    bool m_reduces = m_programs.recipe().reduces();

    std::vector<Slot> m_slots;
    std::vector<Buffer> m_between;           // For the launches that make no result.
    std::vector<std::size_t> m_betweenBytes; // For one slice of the current program.
    Buffer m_scratch;
    Buffer m_lost;
    RunningTotal m_total;
    Shape m_reducedShape;
    Views m_views;
    GraphCache m_graphs;

    std::size_t m_batchBytes = m_device.capabilities().batchBytes;
    std::size_t m_nextSlot = 0;
    bool m_busy = false;
};

} // namespace slicewise
