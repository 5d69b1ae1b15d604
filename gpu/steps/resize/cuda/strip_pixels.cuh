#pragma once

// How a strip kernel loads, rounds and stores its pixels.

#include "gpu/cuda/grid.cuh"
#include "gpu/cuda/vectors.cuh"
#include "gpu/steps/resize/cuda/strip_schedule.h"

namespace slicewise::cuda {

template <class Real>
using Block4x4 = Real[bandRows][4];

template <class Real>
__device__ __forceinline__ void startSums(Block4x4<Real>& sums)
{
#pragma unroll
    for (int i = 0; i < bandRows * 4; ++i)
        sums[i / 4][i % 4] = -0.0; // The one number that adds nothing, even to -0.
}

template <class Pixels, class Real>
__device__ __forceinline__ void roundAll(const StripJob<Real>& job, Block4x4<Real>& values)
{
#pragma unroll
    for (int i = 0; i < bandRows * 4; ++i)
        values[i / 4][i % 4] = Pixels::round(job, values[i / 4][i % 4]);
}

// The common types, on aligned rows.
template <class T>
struct PixelsOf {
    using Real = RealFor<T>;
    static constexpr bool hasAnyRange = std::is_floating_point_v<T>;

    static __device__ __forceinline__ void load(const StripJob<Real>& job, const std::byte* plane,
                                                int column, const SourceRows& rows,
                                                Quad<Real> (&values)[rowsInFlight])
    {
        const T* const top = reinterpret_cast<const T*>(plane) + column;
#pragma unroll
        for (int k = 0; k < rowsInFlight; ++k) {
            const auto pixels = loadPack<Quad<T>>(rowOf(top, job.in, rows.values[k]));
#pragma unroll
            for (int i = 0; i < 4; ++i)
                values[k].values[i] = pixels.values[i];
        }
    }

    // Integers are rounded after each pass, although they stay in Real.
    static __device__ __forceinline__ Real round(const StripJob<Real>& /*job*/, Real value)
    {
        static_assert(!std::is_integral_v<T> || std::is_unsigned_v<T>);
        if constexpr (std::is_integral_v<T>) { // quantize(), without its care for the sign.
            constexpr Real highest = std::numeric_limits<T>::max();
            return trunc(fmin(fmax(value, Real(0)), highest) + almostHalf<Real>);
        } else {
            return value;
        }
    }

    static __device__ __forceinline__ void store(const StripJob<Real>& job, unsigned plane, int x,
                                                 int y, int columnsLeft,
                                                 const Block4x4<Real>& values)
    {
        Quad<T> pixels[bandRows];
#pragma unroll
        for (int i = 0; i < bandRows * 4; ++i)
            pixels[i / 4].values[i % 4] = static_cast<T>(values[i / 4][i % 4]);
        storeRows(rowOf(reinterpret_cast<T*>(planeStart(job.out, plane)) + x, job.out, y), job.out,
                  pixels, job.out.shape().height - y, columnsLeft, job.outAligned);
    }
};

// Any type that is computed in R, on any rows.
template <class R>
struct AnyPixels {
    using Real = R;
    static constexpr bool hasAnyRange = true;

    static __device__ __forceinline__ void load(const StripJob<Real>& job, const std::byte* plane,
                                                int column, const SourceRows& rows,
                                                Quad<Real> (&values)[rowsInFlight])
    {
        const int last = job.in.shape().rowElements() - 1;
        visit(job, [&](auto pixel) {
            const auto* const top = reinterpret_cast<const decltype(pixel)*>(plane);
#pragma unroll
            for (int k = 0; k < rowsInFlight * 4; ++k) {
                values[k / 4].values[k % 4] =
                    __ldg(rowOf(top + min(column + k % 4, last), job.in, rows.values[k / 4]));
            }
        });
    }

    static __device__ __forceinline__ Real round(const StripJob<Real>& job, Real value)
    {
        return isInteger(job.in.shape().type) ? quantize(value, job.range) : value;
    }

    static __device__ __forceinline__ void store(const StripJob<Real>& job, unsigned plane, int x,
                                                 int y, int columnsLeft,
                                                 const Block4x4<Real>& values)
    {
        visit(job, [&](auto pixel) {
            PixelsOf<decltype(pixel)>::store(job, plane, x, y, columnsLeft, values);
        });
    }

private:
    template <class Visitor>
    static __device__ __forceinline__ void visit(const StripJob<Real>& job, Visitor visitor)
    {
        visitType(job.in.shape().type, [&](auto pixel) {
            if constexpr (std::is_same_v<RealFor<decltype(pixel)>, Real>)
                visitor(pixel);
            else
                __builtin_unreachable();
        });
    }
};

} // namespace slicewise::cuda
