// Instantiates its graph for each launch.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 1000);
    constexpr int pixels = 2048 * 2048;
    const std::vector<float> weights = ramp(256);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(256);
    check(cudaMemcpy(input, weights.data(), 256 * sizeof(float), cudaMemcpyHostToDevice));
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    for (int step = 0; step < 20; ++step)
        blend<<<blocksFor(pixels), 256, 0, cudaStreamPerThread>>>(total, pixels, input, 256, 1);
    check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    cudaGraphExec_t ready = nullptr;
    for (int i = 0; i < run.iterations; ++i) {
        check(cudaGraphInstantiate(&ready, graph)); // Finding: repeated-setup
        check(cudaGraphLaunch(ready, cudaStreamPerThread));
        check(cudaStreamSynchronize(cudaStreamPerThread));
        check(cudaGraphExecDestroy(ready));
    }
    return run.finish(total, pixels);
}
