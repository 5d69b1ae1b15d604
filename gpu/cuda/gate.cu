#include "gpu/cuda/gate.h"

namespace slicewise::cuda {
namespace {

__global__ void waitForOpening(const volatile unsigned* opened, unsigned wanted)
{
    constexpr long long mostCycles = 2'000'000;
    for (const long long start = clock64();
         int(*opened - wanted) < 0 && clock64() - start < mostCycles;) { }
}

} // namespace

Gate::Gate()
{
    void* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(unsigned)), "pin host memory");
    m_opened.reset(memory);
    open();
}

void Gate::close(cudaStream_t stream)
{
    waitForOpening<<<1, 1, 0, stream>>>(static_cast<unsigned*>(m_opened.get()), ++m_closings);
    checkLaunch("hold a CUDA stream");
}

void Gate::open()
{
    *static_cast<volatile unsigned*>(m_opened.get()) = m_closings;
}

cudaError_t loadOneKernel()
{
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, waitForOpening);
}

} // namespace slicewise::cuda
