// Passes device arrays of two sizes through one pipeline, on a stream of its own.

#include <slicewise.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

static void check(slicewise_status status)
{
    if (status != SLICEWISE_OK) {
        std::fprintf(stderr, "slicewise: %s\n", slicewise_last_error());
        std::exit(1);
    }
}

// A ramp that rises by 3 to the right and by 4 downwards, so its Sobel magnitude is 8 times 5.
__global__ void fillRamp(slicewise_planes plane)
{
    auto* row = reinterpret_cast<float*>(static_cast<char*>(plane.data) + plane.pitch * blockIdx.x);
    for (int x = threadIdx.x; x < plane.width; x += blockDim.x)
        row[x] = 3.0F * x + 4.0F * blockIdx.x;
}

static auto allocate(slicewise_planes& plane)
{
    check(cudaMallocPitch(&plane.data, &plane.pitch, plane.width * sizeof(float), plane.height));
    return std::unique_ptr<void, decltype(&cudaFree)>(plane.data, cudaFree);
}

int main()
{
    slicewise_pipeline* pipeline = nullptr;
    check(slicewise_create("--smooth 1 --edges magnitude --backend cuda", &pipeline));
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream));

    for (const int side : {1000, 300}) {
        slicewise_planes in{nullptr, 0, 0, side, side, 1, 1, SLICEWISE_FLOAT32, SLICEWISE_DEVICE};
        slicewise_planes out;
        check(slicewise_output_size(pipeline, &in, 0, &out));
        const auto input = allocate(in);
        const auto output = allocate(out);

        fillRamp<<<side, 256, 0, stream>>>(in);
        check(cudaGetLastError());
        check(slicewise_run(pipeline, &in, &out, 1, stream)); // It only queues the work.
        float middle = 0;
        const char* row = static_cast<char*>(out.data) + out.pitch * (side / 2);
        check(cudaMemcpyAsync(&middle, row + sizeof(float) * (side / 2), sizeof(float),
                              cudaMemcpyDeviceToHost, stream));
        check(cudaStreamSynchronize(stream));

        slicewise_counters counters;
        check(slicewise_read_counters(pipeline, &counters, sizeof(counters)));
        std::printf("%d x %d: gradient %.1f, %lu allocations so far, %lu bytes copied\n", side,
                    side, middle, counters.allocations,
                    counters.bytes_uploaded + counters.bytes_downloaded);
    }
    slicewise_destroy(pipeline);
    check(cudaStreamDestroy(stream));
}
