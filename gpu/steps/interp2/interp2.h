#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/stage.h"
#include "gpu/steps/sampling/sampling.h"

namespace slicewise {

// Finds each output pixel's place in two arrays of coordinates that count from 1.
struct QuerySampler {
    static constexpr bool keepsType = false;

    Batch columns;
    Batch rows;
    int width; // Of the input.
    int height;
    double outside;
    float outsideAsFloat;

    bool isSameForEveryPlane() const { return columns.stride == 0 && rows.stride == 0; }

    template <class Real, int Taps>
    SLICEWISE_PORTABLE Spot<Real, Taps> spotOf(int x, int y, int plane) const
    {
        Spot<Real, Taps> spot{};
        const Lies across = weigh(columns[plane], x, y, width, spot.x);
        const Lies down = weigh(rows[plane], x, y, height, spot.y);
        spot.start = across == Lies::Inside && down == Lies::Inside ? Real(-0.0)
                     : across != Lies::Outside && down != Lies::Outside
                         ? std::numeric_limits<Real>::quiet_NaN()
                     : std::is_same_v<Real, float> ? Real(outsideAsFloat)
                                                   : Real(outside);
        return spot;
    }

private:
    enum class Lies { Inside, Outside, Nowhere };

    // The weights stay 0 unless the coordinate lies inside. One row or column serves all.
    template <class Real, int Taps>
    SLICEWISE_PORTABLE static Lies weigh(const Plane& array, int x, int y, int size,
                                         AxisWeights<Real, Taps>& axis)
    {
        Coordinate<Real> at{};
        const Lies lies = visitType(array.shape.type, [&](auto number) {
            using T = decltype(number);
            const auto given = static_cast<RealFor<T>>(
                array.row<T>(array.shape.height > 1 ? y : 0)[array.shape.width > 1 ? x : 0]);
            if (!(given >= 1 && given <= 2 * maxSide))
                return std::isnan(given) ? Lies::Nowhere : Lies::Outside;
            const auto whole = std::floor(given);
            // Only the side of a half matters to the nearest pixel, and rounding could change that.
            at = {static_cast<int>(whole) - 1,
                  Taps == 1 ? Real(given - whole >= 0.5F) : static_cast<Real>(given - whole)};
            return at.whole < size - 1 || (at.whole == size - 1 && given == whole) ? Lies::Inside
                                                                                   : Lies::Outside;
        });
        if (lies == Lies::Inside)
            axis = weightsAt<Taps>(at);
        if constexpr (Taps == 4) {
            if (lies == Lies::Inside && at.fraction != 0)
                foldEnds(axis, size, at);
        }
        return lies;
    }

    // Beyond an end lies 3 f0 - 3 f1 + f2. An axis of two pixels has no f2, and is linear.
    template <class Real>
    SLICEWISE_PORTABLE static void foldEnds(AxisWeights<Real, 4>& axis, int size,
                                            Coordinate<Real> at)
    {
        const Real w[] = {axis.weights[0], axis.weights[1], axis.weights[2], axis.weights[3]};
        if (size == 2)
            axis = {axis.first, {0, 1 - at.fraction, at.fraction, 0}};
        else if (at.whole == 0)
            axis = {axis.first, {0, w[1] + 3 * w[0], w[2] - 3 * w[0], w[3] + w[0]}};
        else if (at.whole == size - 2)
            axis = {axis.first, {w[0] + w[3], w[1] - 3 * w[3], w[2] + 3 * w[3], 0}};
    }
};

struct Interp2Op {
    static constexpr const char* name = "interp2";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    Sampling method;
    int columns; // Both are places among the recipe's arrays.
    int rows;
    double outside;

    QuerySampler samplerFor(const Batch& in, const Extras& extras) const
    {
        return {extras.array(columns, in.count),
                extras.array(rows, in.count),
                in.shape().width,
                in.shape().height,
                outside,
                static_cast<float>(outside)};
    }
};

} // namespace slicewise
