// MATLAB stores columns, and the user's kernel expects rows. So this step stands on both sides of
// it.

#include "steps.h"

#include <algorithm>

namespace {

template <class Bits>
__global__ void transpose(Planes in, Planes out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    for (int plane = blockIdx.z; x < out.width && plane < out.count; plane += gridDim.z) {
        const char* from = static_cast<const char*>(in.data) + in.stride * plane + in.pitch * x;
        char* to = static_cast<char*>(out.data) + out.stride * plane;
        for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < out.height;
             y += gridDim.y * blockDim.y)
            reinterpret_cast<Bits*>(to + out.pitch * y)[x] = reinterpret_cast<const Bits*>(from)[y];
    }
}

class Transposition final : public Step {
public:
    Transposition() : Step({}) { }

    size_t prepare(Call& call) override
    {
        call.outputs = {call.input};
        std::swap(call.outputs[0].width, call.outputs[0].height);
        return 0;
    }

    void launch(const Call& call, cudaStream_t stream) override
    {
        const Planes& out = call.outputs[0];
        const size_t size = sampleBytes(out);
        const auto kernel = size == 1   ? transpose<uint8_t>
                            : size == 2 ? transpose<uint16_t>
                            : size == 4 ? transpose<uint32_t>
                                        : transpose<uint64_t>;
        const dim3 grid((out.width + 15) / 16, std::min((out.height + 15) / 16, 65535),
                        std::min(out.count, 65535));
        kernel<<<grid, dim3(16, 16), 0, stream>>>(call.input, out);
        CHECK(cudaGetLastError());
    }
};

} // namespace

std::unique_ptr<Step> makeTransposition()
{
    return std::make_unique<Transposition>();
}
