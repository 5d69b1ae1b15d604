#include "gpu/steps/convert/convert.h"

#include "gpu/cuda/column_pieces.cuh"
#include "gpu/steps/convert/device/warp_total.cuh"

namespace slicewise::cuda {
namespace {

template <class Real>
struct Divide {
    int divisor;

    __device__ __forceinline__ void operator()(Real (&values)[rowsInPiece]) const
    {
        if (divisor == 1)
            return;
        for (Real& value : values)
            value /= static_cast<Real>(divisor);
    }
};

struct MapRange {
    RangeMap map;

    __device__ __forceinline__ void operator()(double (&values)[rowsInPiece]) const
    {
        for (double& value : values)
            value = map(value);
    }
};

template <class Real, class Change, bool CountsLost>
struct Convert {
    Batch in;
    Batch out;
    Change change;
    LostValues* lost;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        LostValues own;
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            Real values[rowsInPiece];
            loadPiece(in[plane], x, top, values);
            change(values);
            storePiece(out[plane], x, top, values);
            if (!CountsLost)
                return;
            visitType(out.shape().type, [&](auto pixel) {
#pragma unroll
                for (int i = 0; i < rowsInPiece; ++i) {
                    if (top + i < out.shape().height)
                        own.note<decltype(pixel)>(values[i]);
                }
            });
        });
        if (CountsLost) {
            addUpWarp(&lost->clipped, own.clipped);
            addUpWarp(&lost->nans, own.nans);
        }
    }
};

template <class Real, class Change>
KernelPointer conversionKernel(Change change, LostValues* lost)
{
    return kernelFrom([=](const Batch& in, const Batch& out, const Launcher& launcher) {
        const auto launch = [&](const auto& body) {
            launchBody(launcher, shapeOver(out.shape(), in.count), body,
                       "start the conversion kernel");
        };
        if (lost)
            launch(Convert<Real, Change, true>{in, out, change, lost});
        else
            launch(Convert<Real, Change, false>{in, out, change, lost});
    });
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer ConvertOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    const int divisor = stage.as<ConvertOp>()->divisor;
    LostValues* const lost = stage.in.type != stage.out.type ? how.lost : nullptr;
    return needsDouble(stage.in.type)
               ? cuda::conversionKernel<double>(cuda::Divide<double>{divisor}, lost)
               : cuda::conversionKernel<float>(cuda::Divide<float>{divisor}, lost);
}

KernelPointer RangeMapOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return cuda::conversionKernel<double>(cuda::MapRange{stage.as<RangeMapOp>()->map}, how.lost);
}

} // namespace slicewise
