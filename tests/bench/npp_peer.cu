// Times NVIDIA's NPP on one workload, plane by plane, and prints the median milliseconds.
// It stands alone, because only machines with the whole CUDA toolkit can build it.
//
//     npp_peer uint8|float32 PLANES IN_SIDE OUT_SIDE none|bilinear|bicubic EDGES(0|1)

#include <cuda_runtime.h>
#include <nppi.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(int status, const char* attempt)
{
    if (status != 0)
        throw std::runtime_error(std::string("Could not ") + attempt + ": "
                                 + std::to_string(status));
}

struct Stack {
    Stack(int sideLength, int planes, int pixelBytes)
        : side(sideLength),
          pitch((side * pixelBytes + 127) / 128 * 128),
          bytes(std::size_t(pitch) * side * planes)
    {
        void* data = nullptr;
        check(cudaMalloc(&data, bytes), "allocate");
        memory.reset(data);
    }

    template <class T>
    T* plane(int index) const
    {
        return reinterpret_cast<T*>(static_cast<char*>(memory.get())
                                    + std::size_t(pitch) * side * index);
    }

    NppiSize size() const { return {side, side}; }
    NppiRect all() const { return {0, 0, side, side}; }

    int side;
    int pitch;
    std::size_t bytes;
    std::unique_ptr<void, cudaError_t (*)(void*)> memory{nullptr, cudaFree};
};

__global__ void fillWithNoise(unsigned* words, std::size_t count, bool asFloats)
{
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += gridDim.x * blockDim.x) {
        unsigned bits = unsigned(i) * 0x9E3779B9U;
        bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
        bits ^= bits >> 13;
        words[i] = asFloats ? __float_as_uint((bits >> 8) / 16777216.0F) : bits;
    }
}

NppStreamContext defaultContext()
{
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, 0), "ask the GPU what it is");
    NppStreamContext context{};
    context.nMultiProcessorCount = card.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    context.nSharedMemPerBlock = card.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = card.major;
    context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    return context;
}

template <class Action>
float medianMilliseconds(Action action)
{
    std::vector<float> samples;
    for (int i = 0; i < 13; ++i) {
        const auto start = std::chrono::steady_clock::now();
        action();
        check(cudaDeviceSynchronize(), "run NPP");
        const std::chrono::duration<float, std::milli> time =
            std::chrono::steady_clock::now() - start;
        if (i >= 2)
            samples.push_back(time.count());
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

float timeWorkload(bool isBytes, int planes, int inSide, int outSide, const std::string& method,
                   bool findsEdges)
{
    const NppStreamContext context = defaultContext();
    const Stack in(inSide, planes, isBytes ? 1 : 4);
    const Stack between(outSide, 1, 4);
    const Stack out(outSide, planes, isBytes ? 2 : 4);
    fillWithNoise<<<1024, 256>>>(in.plane<unsigned>(0), in.bytes / 4, !isBytes);
    check(cudaGetLastError(), "make noise");

    const bool resizes = method != "none";
    const int filter = method == "bilinear" ? NPPI_INTER_LINEAR : NPPI_INTER_CUBIC;
    return medianMilliseconds([&] {
        for (int i = 0; i < planes; ++i) {
            if (resizes) {
                check(nppiResize_32f_C1R_Ctx(in.plane<float>(i), in.pitch, in.size(), in.all(),
                                             findsEdges ? between.plane<float>(0)
                                                        : out.plane<float>(i),
                                             out.pitch, out.size(), out.all(), filter, context),
                      "resize");
            }
            if (findsEdges && isBytes) {
                check(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
                          in.plane<Npp8u>(i), in.pitch, in.size(), {}, nullptr, 0, nullptr, 0,
                          out.plane<Npp16s>(i), out.pitch, nullptr, 0, out.size(),
                          NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE, context),
                      "find edges");
            } else if (findsEdges) {
                check(nppiGradientVectorSobelBorder_32f_C1R_Ctx(
                          resizes ? between.plane<float>(0) : in.plane<float>(i), out.pitch,
                          out.size(), {}, nullptr, 0, nullptr, 0, out.plane<float>(i), out.pitch,
                          nullptr, 0, out.size(), NPP_MASK_SIZE_3_X_3, nppiNormL2,
                          NPP_BORDER_REPLICATE, context),
                      "find edges");
            }
        }
    });
}

} // namespace

int main(int count, char** words)
{
    try {
        if (count != 7)
            throw std::runtime_error(
                "Six arguments are needed. The top of npp_peer.cu names them.");
        std::printf("%.4f\n", timeWorkload(words[1] == std::string("uint8"), std::stoi(words[2]),
                                           std::stoi(words[3]), std::stoi(words[4]), words[5],
                                           std::stoi(words[6]) != 0));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "npp_peer: %s\n", error.what());
        return 1;
    }
}
