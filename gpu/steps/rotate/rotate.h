#pragma once

#include "gpu/core/stage.h"
#include "gpu/steps/sampling/sampling.h"

#include <cstdint>

namespace slicewise {

// Where each output pixel lies along one axis of the input: start + x * perColumn + y * perRow.
template <class Number>
struct AxisMap {
    Number start;
    Number perColumn;
    Number perRow;

    SLICEWISE_PORTABLE Number at(int x, int y) const { return start + x * perColumn + y * perRow; }
};

struct RotateOp {
    static constexpr const char* name = "rotate";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static constexpr bool keepsType = true;

    // A float is too coarse for coordinates, and a GeForce is slow with doubles. So planes that are
    // computed in float32 get fixed point, unless they are too large for it.
    static constexpr int fractionBits = 40;
    static constexpr int longestFixedSide = 1 << 20;

    Sampling method;
    int width; // Of the input.
    int height;
    bool isFixed;
    AxisMap<double> exact[2];
    AxisMap<std::int64_t> fixed[2];

    bool isSameForEveryPlane() const { return true; }

    template <class Real, int Taps>
    SLICEWISE_PORTABLE Spot<Real, Taps> spotOf(int x, int y, int /*plane*/) const
    {
        Spot<Real, Taps> spot{weightsAt<Taps>(coordinateOf<Real>(0, x, y)),
                              weightsAt<Taps>(coordinateOf<Real>(1, x, y)), Real(-0.0)};
        const bool isInside[] = {dropOutside(spot.x, width), dropOutside(spot.y, height)};
        spot.start = isInside[0] && isInside[1] ? spot.start : Real(0);
        return spot;
    }

private:
    template <class Real>
    SLICEWISE_PORTABLE Coordinate<Real> coordinateOf(int axis, int x, int y) const
    {
        if (std::is_same_v<Real, float> && isFixed) {
            // The fraction is cut, not rounded, so that a tie stays on its side.
            const std::int64_t at = fixed[axis].at(x, y);
            const auto fraction = static_cast<int>((at >> (fractionBits - 24)) & 0xFFFFFF);
            return {static_cast<int>(at >> fractionBits),
                    static_cast<Real>(fraction) * Real(0x1p-24)};
        }
        const double at = exact[axis].at(x, y);
        return {static_cast<int>(std::floor(at)), static_cast<Real>(at - std::floor(at))};
    }

    // Outside the plane lie zeros. Returns whether all the taps that weigh anything are inside.
    template <class Real, int Taps>
    SLICEWISE_PORTABLE static bool dropOutside(AxisWeights<Real, Taps>& axis, int size)
    {
        bool isInside = true;
        for (int i = 0; i < Taps; ++i) {
            const bool isDropped =
                static_cast<unsigned>(axis.first + i) >= static_cast<unsigned>(size);
            isInside = isInside && !(isDropped && axis.weights[i] != 0);
            axis.weights[i] = isDropped ? Real(0) : axis.weights[i];
        }
        return isInside;
    }
};

} // namespace slicewise
