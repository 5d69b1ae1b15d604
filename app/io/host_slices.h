#pragma once

#include "app/io/plane_source.h"
#include "app/io/resident_memory.h"
#include "gpu/core/slices.h"

namespace slicewise {

// As much of the start of a stack as fits in so many bytes, and at least one plane.
class HostSlices {
public:
    // Each run of planes of one size has kernels of its own in every lane.
    static constexpr std::size_t mostRuns = 256;
    // A pass takes time for each plane, however small, and more planes would tell no more.
    static constexpr int mostPlanes = 16384;

    HostSlices(const PlaneSource& source, std::size_t mostBytes)
    {
        std::size_t bytes = 0;
        int first = 0;
        do {
            const std::size_t planeBytes = source.shape(first).bytes();
            const std::size_t room = mostBytes - bytes;
            m_stacks.push_back(returnedWhenDropped(readPlanesAlike(
                source, first,
                std::min<std::size_t>(room / planeBytes, mostPlanes - first) * planeBytes)));
            const Batch& run = m_stacks.back()->batch();
            m_runs.push_back(run);
            first += run.count;
            bytes += run.stride * run.count;
        } while (first < std::min(source.info().planes, mostPlanes) && m_runs.size() < mostRuns
                 && bytes + source.shape(first).bytes() <= mostBytes);
    }

    Slices slices() const { return Slices(m_runs); }

private:
    std::vector<std::shared_ptr<HostStack>> m_stacks;
    std::vector<Batch> m_runs;
};

} // namespace slicewise
