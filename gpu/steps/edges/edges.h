#pragma once

#include "gpu/core/stage.h"
#include "gpu/steps/edges/square_sum.h"

#include <optional>

namespace slicewise {

enum class EdgeMode { Magnitude, Threshold, Thin };

inline constexpr Names<EdgeMode, 3> edgeModeNames{{{
    {EdgeMode::Magnitude, "magnitude"},
    {EdgeMode::Threshold, "threshold", {"nothinning"}},
    {EdgeMode::Thin, "thin", {"thinning"}},
}}};

struct EdgesOp {
    static constexpr const char* name = "edges";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    EdgeMode mode = EdgeMode::Magnitude;
    Border border = Border::Replicate;
    std::optional<double> squaredThreshold = {}; // Without one, each plane gets its own.

    bool isAutomatic() const { return mode != EdgeMode::Magnitude && !squaredThreshold; }

    // What the squared gradients of such pixels are compared with, if the threshold is given.
    double limitFor(PixelType type) const
    {
        const double square = squaredThreshold.value_or(0);
        return needsDouble(type) ? square : squaredLimit<float>(square);
    }
};

inline SquareCells cellsOf(const Shape& gradients)
{
    return SquareCells::of(gradients.width, gradients.height);
}

// The output is the SquareSum of its input.
struct SquareSumOp {
    static constexpr const char* name = "square-sum";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    Border border = Border::Replicate;
    Shape gradients; // As the edges would come out.
};

} // namespace slicewise
