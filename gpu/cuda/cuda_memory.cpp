#include "gpu/cuda/cuda_memory.h"

#include "gpu/cuda/handles.h"
#include "gpu/cuda/huge_page_memory.h"
#include "gpu/cuda/nvtx_range.h"

#include <limits>

namespace slicewise::cuda {
namespace {

// Kernels load whole vectors, which may reach past the end of the last row.
constexpr std::size_t widestLoad = 32;

class CudaMemory : public MemoryResource {
public:
    // Chosen here rather than by cudaMallocPitch, so that every kind of memory has the same pitch.
    std::size_t pitchFor(std::size_t rowBytes, Layout layout) const final
    {
        constexpr std::size_t cacheLine = 128;
        return layout == Layout::Pitched ? paddedPitch(rowBytes, cacheLine) : rowBytes;
    }
};

class PlainMemory final : public CudaMemory {
public:
    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& /*queue*/) override
    {
        const NvtxRange range("allocate");
        bytes = lifetime == Lifetime::Long ? wholeBlocks(bytes) : roundUp(bytes, widestLoad);
        return {static_cast<std::byte*>(allocateDeviceMemory(bytes).release()), bytes};
    }

    void deallocate(const Block& block, Queue& /*queue*/) noexcept override
    {
        const NvtxRange range("free");
        discard(cudaFree(block.data));
    }
};

// A pool of its own, so that no lane finds another's memory waiting.
class PoolMemory final : public CudaMemory {
public:
    explicit PoolMemory(bool keepsMemory)
    {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location.type = cudaMemLocationTypeDevice;
        check(cudaGetDevice(&properties.location.id), "ask which GPU is in use");
        cudaMemPool_t pool = nullptr;
        check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
        m_pool.reset(pool);
        if (auto threshold = std::numeric_limits<std::uint64_t>::max(); keepsMemory) {
            check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold),
                  "make a memory pool keep its memory");
        }
    }

    Block allocate(std::size_t bytes, Lifetime /*lifetime*/, Queue& queue) override
    {
        const NvtxRange range("allocate");
        bytes = roundUp(bytes, widestLoad);
        void* data = nullptr;
        check(cudaMallocFromPoolAsync(&data, bytes, m_pool.get(),
                                      static_cast<cudaStream_t>(queue.nativeHandle())),
              "allocate GPU memory from a pool");
        return {static_cast<std::byte*>(data), bytes};
    }

    void deallocate(const Block& block, Queue& queue) noexcept override
    {
        const NvtxRange range("free");
        discard(cudaFreeAsync(block.data, static_cast<cudaStream_t>(queue.nativeHandle())));
    }

private:
    Handle<cudaMemPool_t, cudaMemPoolDestroy> m_pool;
};

class PinnedMemory final : public CudaMemory {
public:
    Block allocate(std::size_t bytes, Lifetime /*lifetime*/, Queue& /*queue*/) override
    {
        const NvtxRange range("pin");
        void* data = nullptr;
        check(cudaMallocHost(&data, bytes), "pin host memory");
        return {static_cast<std::byte*>(data), bytes};
    }

    void deallocate(const Block& block, Queue& /*queue*/) noexcept override
    {
        discard(cudaFreeHost(block.data));
    }
};

} // namespace

std::unique_ptr<MemoryResource> makeMemory(MemoryKind kind)
{
    switch (kind) {
    case MemoryKind::Pool:
    case MemoryKind::DefaultPool:
        return std::make_unique<PoolMemory>(kind == MemoryKind::Pool);
    case MemoryKind::Pinned:
        return std::make_unique<PinnedMemory>();
    case MemoryKind::Pageable:
        return std::make_unique<HugePageMemory>();
    case MemoryKind::Plain:
    case MemoryKind::Tables:
        break;
    }
    return std::make_unique<PlainMemory>();
}

} // namespace slicewise::cuda
