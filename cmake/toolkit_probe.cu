// A toolkit is fit if it builds this. It has the headers that packagings of CUDA leave out, and
// those of the host that an old toolkit cannot parse.

#include <cub/version.cuh>
#include <cuda.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>

#include <cmath>
#include <functional>

__global__ void root(float* value)
{
    *value = std::sqrt(*value);
}

int main()
{
    root<<<1, 1>>>(nullptr);
    return cudaGetLastError();
}
