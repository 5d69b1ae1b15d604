// Matches one axis of a ThinResize. Each thread works out the weights of its own output. A shrink
// can have millions of taps, so those go out in runs, with the sums kept in memory between them.

#include "gpu/steps/resize/cuda/thin_resize.h"

#include "gpu/cuda/launcher.cuh"

namespace slicewise::cuda {
namespace {

constexpr int tapsAtOnce = 4096;
constexpr double instructionsPerTap = 100;

struct PartialSum {
    double values = -0.0; // The one number that adds nothing, even to -0.
    double weights = 0;
};

// A part of the output, in elements and rows.
struct Region {
    int left;
    int top;
    int columns;
    int rows;
};

struct ThinResizePass {
    Batch in;
    Batch out;
    ResizeAxis axis;
    Region region;
    PartialSum* partialSums;
    int firstTap;
    bool finishes;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachCell(at, region.columns, region.rows, in.count, [&](int x, int y, int plane) {
            addTaps(region.left + x, region.top + y, plane);
        });
    }

    __device__ __forceinline__ void addTaps(int x, int y, int plane) const
    {
        const Shape& shape = out.shape();
        const std::size_t index = (std::size_t(plane) * shape.height + y) * shape.rowElements() + x;
        PartialSum sum = firstTap > 0 ? partialSums[index] : PartialSum();
        const auto add = [&](int source, double weight) {
            const int column = axis.isVertical ? x : source * shape.samples + x % shape.samples;
            sum.values +=
                weight * loadPixel<double>(in[plane], column, axis.isVertical ? source : y);
        };
        const ResizeWindow window(axis, axis.isVertical ? y : x / shape.samples);
        sum.weights = window.forEachTap(add, firstTap, tapsAtOnce, sum.weights);
        if (finishes)
            storePixel(out[plane], x, y, sum.values / sum.weights);
        else
            partialSums[index] = sum;
    }
};

} // namespace

std::size_t partialSumBytes(const ResizeAxis& axis, const Shape& out)
{
    return axis.mostTaps() > tapsAtOnce ? out.elements() * sizeof(PartialSum) : 0;
}

void launchThinResizePass(const ResizeAxis& axis, const Batch& in, const Batch& out,
                          std::byte* partialSums, const Launcher& launcher)
{
    const int columns = out.shape().rowElements();
    const int rows = out.shape().height;
    const int taps = axis.mostTaps();
    const bool isWide = columns > rows;
    const dim3 block = isWide ? dim3(256, 1) : dim3(1, 256);
    const Effort ofOutput{instructionsPerTap * std::min(taps, tapsAtOnce), true};
    // The longer side is cut into runs.
    const auto launchRun = [&](int begin, int end) {
        const Region region =
            isWide ? Region{begin, 0, end - begin, rows} : Region{0, begin, columns, end - begin};
        for (int tap = 0; tap < taps; tap += tapsAtOnce) {
            launchBody(launcher, {gridFor(block, region.columns, region.rows, in.count), block},
                       ThinResizePass{in, out, axis, region,
                                      reinterpret_cast<PartialSum*>(partialSums), tap,
                                      tap + tapsAtOnce >= taps},
                       "start the resize kernel");
        }
    };
    launcher.budget.forEachRun(std::max(columns, rows),
                               ofOutput.times(double(std::min(columns, rows)) * in.count),
                               launchRun);
}

} // namespace slicewise::cuda
