#include "gpu/steps/reduce/reduce.h"

#include "gpu/cuda/column_pieces.cuh"

namespace slicewise::cuda {
namespace {

struct Clear {
    Plane total;
    Reduction reduction;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, total.shape, 1, [&](int x, int top, int) {
            visitType(total.shape.type, [&](auto pixel) {
                using T = decltype(pixel);
                for (int y = top; y < min(top + rowsInPiece, total.shape.height); ++y)
                    total.row<T>(y)[x] = startOfReduction<T>(reduction);
            });
        });
    }
};

template <class Real>
struct Reduce {
    Batch in;
    Plane total;
    Reduction reduction;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, total.shape, 1, [&](int x, int top, int) {
            Real totals[rowsInPiece];
            loadPiece(total, x, top, totals);
            for (int plane = 0; plane < in.count; ++plane) {
                Real values[rowsInPiece];
                loadPiece(in[plane], x, top, values);
#pragma unroll
                for (int i = 0; i < rowsInPiece; ++i)
                    totals[i] = reducePixel(reduction, totals[i], values[i]);
            }
            storePiece(total, x, top, totals);
        });
    }
};

template <class Real>
struct SumWithCarries {
    Batch in;
    Plane sum;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, sum.shape, 1, [&](int x, int top, int) {
            Real sums[rowsInPiece];
            Real carries[rowsInPiece];
            loadPiece(sum, x, top, sums);
            loadPiece(carriesOf(sum), x, top, carries);
            for (int plane = 0; plane < in.count; ++plane) {
                Real values[rowsInPiece];
                loadPiece(in[plane], x, top, values);
#pragma unroll
                for (int i = 0; i < rowsInPiece; ++i)
                    addWithCarry(sums[i], carries[i], values[i]);
            }
            storePiece(sum, x, top, sums);
            storePiece(carriesOf(sum), x, top, carries);
        });
    }
};

void launchClear(const Plane& total, Reduction reduction, const Launcher& launcher)
{
    launchBody(launcher, shapeOver(total.shape, 1), Clear{total, reduction},
               "clear the running total");
}

void launchReduce(const Batch& in, const Plane& total, Reduction reduction,
                  const Launcher& launcher)
{
    withRealFor(total.shape.type, [&](auto real) {
        launchBody(launcher, shapeOver(total.shape, 1),
                   Reduce<decltype(real)>{in, total, reduction}, "start the reduction kernel");
    });
}

void launchSumWithCarries(const Batch& in, const Plane& sum, const Launcher& launcher)
{
    withRealFor(sum.shape.type, [&](auto real) {
        launchBody(launcher, shapeOver(sum.shape, 1), SumWithCarries<decltype(real)>{in, sum},
                   "start the summing kernel");
    });
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer ClearOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const Reduction reduction = stage.as<ClearOp>()->reduction;
    return cuda::kernelFrom([=](const Batch&, const Batch& out, const cuda::Launcher& launcher) {
        cuda::launchClear(out.first, reduction, launcher);
    });
}

KernelPointer ReduceOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const ReduceOp op = *stage.as<ReduceOp>();
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        if (op.hasCarries)
            cuda::launchSumWithCarries(in, out.first, launcher);
        else
            cuda::launchReduce(in, out.first, op.reduction, launcher);
    });
}

} // namespace slicewise
