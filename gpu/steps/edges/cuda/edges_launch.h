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

// Leaves each plane's automatic limit on the device, within scratch, and returns where.
const double* launchAutomaticLimits(const EdgesLaunch& edges, std::byte* scratch,
                                    const Launcher& launcher);
// Writes each plane's SquareSum to a plane of sums. Only the shape of edges.out is used.
void launchSquareSums(const EdgesLaunch& edges, const Batch& sums, std::byte* scratch,
                      const Launcher& launcher);

// The scratch memory that either of those needs.
std::size_t automaticLimitBytesPerPlane();

} // namespace slicewise::cuda
