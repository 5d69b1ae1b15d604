#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/program.h"
#include "gpu/core/sink.h"
#include "gpu/core/strategy.h"

#include <map>
#include <tuple>

namespace slicewise {

// The body of the loop over slices. The caller owns the loop itself, and its input, which a
// StagedInput puts where the strategy wants it:
//
//     for (...) pipeline.push(slices, sink);
//     pipeline.finish(sink);
//     pipeline.drain();
class Pipeline {
public:
    // Throws DeviceUnavailable if the device cannot run the strategy.
    Pipeline(Device& device, const Recipe& recipe, Strategy strategy);

    // It keeps its buffers, and starts a new reduction.
    void setRecipe(const Recipe& recipe);

    // Makes the kernels and buffers that the first push of such a batch would make, and returns how
    // many of its slices are best pushed at a time.
    int prepare(const Shape& shape, int count, Place place);

    // The same for these very slices, so it builds their graphs too.
    int prepare(const Batch& slices);

    // The slices must stay as they are until drain() or mark(). If the recipe reduces, they go into
    // the running total and the sink gets nothing.
    void push(const Batch& slices, Sink& sink);

    // If the recipe reduces, gives the sink the reduction of the slices so far.
    void finish(Sink& sink);

    // The next push starts a new reduction.
    void restart() { m_reducedCount = 0; }

    void drain();

    // Once the event has been passed, the slices pushed so far may change.
    void mark(Event& event) { m_queue->mark(event); }

private:
    // What one slice in flight has to itself. Kernels run in order, so they share the rest.
    struct Slot {
        Buffer input;
        Buffer result;
        Buffer onHost;
        std::unique_ptr<Event> uploaded;
        std::unique_ptr<Event> computed;
        std::unique_ptr<Event> downloaded;
        bool isComputing = false; // These say that the event has been marked since the last drain.
        bool isDownloading = false;
    };

    // The buffers of one push.
    struct Views {
        Batch input;
        std::vector<Batch> targets; // One for each step.
        std::byte* scratch = nullptr;
        Batch onHost;
    };

    struct Replay {
        std::unique_ptr<Graph> graph;
        Batch result;
    };

    void compile(const Shape& shape);
    int slicesAtATime(int count, Place place) const;
    void acquire(Slot& slot, int count, bool uploads);
    void release(Slot& slot);
    Buffer& resultOf(Slot& slot);
    Batch enqueue(const Batch& slices, Slot& slot, bool clears, Sink& sink);
    void upload(const Batch& slices, Slot& slot);
    void deliver(const Batch& result, Slot& slot, Sink& sink);
    void joinDownloads();
    void pushChunk(const Batch& slices, Sink& sink);
    void pushGraph(const Batch& slices, Sink& sink);
    const Replay& graphFor(const Batch& slices, bool clears);
    bool overlapsDownloads() const;
    Buffer makeSliceBuffer();

    Device& m_device;
    Recipe m_recipe;
    Strategy m_strategy;
    Place m_place;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Queue> m_uploads; // These two exist only with several slices in flight.
    std::unique_ptr<Queue> m_downloads;
    std::unique_ptr<MemoryResource> m_memory;
    std::unique_ptr<MemoryResource> m_pool;
    std::unique_ptr<MemoryResource> m_hostMemory;
    std::optional<Program> m_program;

    std::vector<Slot> m_slots;
    std::vector<Buffer> m_between; // The outputs of all steps but the last.
    Buffer m_scratch;
    Buffer m_total;
    Buffer m_finished;
    Views m_views;
    Batch m_totalView;
    int m_largestChunk = 0;

    // By the slices' address, count and stride, and whether they start a reduction.
    std::map<std::tuple<std::byte*, int, std::size_t, bool>, Replay> m_graphs;

    std::size_t m_nextSlot = 0;
    int m_reducedCount = 0;
    bool m_busy = false;
};

} // namespace slicewise
