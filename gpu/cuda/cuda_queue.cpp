#include "gpu/cuda/cuda_queue.h"

#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/gate.h"
#include "gpu/cuda/nvtx_range.h"

#include <algorithm>

namespace slicewise::cuda {
namespace {

class CudaEvent final : public Event {
public:
    explicit CudaEvent(EventUse use)
    {
        cudaEvent_t event = nullptr;
        check(cudaEventCreateWithFlags(&event, use == EventUse::Timing ? cudaEventDefault
                                                                       : cudaEventDisableTiming),
              "create a CUDA event");
        m_event.reset(event);
    }

    double secondsSince(const Event& earlier) const override
    {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, handleOf(earlier), m_event.get()),
              "read the GPU's clock");
        return milliseconds / 1000.0;
    }

    void wait() const override
    {
        const NvtxRange range("wait");
        check(cudaEventSynchronize(m_event.get()), "finish the GPU's work");
    }

    static cudaEvent_t handleOf(const Event& event)
    {
        return static_cast<const CudaEvent&>(event).m_event.get();
    }

private:
    EventHandle m_event;
};

struct CudaGraph final : Graph {
    Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
};

LaunchBudget budgetOfCurrentCard()
{
    int card = 0;
    check(cudaGetDevice(&card), "ask which GPU is in use");
    const auto ask = [card](cudaDeviceAttr attribute) {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, attribute, card), "ask how fast the GPU is");
        return value;
    };
    return LaunchBudget::ofCard(ask(cudaDevAttrMultiProcessorCount),
                                ask(cudaDevAttrSingleToDoublePrecisionPerfRatio));
}

class CudaQueue final : public Queue {
public:
    explicit CudaQueue(std::size_t maxPitch) : m_maxPitch(maxPitch)
    {
        check(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking), "create a CUDA stream");
        m_ownStream.reset(m_stream);
    }

    void copy(const Batch& from, const Batch& to) override
    {
        const NvtxRange range(from.first.place == to.first.place ? "copy"
                              : to.first.place == Place::Host    ? "download"
                                                                 : "upload");
        const std::size_t height = from.shape().height;
        if (from.isSeamless() && (from.count == 1 || to.stride == to.first.pitch * height)) {
            copyRows(from.first, to.first, height * from.count);
            return;
        }
        for (int i = 0; i < from.count; ++i)
            copyRows(from[i], to[i], height);
    }

    void launch(Kernel& kernel, const Batch& in, const Batch& out, std::byte* scratch,
                const Extras& extras) override
    {
        const NvtxRange range("compute");
        static_cast<CudaKernel&>(kernel).launchInParts(in, out, scratch,
                                                       {m_stream, nullptr, m_budget, extras});
    }

    // A copy from ordinary memory waits for the stream, unless it is small enough to be staged.
    void writeTable(std::span<const std::byte> bytes, std::byte* to) override
    {
        constexpr std::size_t staged = 64 << 10;
        for (std::size_t done = 0; done < bytes.size(); done += staged) {
            check(cudaMemcpyAsync(to + done, bytes.data() + done,
                                  std::min(staged, bytes.size() - done), cudaMemcpyHostToDevice,
                                  m_stream),
                  "upload a kernel's table");
        }
    }

    void mark(Event& event) override
    {
        check(cudaEventRecord(CudaEvent::handleOf(event), m_stream), "record a CUDA event");
    }

    void after(const Event& event) override
    {
        check(cudaStreamWaitEvent(m_stream, CudaEvent::handleOf(event)), "order two CUDA streams");
    }

    void wait() override
    {
        const NvtxRange range("wait");
        check(cudaStreamSynchronize(m_stream), "finish the GPU's work");
    }

    std::unique_ptr<Graph> capture(const std::function<void()>& work) override
    {
        using Recording = Handle<cudaGraph_t, cudaGraphDestroy>;
        // In global mode, a capture would forbid calls on other threads too.
        check(cudaStreamBeginCapture(m_stream, cudaStreamCaptureModeThreadLocal),
              "record a CUDA graph");
        cudaGraph_t recorded = nullptr;
        try {
            work();
        } catch (...) {
            discard(cudaStreamEndCapture(m_stream, &recorded));
            const Recording unfinished(recorded);
            throw;
        }
        check(cudaStreamEndCapture(m_stream, &recorded), "record a CUDA graph");
        const Recording recording(recorded);
        auto graph = std::make_unique<CudaGraph>();
        cudaGraphExec_t executable = nullptr;
        check(cudaGraphInstantiate(&executable, recorded), "build a CUDA graph");
        graph->executable.reset(executable);
        check(cudaGraphUpload(executable, m_stream), "upload a CUDA graph");
        return graph;
    }

    void replay(Graph& graph) override
    {
        const NvtxRange range("compute");
        check(cudaGraphLaunch(static_cast<CudaGraph&>(graph).executable.get(), m_stream),
              "launch a CUDA graph");
    }

    void hold() override
    {
        if (!m_gate)
            m_gate.emplace();
        m_gate->close(m_stream);
    }

    void letGo() override { m_gate->open(); }
    void* nativeHandle() override { return m_stream; }
    void borrow(void* stream) override { m_stream = static_cast<cudaStream_t>(stream); }

private:
    void copyRows(const Plane& from, const Plane& to, std::size_t rows)
    {
        const bool fromHost = from.place == Place::Host;
        const cudaMemcpyKind kind =
            to.place == Place::Host
                ? (fromHost ? cudaMemcpyHostToHost : cudaMemcpyDeviceToHost)
                : (fromHost ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice);
        const char* attempt = fromHost ? "copy a plane to the GPU" : "copy a plane from the GPU";
        const std::size_t width = from.shape.rowBytes();
        if (from.pitch == width && to.pitch == width) {
            check(cudaMemcpyAsync(to.data, from.data, width * rows, kind, m_stream), attempt);
        } else if (std::max(from.pitch, to.pitch) <= m_maxPitch) {
            check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, width, rows, kind,
                                    m_stream),
                  attempt);
        } else {
            for (std::size_t y = 0; y < rows; ++y) {
                check(cudaMemcpyAsync(to.data + y * to.pitch, from.data + y * from.pitch, width,
                                      kind, m_stream),
                      attempt);
            }
        }
    }

    StreamHandle m_ownStream;
    cudaStream_t m_stream = nullptr;
    std::size_t m_maxPitch;
    LaunchBudget m_budget = budgetOfCurrentCard();
    std::optional<Gate> m_gate;
};

} // namespace

std::unique_ptr<Queue> makeQueue(std::size_t maxPitch)
{
    return std::make_unique<CudaQueue>(maxPitch);
}

std::unique_ptr<Event> makeEvent(EventUse use)
{
    return std::make_unique<CudaEvent>(use);
}

} // namespace slicewise::cuda
