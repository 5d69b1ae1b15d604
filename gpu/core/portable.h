#pragma once

// Marks a function that both back ends compile. Headers that use it stay within C++17.
#ifdef __CUDACC__
#define SLICEWISE_PORTABLE __host__ __device__ __forceinline__
#else
#define SLICEWISE_PORTABLE inline __attribute__((always_inline))
#endif

namespace slicewise {

template <class T>
SLICEWISE_PORTABLE constexpr T divideUp(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <class T>
SLICEWISE_PORTABLE constexpr T roundUp(T value, T multiple)
{
    return divideUp(value, multiple) * multiple;
}

} // namespace slicewise
