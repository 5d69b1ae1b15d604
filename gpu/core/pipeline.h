#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/plan.h"
#include "gpu/core/sink.h"
#include "gpu/core/strategy.h"

namespace slicewise {

// The body of the loop over slices. The caller owns the loop itself:
//
//     for (...) pipeline.push(slices, sink);
//     pipeline.finish(sink);
//     pipeline.drain();
class Pipeline {
public:
    Pipeline(Device& device, const Recipe& recipe, Strategy strategy);

    // Does the set-up that the first push of such a batch would do, and returns how many of its
    // slices go through the device at a time.
    int prepare(const Shape& shape, int count, Place place);

    // The slices must stay as they are until drain(). If the recipe reduces, they go into the
    // running total and the sink gets nothing.
    void push(const Batch& slices, Sink& sink);

    // If the recipe reduces, gives the sink the reduction of the slices so far.
    void finish(Sink& sink);

    // The next push starts a new reduction.
    void restart() { m_reducedCount = 0; }

    void drain();

private:
    struct Step {
        std::unique_ptr<Kernel> kernel;
        Shape out;
        bool reduces = false;
        Batch target = {};
    };

    void compile(const Shape& shape);
    void requireMemory(std::size_t bytes, const Plan& plan) const;
    int slicesAtATime(int count, Place place) const;
    void acquire(int count, bool uploads);
    void release();
    void pushChunk(const Batch& slices, Sink& sink);
    Buffer makeBuffer(Lifetime lifetime);

    Device& m_device;
    Recipe m_recipe;
    Strategy m_strategy;
    Place m_place;
    Lifetime m_sliceLifetime;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;

    std::optional<Plan> m_plan;
    std::vector<Step> m_steps;
    std::unique_ptr<Kernel> m_clear;

    Buffer m_input;
    std::vector<Buffer> m_outputs; // One for each step.
    Buffer m_scratch;
    Buffer m_total;
    Buffer m_finished;
    Batch m_inputView;
    Batch m_totalView;
    std::byte* m_scratchView = nullptr;

    int m_reducedCount = 0;
    bool m_busy = false;
};

} // namespace slicewise
