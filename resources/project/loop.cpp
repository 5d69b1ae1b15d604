// The strategy @STRATEGY@. @SUMMARY@

#include "loop.h"

#include <algorithm>
//@if stagesPinned
#include <cstring>
//@end

namespace {

class SliceLoop final : public Loop {
public:
    explicit SliceLoop(Recipe& recipe) : m_recipe(recipe) { }

    void pass(const Taker& take) override
    {
//@if graph
//@if reduces
        const size_t together = batchesInGraph;
//@else
        // Each result is gone when the next is made, so a graph must stop for whoever wants it.
        const size_t together = take ? 1 : batchesInGraph;
//@end
        for (size_t first = 0; first < m_batches.size(); first += together) {
            const Graph& graph = graphOf(first, together);
            CHECK(cudaGraphLaunch(graph.executable, m_stream));
//@if !reduces
            if (take)
                take(graph.results, m_stream);
//@end
//@if waits
            CHECK(cudaStreamSynchronize(m_stream));
//@end
        }
//@else
//@if reduces
        m_recipe.restartTotal();
//@end
        for (const Slices& batch : m_batches) {
//@if !once
            allocate(sizesOf(batch));
//@end
//@if reduces
            enqueue(batch);
//@else
            const std::vector<Planes> results = enqueue(batch);
            if (take)
                take(results, m_stream);
//@end
//@if pool
            release(); // A pool frees in the stream's order, so nothing need be finished yet.
//@end
//@if waitsEachTime
            CHECK(cudaStreamSynchronize(m_stream));
//@end
//@if everyIteration
            release();
//@end
        }
//@end
//@if reduces
        const std::vector<Planes>& results = m_recipe.finishTotal(m_stream);
        if (take)
            take(results, m_stream);
//@end
        CHECK(cudaStreamSynchronize(m_stream));
    }

    void setUp(const Stack& stack)
    {
        CHECK(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking));
//@if overlaps
        CHECK(cudaStreamCreateWithFlags(&m_uploads, cudaStreamNonBlocking));
        for (Slot& slot : m_slots) {
            CHECK(cudaEventCreateWithFlags(&slot.uploaded, cudaEventDisableTiming));
            CHECK(cudaEventCreateWithFlags(&slot.computed, cudaEventDisableTiming));
        }
//@end
//@if keepsPool

        // By default a pool gives its free memory back whenever the host waits.
        int device = 0;
        cudaMemPool_t pool = nullptr;
        uint64_t keepAll = UINT64_MAX;
        CHECK(cudaGetDevice(&device));
        CHECK(cudaDeviceGetDefaultMemPool(&pool, device));
        CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keepAll));
//@end
//@if stages

        size_t bytes = 0;
        m_staged = stack.runs;
        for (Slices& run : m_staged) {
            for (Planes& input : run.inputs) {
//@if resident
                input = laidOut(input);
//@end
                bytes += roundUp(bytesOf(input), 256);
            }
        }
//@if resident
        CHECK(cudaMalloc(&m_wholeStack, bytes));
//@else
        // Only copies from pinned memory overlap anything.
        CHECK(cudaMallocHost(&m_wholeStack, bytes));
//@end
        char* next = static_cast<char*>(m_wholeStack);
        for (Slices& run : m_staged) {
            for (Planes& input : run.inputs) {
                input.data = next;
                next += roundUp(bytesOf(input), 256);
            }
        }
        cutIntoBatches(m_staged);
//@else
        cutIntoBatches(stack.runs);
//@end
//@if once

        Sizes largest;
        for (const Slices& batch : m_batches) {
            const Sizes own = sizesOf(batch);
            growTo(own.inputs, largest.inputs);
            growTo(own.buffers, largest.buffers);
        }
        allocate(largest);
//@end
//@if downloads

        size_t hostBytes = 0;
        for (const Slices& batch : m_batches)
            hostBytes = std::max(hostBytes, m_recipe.returnedBytes(batch));
//@if pinned
        CHECK(cudaMallocHost(&m_onHost, hostBytes));
//@else
        m_pageable.resize(hostBytes);
        m_onHost = m_pageable.data();
//@end
//@end
//@if graph

        for (size_t first = 0; first < m_batches.size(); first += batchesInGraph)
            graphOf(first, batchesInGraph);
//@end
    }

    void load(const Stack& stack) override
    {
//@if stages
        for (size_t run = 0; run < m_staged.size(); ++run) {
            for (size_t i = 0; i < m_staged[run].inputs.size(); ++i) {
                const Planes& given = stack.runs[run].inputs[i];
//@if resident
                copyAsync(m_staged[run].inputs[i], given, cudaMemcpyHostToDevice, m_stream);
//@else
                std::memcpy(m_staged[run].inputs[i].data, given.data, bytesOf(given));
//@end
            }
        }
//@if resident
        CHECK(cudaStreamSynchronize(m_stream));
//@end
//@else
        cutIntoBatches(stack.runs);
//@end
    }

    // The statuses are dropped, since this may run because of another error.
    ~SliceLoop() override
    {
        cudaStreamSynchronize(m_stream);
//@if graph
        for (auto& [range, graph] : m_graphs)
            cudaGraphExecDestroy(graph.executable);
//@end
        for (void* buffer : m_buffers)
            cudaFree(buffer);
//@if uploads
        for (Slot& slot : m_slots) {
            for (void* input : slot.inputs)
                cudaFree(input);
//@if overlaps
            cudaEventDestroy(slot.uploaded);
            cudaEventDestroy(slot.computed);
//@end
        }
//@end
//@if resident
        cudaFree(m_wholeStack);
//@end
//@if stagesPinned
        cudaFreeHost(m_wholeStack);
//@end
//@if downloads
//@if pinned
        cudaFreeHost(m_onHost);
//@end
//@end
//@if overlaps
        cudaStreamDestroy(m_uploads);
//@end
        cudaStreamDestroy(m_stream);
    }

private:
    // In bytes.
    struct Sizes {
        std::vector<size_t> inputs;
        std::vector<size_t> buffers;
    };
//@if once

    static void growTo(const std::vector<size_t>& wanted, std::vector<size_t>& sizes)
    {
        sizes.resize(std::max(sizes.size(), wanted.size()));
        for (size_t i = 0; i < wanted.size(); ++i)
            sizes[i] = std::max(sizes[i], wanted[i]);
    }
//@end
//@if uploads

    // What a slice that is on its way has to itself.
    struct Slot {
        std::vector<void*> inputs;
//@if overlaps
        cudaEvent_t uploaded = nullptr;
        cudaEvent_t computed = nullptr;
//@end
    };

    // The driver sends a small plane row by row unless its rows are packed.
    static Planes roomFor(const Planes& input)
    {
        return bytesOf(input) <= 65536 ? packed(input) : laidOut(input);
    }
//@end

    std::vector<Planes> enqueue(const Slices& batch)
    {
//@if uploads
//@if overlaps
        Slot& slot = m_slots[m_turn++ % slots];
//@if pool
        // A pool's memory exists only in the stream's order.
        CHECK(cudaEventRecord(slot.computed, m_stream));
//@end
        // The kernels must be done with the slot's last slice.
        CHECK(cudaStreamWaitEvent(m_uploads, slot.computed));
//@else
        Slot& slot = m_slots[0];
//@end
        Slices onDevice = batch;
        for (size_t i = 0; i < batch.inputs.size(); ++i) {
            onDevice.inputs[i] = at(roomFor(batch.inputs[i]), slot.inputs[i]);
            copyAsync(onDevice.inputs[i], batch.inputs[i], cudaMemcpyHostToDevice,
                      @UPLOAD_STREAM@);
        }
//@if overlaps
        CHECK(cudaEventRecord(slot.uploaded, m_uploads));
        CHECK(cudaStreamWaitEvent(m_stream, slot.uploaded));
//@end
        std::vector<Planes> results = m_recipe.launch(onDevice, m_buffers, m_stream);
//@if overlaps
        CHECK(cudaEventRecord(slot.computed, m_stream));
//@end
//@else
        std::vector<Planes> results = m_recipe.launch(batch, m_buffers, m_stream);
//@end
//@if downloads
        char* next = static_cast<char*>(m_onHost);
        for (const Planes& result : results) {
            copyAsync(at(packed(result), next), result, cudaMemcpyDeviceToHost, m_stream);
            next += bytesOf(packed(result));
        }
//@end
        return results;
    }

    void allocate(const Sizes& sizes)
    {
//@if uploads
//@if once
        for (Slot& slot : m_slots) {
            for (const size_t bytes : sizes.inputs)
                CHECK(cudaMalloc(&slot.inputs.emplace_back(), bytes));
        }
//@else
        for (const size_t bytes : sizes.inputs)
            CHECK(@MALLOC@(&m_slots[@SLOT@].inputs.emplace_back(), bytes@ON_STREAM@));
//@end
//@end
        for (const size_t bytes : sizes.buffers)
            CHECK(@MALLOC@(&m_buffers.emplace_back(), bytes@ON_STREAM@));
    }
//@if !once

    void release()
    {
        for (; !m_buffers.empty(); m_buffers.pop_back())
            CHECK(@FREE@(m_buffers.back()@ON_STREAM@));
//@if uploads
        for (Slot& slot : m_slots) {
            for (; !slot.inputs.empty(); slot.inputs.pop_back())
                CHECK(@FREE@(slot.inputs.back()@ON_STREAM@));
        }
//@end
    }
//@end

    Sizes sizesOf(const Slices& batch)
    {
        Sizes sizes;
//@if uploads
        for (const Planes& input : batch.inputs)
            sizes.inputs.push_back(bytesOf(roomFor(input)));
//@end
        for (const size_t bytes : m_recipe.planFor(batch).bufferBytes)
            sizes.buffers.push_back(bytes * batch.count());
        return sizes;
    }

    void cutIntoBatches(const std::vector<Slices>& runs)
    {
        m_batches.clear();
//@if batched
        size_t freeBytes = 0;
        size_t allBytes = 0;
        CHECK(cudaMemGetInfo(&freeBytes, &allBytes));
        for (const Slices& run : runs) {
            // A batch takes at most a sixteenth of the card's memory.
            const Sizes one = sizesOf(part(run, 0, 1));
            size_t each = 1;
            for (const auto* list : {&one.inputs, &one.buffers}) {
                for (const size_t bytes : *list)
                    each += bytes;
            }
            const int most = int(std::clamp<size_t>(
                std::min<size_t>(allBytes / 16, 4UL << 30) / each, 1, @LONGEST_BATCH@));
            for (int first = 0; first < run.count(); first += most)
                m_batches.push_back(part(run, first, std::min(most, run.count() - first)));
        }
//@else
        for (const Slices& run : runs) {
            for (int i = 0; i < run.count(); ++i)
                m_batches.push_back(part(run, i, 1));
        }
//@end
    }
//@if graph

    // A replay cannot be interrupted, so each graph is kept short.
    static constexpr size_t batchesInGraph = @BATCHES_IN_GRAPH@;

    struct Graph {
        cudaGraphExec_t executable = nullptr;
        std::vector<Planes> results; // Of its last batch.
    };

    const Graph& graphOf(size_t first, size_t count)
    {
        Graph& graph = m_graphs[{first, count}];
        if (graph.executable)
            return graph;

        cudaGraph_t recorded = nullptr;
        CHECK(cudaStreamBeginCapture(m_stream, cudaStreamCaptureModeThreadLocal));
        try {
//@if overlaps
            for (Slot& slot : m_slots) // This brings the uploads into the capture.
                CHECK(cudaEventRecord(slot.computed, m_stream));
//@end
            for (size_t i = first; i < std::min(first + count, m_batches.size()); ++i)
                graph.results = enqueue(m_batches[i]);
        } catch (...) {
            if (cudaStreamEndCapture(m_stream, &recorded) == cudaSuccess)
                cudaGraphDestroy(recorded);
            throw;
        }
        CHECK(cudaStreamEndCapture(m_stream, &recorded));
        const cudaError_t instantiated = cudaGraphInstantiate(&graph.executable, recorded);
        CHECK(cudaGraphDestroy(recorded));
        CHECK(instantiated);
        return graph;
    }
//@end

    Recipe& m_recipe;
    cudaStream_t m_stream = nullptr;
    std::vector<Slices> m_batches; // What each turn of the loop takes.
    std::vector<void*> m_buffers;
//@if uploads
    static constexpr size_t slots = @SLOTS@;
    Slot m_slots[slots];
//@end
//@if overlaps
    size_t m_turn = 0;
    cudaStream_t m_uploads = nullptr;
//@end
//@if stages
    void* m_wholeStack = nullptr;
    std::vector<Slices> m_staged;
//@end
//@if downloads
    void* m_onHost = nullptr;
//@if !pinned
    std::vector<char> m_pageable;
//@end
//@end
//@if graph
    std::map<std::pair<size_t, size_t>, Graph> m_graphs;
//@end
};

} // namespace

std::unique_ptr<Loop> makeLoop(Recipe& recipe, const Stack& stack)
{
    auto loop = std::make_unique<SliceLoop>(recipe);
    loop->setUp(stack);
    return loop;
}
