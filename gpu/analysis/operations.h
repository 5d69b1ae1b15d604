#pragma once

#include "gpu/analysis/tally.h"
#include "gpu/core/stage.h"
#include <algorithm>

namespace slicewise {

// Fills a plane with the value that a reduction starts from, which for a sum is 0. It has no input.
struct ClearOp {
    static constexpr const char* name = "clear";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    Reduction reduction = Reduction::Sum;
};

// Each row of the output is a Tally of some of the input's rows.
struct TallyOp {
    static constexpr const char* name = "tally";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    SampleRange samples;

    static Shape outputFor(const Shape& in)
    {
        constexpr int mostParts = 512;
        return {sizeof(Tally) / sizeof(double), std::min(mostParts, in.height), 1,
                PixelType::Float64};
    }
};

// Takes the output of a TallyOp into the lowest and the highest value so far, which start empty.
inline void addExtremes(const Plane& tallies, std::vector<double>& extremes)
{
    Tally tally = extremes.empty() ? Tally() : Tally{extremes[0], extremes[1]};
    for (int part = 0; part < tallies.shape.height; ++part)
        tally.add(*tallies.row<Tally>(part));
    extremes = {tally.low, tally.high};
}

// The output is one row of float64 counts, by Bins::slotOf().
struct HistogramOp {
    static constexpr const char* name = "histogram";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    SampleRange samples;
    Bins bins;
};

// The input minus the other plane, computed in float64.
struct DifferenceOp {
    static constexpr const char* name = "difference";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    Plane other;
};

// The input becomes one sample of each of the output's pixels.
struct InterleaveOp {
    static constexpr const char* name = "interleave";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    int sample = 0;
};

// The output is one row of float64 pixels.
struct LineOp {
    static constexpr const char* name = "line";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    LinePoints points;
};

} // namespace slicewise
