// Matches a resize, magnitude with any border but zero, and a sum or mean. The loop over slices is
// inside the kernel, and the running total and its carries stay in registers.

#include "gpu/cuda/sobel.cuh"
#include "gpu/cuda/strip_launch.cuh"
#include "gpu/cuda/strip_passes.cuh"

namespace slicewise::cuda {
namespace {

constexpr int tileRows = sumTileBands * bandRows - 2;

template <class Pixels, class Real, class Horizontal>
__device__ __forceinline__ void addSlice(const StripJob<Real>& job, const Horizontal& horizontal,
                                         const std::byte* bands, Quad<Real> (&totals)[tileRows],
                                         Quad<Real> (&carries)[tileRows])
{
    SobelWindow<Real, 4> window;
#pragma unroll
    for (int band = 0; band < sumTileBands; ++band) {
        Block4x4<Real> values;
        horizontal(job, bands + band * job.bandBytes, values);
#pragma unroll
        for (int row = 0; row < bandRows; ++row) {
            Real below[6];
            withNeighbours(values[row], below);
            Gradient<Real> gradients[4];
            window.push(below, gradients);
            if (const int outRow = band * bandRows + row - 2; outRow >= 0) {
                Real magnitudes[4];
                magnitudesOf<Pixels::hasAnyRange>(gradients, magnitudes);
#pragma unroll
                for (int i = 0; i < 4; ++i)
                    addWithCarry(totals[outRow].values[i], carries[outRow].values[i],
                                 magnitudes[i]);
            }
        }
    }
}

template <class Pixels, int Taps, class Real = typename Pixels::Real>
__global__ void __launch_bounds__(stripThreads, sizeof(Real) == 4 ? 4 : 2)
    resizeAndSumEdges(StripJob<Real> job, GridOrigin origin)
{
    const HorizontalPass<Pixels, Taps> horizontal(job, blockIdx.x);
    const StripSource source = job.tables.sources[blockIdx.x];
    const StripPlace place = placeOfLane(job, 1);
    const int top = topOfTile(job, origin);
    const int rowsLeft = job.out.shape().height - top;
    if (rowsLeft <= 0)
        return;
    const WarpMemory<Real> shared = enterTile(job, top, sumTileBands);

    Real* const corner = job.out.first.template row<Real>(top) + place.x;
    Real* const carryCorner = carriesOf(job.out.first).template row<Real>(top) + place.x;
    Quad<Real> totals[tileRows] = {};
    Quad<Real> carries[tileRows] = {};
#pragma unroll
    for (int i = 0; i < tileRows * 4; ++i) {
        if (i / 4 < rowsLeft && i % 4 < place.count) {
            totals[i / 4].values[i % 4] = rowOf(corner, job.out, i / 4)[i % 4];
            carries[i / 4].values[i % 4] = rowOf(carryCorner, job.out, i / 4)[i % 4];
        }
    }

    const int planesAtOnce = job.bandsAtOnce / sumTileBands;
#pragma unroll 1
    for (int done = 0; done < job.in.count; done += planesAtOnce) {
        const int slots = min(planesAtOnce, job.in.count - done) * sumTileBands;
        verticalPass<Pixels>(job, shared, source, slots, [&](unsigned slot) {
            return BandSource{planeStart(job.in, done + slot / sumTileBands),
                              int(slot % sumTileBands)};
        });
#pragma unroll 1
        for (int slot = 0; slot < slots; slot += sumTileBands)
            addSlice<Pixels>(job, horizontal, shared.bands + slot * job.bandBytes, totals, carries);
    }
    storeRows(corner, job.out, totals, rowsLeft, place.count, job.outAligned);
    storeRows(carryCorner, job.out, carries, rowsLeft, place.count, job.outAligned);
}

} // namespace

template <class Real>
void launchStripSum(const StripLaunch<Real>& launch, cudaStream_t stream)
{
    launchStrips(launch, stream, [](auto variant) {
        return &resizeAndSumEdges<typename decltype(variant)::Pixels, variant.taps>;
    });
}

template void launchStripSum(const StripLaunch<float>&, cudaStream_t);
template void launchStripSum(const StripLaunch<double>&, cudaStream_t);

} // namespace slicewise::cuda
