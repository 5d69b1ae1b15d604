#include "gpu/cuda/cuda_device.h"

#include "gpu/core/error.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/diagnosis.h"
#include "gpu/cuda/handles.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace slicewise::cuda {
namespace {

// The driver sends an upload this small row by row, which takes several times as long as padding
// the rows on the host and sending them in one piece.
constexpr std::size_t smallUploadBytes = 128 << 10;

class CudaEvent final : public Event {
public:
    CudaEvent()
    {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event), "create a CUDA event");
        m_event.reset(event);
    }

    double secondsSince(const Event& earlier) const override
    {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, static_cast<const CudaEvent&>(earlier).get(),
                                   get()),
              "read the GPU's clock");
        return milliseconds / 1000.0;
    }

    cudaEvent_t get() const { return m_event.get(); }

private:
    EventHandle m_event;
};

class CudaQueue final : public Queue {
public:
    explicit CudaQueue(std::size_t maxPitch) : m_maxPitch(maxPitch)
    {
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a CUDA stream");
        m_stream.reset(stream);
    }

    void copy(const Batch& from, const Batch& to) override
    {
        const std::size_t height = from.shape().height;
        if (from.isSeamless() && (from.count == 1 || to.stride == to.first.pitch * height)) {
            copyRows(from.first, to.first, height * from.count);
            return;
        }
        for (int i = 0; i < from.count; ++i)
            copyRows(from[i], to[i], height);
    }

    void launch(Kernel& kernel, const Batch& in, const Batch& out, std::byte* scratch) override
    {
        static_cast<CudaKernel&>(kernel).launch(in, out, scratch, m_stream.get());
    }

    void mark(Event& event) override
    {
        check(cudaEventRecord(static_cast<CudaEvent&>(event).get(), m_stream.get()),
              "record a CUDA event");
    }

    void wait() override { check(cudaStreamSynchronize(m_stream.get()), "finish the GPU's work"); }
    void* nativeHandle() override { return m_stream.get(); }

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
        cudaStream_t stream = m_stream.get();
        if (from.pitch == width && to.pitch == width) {
            check(cudaMemcpyAsync(to.data, from.data, width * rows, kind, stream), attempt);
        } else if (fromHost && to.place == Place::Device && to.pitch * rows <= smallUploadBytes) {
            // The call takes its own copy of ordinary memory before it returns.
            m_padded.resize(smallUploadBytes);
            for (std::size_t y = 0; y < rows; ++y)
                std::memcpy(&m_padded[y * to.pitch], from.data + y * from.pitch, width);
            check(cudaMemcpyAsync(to.data, m_padded.data(), to.pitch * (rows - 1) + width, kind,
                                  stream),
                  attempt);
        } else if (std::max(from.pitch, to.pitch) <= m_maxPitch) {
            check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, width, rows, kind,
                                    stream),
                  attempt);
        } else {
            for (std::size_t y = 0; y < rows; ++y) {
                check(cudaMemcpyAsync(to.data + y * to.pitch, from.data + y * from.pitch, width,
                                      kind, stream),
                      attempt);
            }
        }
    }

    StreamHandle m_stream;
    std::size_t m_maxPitch;
    std::vector<std::byte> m_padded;
};

class PlainMemory final : public MemoryResource {
public:
    // Chosen here rather than by cudaMallocPitch, so that long-lived memory can take whole blocks
    // and still have the same pitch as brief memory.
    std::size_t pitchFor(std::size_t rowBytes, Layout layout) const override
    {
        constexpr std::size_t cacheLine = 128;
        return layout == Layout::Pitched ? roundUp(rowBytes, cacheLine) : rowBytes;
    }

    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& /*queue*/) override
    {
        // Kernels load whole vectors, which may reach past the end of the last row.
        constexpr std::size_t widestLoad = 32;
        bytes = lifetime == Lifetime::Long ? wholeBlocks(bytes) : roundUp(bytes, widestLoad);
        return {static_cast<std::byte*>(allocateDeviceMemory(bytes).release()), bytes};
    }

    void deallocate(const Block& block, Queue& /*queue*/) noexcept override
    {
        discard(cudaFree(block.data));
    }
};

class CudaDevice final : public Device {
public:
    CudaDevice()
    {
        check(cudaSetDevice(0), "start CUDA");
        cudaDeviceProp card{};
        check(cudaGetDeviceProperties(&card, 0), "ask the GPU what it is");
        const std::size_t batchBytes = std::min(card.totalGlobalMem / 16, std::size_t(4) << 30);
        m_capabilities = {"cuda", card.name, Place::Device, card.totalGlobalMem, batchBytes};
        m_maxPitch = card.memPitch;
    }

    const Capabilities& capabilities() const override { return m_capabilities; }
    std::unique_ptr<MemoryResource> memory() override { return std::make_unique<PlainMemory>(); }
    std::unique_ptr<Queue> queue() override { return std::make_unique<CudaQueue>(m_maxPitch); }
    std::unique_ptr<Event> event() override { return std::make_unique<CudaEvent>(); }

    std::unique_ptr<Kernel> prepare(Stages stages) override
    {
        for (const KernelFactory factory : {prepareResize, prepareEdges, preparePointwise}) {
            if (auto kernel = factory(stages))
                return kernel;
        }
        return nullptr;
    }

private:
    Capabilities m_capabilities;
    std::size_t m_maxPitch = 0;
};

} // namespace

std::unique_ptr<Device> openDevice()
{
    for (const Finding& finding : diagnose()) {
        if (finding.outcome == Outcome::Failed)
            throw DeviceUnavailable(finding.detail);
    }
    return std::make_unique<CudaDevice>();
}

} // namespace slicewise::cuda
