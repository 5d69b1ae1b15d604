#include "gpu/cuda/strip_schedule.h"

#include "gpu/core/error.h"
#include "gpu/cuda/tune.h"

#include <algorithm>

namespace slicewise::cuda {
namespace {

// The multiple of step that wastes the fewest lanes of the vertical pass. More bands take shared
// memory from the cache, so they have to be clearly better.
int chooseBandsAtOnce(int quads, int bandBytes, int step, int most)
{
    const int preferredBytes = tune("SHARED", 6 << 10);
    int best = step;
    double bestUse = 0;
    for (int bands = step; bands <= most && bands * bandBytes <= preferredBytes; bands += step) {
        const double use = static_cast<double>(bands * quads) / roundUp(bands * quads, warpLanes);
        if (use > bestUse + 0.05) {
            best = bands;
            bestUse = use;
        }
    }
    return best;
}

// Tall tiles spend less on their halo and their taps, but a small job needs many to fill the card.
int chooseBandsPerTile(long bandsInJob, int halo)
{
    constexpr long warpsToFillCard = 8192;
    return static_cast<int>(
        std::clamp<long>(bandsInJob / warpsToFillCard, 1 + halo, tune("BANDS", halo ? 12 : 6)));
}

} // namespace

template <class Real>
StripJob<Real> schedule(const StripLaunch<Real>& launch)
{
    if (!hasShortPitch(launch.in) || !hasShortPitch(launch.out))
        throw UsageError("Rows that are 2 GB or more apart cannot be resized.");
    StripJob<Real> job;
    static_cast<StripLaunch<Real>&>(job) = launch;
    const StripTables<Real>& tables = launch.tables;
    const int halo = haloOf(launch.output);
    const int height = launch.out.shape().height;
    const bool sums = launch.output == StripOutput::MagnitudeSum;
    job.bandBytes = tables.bandBytes();

    int bands = sumTileBands;
    if (sums) {
        job.bandsAtOnce =
            chooseBandsAtOnce(tables.mostQuads, job.bandBytes, bands, tune("SUMMOST", 16));
    } else {
        bands = chooseBandsPerTile(
            long(tables.strips) * divideUp(height, bandRows) * launch.in.count, halo);
        job.bandsAtOnce = chooseBandsAtOnce(tables.mostQuads, job.bandBytes, 1, bands);
        bands = std::max(bands / job.bandsAtOnce * job.bandsAtOnce, 1 + halo);
    }
    job.tileRows = bands * bandRows - 2 * halo;
    job.outAligned = holdsPacks(launch.out, 4);
    if (isInteger(launch.in.shape().type))
        job.range = integerRange<Real>(launch.in.shape().type);
    return job;
}

template StripJob<float> schedule(const StripLaunch<float>&);
template StripJob<double> schedule(const StripLaunch<double>&);

} // namespace slicewise::cuda
