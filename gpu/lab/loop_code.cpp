#include "gpu/lab/loop_code.h"

#include "gpu/lab/grids/grid_code.h"

#include <fmt/core.h>

#include <algorithm>

namespace slicewise {
namespace {

class LoopWriter {
public:
    explicit LoopWriter(const Strategy& strategy)
        : m_strategy(strategy),
          m_uploads(strategy.input == Residence::Host),
          m_overlaps(strategy.inFlight > 1 && m_uploads),
          m_isOnce(strategy.allocation == Allocation::Once),
          m_pools(!m_isOnce && strategy.allocation != Allocation::EveryIteration)
    {
        if (m_uploads)
            m_buffers.emplace_back("in", m_overlaps && m_isOnce ? "inBytes * slots" : "inBytes");
        if (!strategy.fused)
            m_buffers.emplace_back("mid", "outBytes");
        m_buffers.emplace_back("out", "outBytes");
        declare();
        setUp();
        loop();
        cleanUp();
    }

    std::vector<CodeLine> lines;

private:
    void add(const std::string& text) { lines.push_back({std::string(2 * m_depth, ' ') + text}); }

    void addIf(bool wanted, std::initializer_list<const char*> texts)
    {
        for (const char* text : texts) {
            if (wanted)
                add(text);
        }
    }

    void declare()
    {
        addIf(!m_strategy.fused, {"__global__ void resize(char* in, char* out);",
                                  "__global__ void edges(char* in, char* out);"});
        addIf(m_strategy.fused, {"__global__ void fused(char* in, char* out);"});
        addIf(m_strategy.layout == Layout::Pitched, {"// Device rows are padded to 128 bytes."});
        addIf(m_strategy.batched, {"// Sizes are of a batch: grid.z slices."});
        add("void run(char* stack, char* result, int n,");
        add("         size_t inBytes, size_t outBytes,");
        add("         dim3 grid, dim3 block, cudaStream_t s) {");
        ++m_depth;
        for (const auto& [name, bytes] : m_buffers)
            add(fmt::format("char* {};", name));
    }

    void setUp()
    {
        addIf(m_strategy.pinned && m_uploads, {"cudaHostRegister(stack, n * inBytes, 0);"});
        addIf(m_strategy.pinned && m_strategy.downloads,
              {"cudaHostRegister(result, outBytes, 0);"});
        addIf(!m_uploads, {"char* all;", "cudaMalloc(&all, n * inBytes);",
                           "cudaMemcpyAsync(all, stack, n * inBytes,",
                           "                cudaMemcpyHostToDevice, s);"});
        addIf(m_strategy.allocation == Allocation::Pool,
              {"cudaMemPool_t pool;", "cudaDeviceGetDefaultMemPool(&pool, 0);",
               "size_t keep = ~size_t(0);", "cudaMemPoolSetAttribute(pool,",
               "    cudaMemPoolAttrReleaseThreshold, &keep);"});
        if (m_overlaps)
            add(fmt::format("const int slots = {};", m_strategy.inFlight));
        addIf(m_overlaps,
              {"cudaStream_t up;", "cudaStreamCreate(&up);", "cudaEvent_t ready, done[slots];",
               "cudaEventCreate(&ready);", "for (auto& e : done) cudaEventCreate(&e);"});
        if (m_isOnce)
            allocate();
        addIf(m_strategy.graph,
              {"cudaStreamBeginCapture(s,", "    cudaStreamCaptureModeThreadLocal);"});
        addIf(m_overlaps, {"for (auto& e : done) cudaEventRecord(e, s);"});
    }

    void loop()
    {
        add(m_strategy.batched ? "for (int i = 0; i < n; ++i) { // Each batch"
                               : "for (int i = 0; i < n; ++i) {");
        ++m_depth;
        if (!m_isOnce)
            allocate();
        addIf(!m_uploads, {"char* slice = all + i * inBytes;"});
        if (m_uploads)
            add(m_overlaps && m_isOnce ? "char* slice = in + i % slots * inBytes;"
                                       : "char* slice = in;");
        addIf(m_overlaps && m_pools, {"cudaEventRecord(done[i % slots], s);"});
        addIf(m_overlaps, {"cudaStreamWaitEvent(up, done[i % slots]);"});
        if (m_uploads) {
            add("cudaMemcpyAsync(slice, stack + i * inBytes,");
            add(fmt::format("    inBytes, cudaMemcpyHostToDevice, {});", m_overlaps ? "up" : "s"));
        }
        addIf(m_overlaps, {"cudaEventRecord(ready, up);", "cudaStreamWaitEvent(s, ready);"});
        addIf(m_strategy.fused, {"fused<<<grid, block, 0, s>>>(slice, out);"});
        addIf(!m_strategy.fused, {"resize<<<grid, block, 0, s>>>(slice, mid);",
                                  "edges<<<grid, block, 0, s>>>(mid, out);"});
        addIf(m_overlaps, {"cudaEventRecord(done[i % slots], s);"});
        addIf(m_strategy.downloads,
              {"cudaMemcpyAsync(result, out,", "    outBytes, cudaMemcpyDeviceToHost, s);"});
        if (m_pools)
            release();
        const bool frees = !m_isOnce && !m_pools;
        addIf(frees || (m_strategy.waits && !m_strategy.graph), {"cudaStreamSynchronize(s);"});
        if (frees)
            release();
        --m_depth;
        add("}");
    }

    void cleanUp()
    {
        addIf(m_strategy.graph,
              {"cudaGraph_t graph;", "cudaStreamEndCapture(s, &graph);", "cudaGraphExec_t pass;",
               "cudaGraphInstantiate(&pass, graph);", "cudaGraphLaunch(pass, s); // Each pass"});
        addIf(!m_strategy.waits || m_strategy.graph, {"cudaStreamSynchronize(s);"});
        addIf(m_strategy.graph, {"cudaGraphExecDestroy(pass);", "cudaGraphDestroy(graph);"});
        if (m_isOnce)
            release();
        addIf(m_overlaps, {"for (auto& e : done) cudaEventDestroy(e);", "cudaEventDestroy(ready);",
                           "cudaStreamDestroy(up);"});
        addIf(!m_uploads, {"cudaFree(all);"});
        addIf(m_strategy.pinned && m_uploads, {"cudaHostUnregister(stack);"});
        addIf(m_strategy.pinned && m_strategy.downloads, {"cudaHostUnregister(result);"});
        --m_depth;
        add("}");
    }

    void allocate()
    {
        for (const auto& [name, bytes] : m_buffers)
            add(m_pools ? fmt::format("cudaMallocAsync(&{}, {}, s);", name, bytes)
                        : fmt::format("cudaMalloc(&{}, {});", name, bytes));
    }

    void release()
    {
        for (const auto& [name, bytes] : m_buffers)
            add(m_pools ? fmt::format("cudaFreeAsync({}, s);", name)
                        : fmt::format("cudaFree({});", name));
    }

    const Strategy& m_strategy;
    bool m_uploads;
    bool m_overlaps;
    bool m_isOnce;
    bool m_pools;
    std::vector<std::pair<const char*, const char*>> m_buffers; // Names and sizes.
    std::size_t m_depth = 0;
};

} // namespace

std::vector<std::vector<CodeLine>> loopCode(std::span<const Strategy> strategies)
{
    std::vector<std::vector<CodeLine>> loops;
    for (const Strategy& strategy : strategies)
        loops.push_back(strategy.holdsGrids() ? gridCode(strategy) : LoopWriter(strategy).lines);
    // The indentation counts, so a call that moves into the loop is marked.
    for (std::size_t i = 0; i < loops.size() && loops.size() > 1; ++i) {
        const std::vector<CodeLine>& other = loops[i == 0 ? 1 : i - 1];
        for (CodeLine& line : loops[i])
            line.differs = std::ranges::find(other, line.text, &CodeLine::text) == other.end();
    }
    return loops;
}

} // namespace slicewise
