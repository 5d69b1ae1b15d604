// Matches one axis of a ThinResize. Each thread works out the weights of its own output.

#include "gpu/cuda/thin_resize.h"

#include "gpu/cuda/launcher.cuh"

namespace slicewise::cuda {
namespace {

struct ThinResizePass {
    Batch in;
    Batch out;
    ResizeAxis axis;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const Shape& shape = out.shape();
        forEachCell(at, shape.rowElements(), shape.height, in.count, [&](int x, int y, int plane) {
            double sum = -0.0;
            const ResizeWindow window(axis, axis.isVertical ? y : x / shape.samples);
            const double weights = window.forEachTap([&](int source, double weight) {
                const int column = axis.isVertical ? x : source * shape.samples + x % shape.samples;
                sum += weight * loadPixel<double>(in[plane], column, axis.isVertical ? source : y);
            });
            storePixel(out[plane], x, y, sum / weights);
        });
    }
};

} // namespace

void launchThinResizePass(const ResizeAxis& axis, const Batch& in, const Batch& out,
                          const Launcher& launcher)
{
    const Shape& shape = out.shape();
    const dim3 block = shape.rowElements() > shape.height ? dim3(256, 1) : dim3(1, 256);
    launchBody(launcher, {gridFor(block, shape.rowElements(), shape.height, in.count), block},
               ThinResizePass{in, out, axis}, "start the resize kernel");
}

} // namespace slicewise::cuda
