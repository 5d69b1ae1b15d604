#pragma once

#include "gpu/cuda/launcher.h"
#include "gpu/steps/edges/edges.h"

namespace slicewise::cuda {

struct EdgesLaunch {
    Batch in;
    Batch out;
    EdgeMode mode = EdgeMode::Magnitude;
    Border border = Border::Replicate;
    double limit = 0;                    // The squared threshold, from squaredLimit().
    const double* planeLimits = nullptr; // On the device. If given, it replaces limit.

    SLICEWISE_PORTABLE double limitOf(int plane) const
    {
        return planeLimits ? planeLimits[plane] : limit;
    }
};

// Any type, border, mode and pitch.
void launchGeneralEdges(const EdgesLaunch& edges, const Launcher& launcher);

// Returns false, having done nothing, if it does not match.
bool launchPackedEdges(const EdgesLaunch& edges, cudaStream_t stream);

// Leaves the sums of the cells of each plane in scratch. Only the shape of edges.out is used.
void launchCellSums(const EdgesLaunch& edges, std::byte* scratch, const Launcher& launcher);

// From those it makes each plane's automatic limit, within scratch, and returns where.
const double* launchLimits(const Shape& gradients, PixelType source, int planes, std::byte* scratch,
                           const Launcher& launcher);

// From those it writes each plane's SquareSum to a plane of totals.
void launchTotals(const Shape& gradients, const Batch& totals, std::byte* scratch,
                  const Launcher& launcher);

} // namespace slicewise::cuda
