#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/stage.h"

#include <algorithm>

namespace slicewise {

struct ThresholdOp {
    static constexpr const char* name = "threshold";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    double level = 0;

    // The largest Real that is not above the level, so that comparing with either gives one answer.
    template <class Real>
    Real levelAs() const
    {
        const auto nearest = static_cast<Real>(std::clamp<double>(
            level, std::numeric_limits<Real>::lowest(), std::numeric_limits<Real>::max()));
        return nearest > level ? std::nextafter(nearest, -std::numeric_limits<Real>::infinity())
                               : nearest;
    }
};

// The bins among which Otsu's level is sought. Each holds the values up to and with its upper end.
struct FineBins {
    static constexpr int count = 1 << 16;

    double low = 0; // The upper end of the first.
    double width = 1;

    // Of a finite value.
    template <class T>
    SLICEWISE_PORTABLE int binOf(T value) const
    {
        if constexpr (sizeof(T) <= 2) { // These have a bin for every value.
            return value - std::numeric_limits<T>::lowest();
        } else {
            const double bin = std::ceil(value / width - low / width);
            return bin < 0 ? 0 : bin < count ? static_cast<int>(bin) : count - 1;
        }
    }
};

// The output is one row of float64: how many values each bin holds, and then the bins' low and
// width.
struct FineCountOp {
    static constexpr const char* name = "fine-count";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    static constexpr Shape output{FineBins::count + 2, 1, 1, PixelType::Float64};

    FineBins bins;

    // Adds a plane on the host to such a row.
    void addOnHost(const Plane& plane, double* counts) const
    {
        visitType(plane.shape.type, [&](auto pixel) {
            for (int y = 0; y < plane.shape.height; ++y) {
                const auto* row = plane.row<decltype(pixel)>(y);
                for (int x = 0; x < plane.shape.width; ++x) {
                    if (std::isfinite(static_cast<double>(row[x])))
                        ++counts[bins.binOf(row[x])];
                }
            }
        });
        counts[FineBins::count] = bins.low;
        counts[FineBins::count + 1] = bins.width;
    }
};

} // namespace slicewise
