#include "gpu/steps/resize/cuda/strip_schedule.h"

#include "gpu/core/error.h"

#include <algorithm>

namespace slicewise::cuda {
namespace {

// The multiple of step that wastes the fewest lanes of the vertical pass. More bands take shared
// memory from the cache, so they have to be clearly better.
int chooseBandsAtOnce(int quads, int bandBytes, int freeBytes, int step, int most)
{
    const int preferredBytes = std::min(freeBytes, 6 << 10);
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
// In a shrink, bands share many rows. Those stay in the cache only if neighbouring warps read them
// at the same time.
int chooseBandsPerTile(long bandsInJob, int rowGroups, int halo)
{
    constexpr long warpsToFillCard = 8192;
    const int most = rowGroups == 1 ? (halo ? 12 : 8) : std::max(1 + halo, 6 / rowGroups);
    return static_cast<int>(std::clamp<long>(bandsInJob / warpsToFillCard, 1 + halo, most));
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
    if (!sums) {
        const long bandsInJob = long(tables.strips) * divideUp(height, bandRows) * launch.in.count;
        bands = std::min(chooseBandsPerTile(bandsInJob, tables.rowGroups, halo),
                         (sharedBytesPerWarp - job.bandBytes) / tables.rowTableBytes());
    }
    job.bandsAtOnce = chooseBandsAtOnce(tables.mostQuads, job.bandBytes,
                                        sharedBytesPerWarp - bands * tables.rowTableBytes(),
                                        sums ? sumTileBands : 1, sums ? 16 : bands);
    if (!sums)
        bands = std::max(bands / job.bandsAtOnce * job.bandsAtOnce, 1 + halo);
    job.warpBytes = job.bandsAtOnce * job.bandBytes + bands * tables.rowTableBytes();
    job.tileRows = bands * bandRows - 2 * halo;
    job.pixelBytes = static_cast<int>(sizeOf(launch.in.shape().type));
    job.sourceRowsPerRow = static_cast<float>(launch.in.shape().height) / height;
    if (tables.rowGroups <= 2)
        job.rowsToPrefetch =
            static_cast<int>(job.tileRows * job.sourceRowsPerRow) + 2 * rowsAboveTile + 1;
    job.outAligned = holdsPacks(launch.out, 4);
    if (isInteger(launch.in.shape().type))
        job.range = integerRange<Real>(launch.in.shape().type);
    return job;
}

template StripJob<float> schedule(const StripLaunch<float>&);
template StripJob<double> schedule(const StripLaunch<double>&);

} // namespace slicewise::cuda
