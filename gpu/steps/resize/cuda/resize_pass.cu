#include "gpu/steps/resize/cuda/resize_pass.h"

#include "gpu/cuda/launcher.cuh"

namespace slicewise::cuda {
namespace {

template <class Real>
struct ResizeAxis {
    ResizePass<Real> pass;
    Batch in;
    Batch out;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const Shape& shape = out.shape();
        const int outputs = pass.isVertical ? shape.height : shape.width;
        const int sources = pass.isVertical ? in.shape().height : in.shape().width;
        forEachCell(at, shape.rowElements(), shape.height, in.count, [&](int x, int y, int plane) {
            const int output = pass.isVertical ? y : x / shape.samples;
            const std::byte* line = pass.isVertical
                                        ? in[plane].data + x * sizeOf(shape.type)
                                        : in[plane].row(y) + x % shape.samples * sizeOf(shape.type);
            const std::size_t step =
                pass.isVertical ? in.first.pitch : shape.samples * sizeOf(shape.type);
            const int first = __ldg(pass.first + output);
            Real sum = -0.0; // The one number that adds nothing, even to -0.
            visitType(shape.type, [&](auto pixel) {
#pragma unroll 4
                for (int k = 0; k < pass.taps; ++k) {
                    const std::byte* source = line + step * mirrorIndex(first + k, sources);
                    sum = fma(
                        __ldg(pass.weights + std::size_t(k) * outputs + output),
                        static_cast<Real>(__ldg(reinterpret_cast<const decltype(pixel)*>(source))),
                        sum);
                }
            });
            storePixel(out[plane], x, y, sum);
        });
    }
};

} // namespace

template <class Real>
void launchResizePass(const ResizePass<Real>& pass, const Batch& in, const Batch& out,
                      const Launcher& launcher)
{
    const dim3 block(32, 8);
    const dim3 grid = gridFor(block, out.shape().rowElements(), out.shape().height, in.count);
    launchBody(launcher, {grid, block}, ResizeAxis<Real>{pass, in, out}, "start the resize kernel");
}

template void launchResizePass(const ResizePass<float>&, const Batch&, const Batch&,
                               const Launcher&);
template void launchResizePass(const ResizePass<double>&, const Batch&, const Batch&,
                               const Launcher&);

} // namespace slicewise::cuda
