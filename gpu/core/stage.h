#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/tally.h"
#include "gpu/expression/stencil.h"

#include <optional>
#include <span>
#include <variant>

namespace slicewise {

struct GrayStep { };

struct ResizeStep {
    double scaleX = 1;
    double scaleY = 1;
    Method method = Method::Bicubic;
    bool antialias = true;
    bool verticalOnTie = true;

    bool verticalFirst() const { return scaleY == scaleX ? verticalOnTie : scaleY < scaleX; }
};

// Its output has the type of its input, or the floating-point type in which that is computed.
struct SmoothStep {
    double sigma = 1;
};

struct StencilStep {
    Stencil stencil;
    Border border = Border::Replicate;

    // What a valid border drops at each side.
    Reach rim() const { return border == Border::Valid ? reachOf(stencil) : Reach(); }
};

struct EdgesStep {
    EdgeMode mode = EdgeMode::Magnitude;
    Border border = Border::Replicate;
    std::optional<double> threshold;

    bool isAutomatic() const { return mode != EdgeMode::Magnitude && !threshold; }

    // What the squared gradients of such pixels are compared with, if the threshold is given.
    double limitFor(PixelType type) const
    {
        const double square = threshold.value_or(0) * threshold.value_or(0);
        return needsDouble(type) ? square : squaredLimit<float>(square);
    }
};

// Fills a running total with the value that a reduction starts from. It has no input.
struct ClearStep {
    Reduction reduction = Reduction::Sum;
};

// Folds every plane of its input, in order, into the one plane of its output.
struct ReduceStep {
    Reduction reduction = Reduction::Sum;
    bool hasCarries = false; // It also reads and writes carriesOf() its output.
};

struct ConvertStep {
    int divisor = 1; // Turns a sum into a mean, in the sum's own type.
};

// Each row of the output is a Tally of some of the input's rows.
struct TallyStep {
    SampleRange samples;
};

// The output is one row of float64 counts, by Bins::slotOf().
struct HistogramStep {
    SampleRange samples;
    Bins bins;
};

// The input minus the other plane, computed in float64.
struct DifferenceStep {
    Plane other;
};

// The input becomes one sample of each of the output's pixels.
struct InterleaveStep {
    int sample = 0;
};

// The output is one row of float64 pixels.
struct LineStep {
    LinePoints points;
};

// These take one plane, and are in no recipe.
using AnalysisStep =
    std::variant<TallyStep, HistogramStep, DifferenceStep, InterleaveStep, LineStep>;

struct Stage {
    std::variant<GrayStep, ResizeStep, SmoothStep, StencilStep, EdgesStep, ClearStep, ReduceStep,
                 ConvertStep, AnalysisStep>
        step;
    Shape in;
    Shape out;

    template <class Step>
    const Step* as() const
    {
        return std::get_if<Step>(&step);
    }
};

using Stages = std::span<const Stage>;

} // namespace slicewise
