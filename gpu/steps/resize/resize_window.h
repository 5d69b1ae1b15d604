#pragma once

// The filters of a resize, and where they lie on the source.

#include "gpu/core/arithmetic.h"
#include "gpu/steps/resize/method.h"

namespace slicewise {

struct ResizeAxis {
    Method method = Method::Bicubic;
    double scale = 1;
    double stretch = 1; // Below 1, the filter is widened against aliasing.
    int sourceSize = 1;
    int outputSize = 1;
    bool isVertical = false;

    // These follow from the rest, and are kept because every output needs them.
    double filterWidth = widthOf(method) / stretch; // In pixels of the source.
    int wholeWidth = static_cast<int>(std::ceil(filterWidth));
    double shift = 0.5 * (1 - 1 / scale);

    int mostTaps() const { return wholeWidth + 2; } // From a window's lowest() to its highest().

    static int widthOf(Method any)
    {
        switch (any) {
        case Method::Bilinear:
            return 2;
        case Method::Bicubic:
        case Method::Lanczos2:
            return 4;
        case Method::Lanczos3:
            return 6;
        default:
            return 1;
        }
    }
};

SLICEWISE_PORTABLE double cubicHeight(double distance)
{
    const double square = distance * distance;
    const double cube = square * distance;
    if (distance <= 1)
        return 1.5 * cube - 2.5 * square + 1;
    return distance <= 2 ? -0.5 * cube + 2.5 * square - 4 * distance + 2 : 0;
}

SLICEWISE_PORTABLE double lanczosHeight(double x, int lobes)
{
    if (std::abs(x) >= lobes)
        return 0;
    constexpr double pi = 3.141592653589793;
    const double angle = pi * x;
    return x == 0 ? 1 : lobes * std::sin(angle) * std::sin(angle / lobes) / (angle * angle);
}

SLICEWISE_PORTABLE double filterHeight(Method method, double x)
{
    switch (method) {
    case Method::Bilinear:
        return std::abs(x) < 1 ? 1 - std::abs(x) : 0;
    case Method::Bicubic:
        return cubicHeight(std::abs(x));
    case Method::Lanczos2:
        return lanczosHeight(x, 2);
    case Method::Lanczos3:
        return lanczosHeight(x, 3);
    default:
        return x >= -0.5 && x < 0.5 ? 1 : 0;
    }
}

// The filter laid over the source for one output. Positions count from 1, as MATLAB's do,
// because other forms of the same formula break ties differently. The axis must outlive it.
class ResizeWindow {
public:
    SLICEWISE_PORTABLE ResizeWindow(const ResizeAxis& axis, int output)
        : m_axis(axis),
          m_centre((output + 1) / axis.scale + axis.shift),
          m_supportBegin(static_cast<int>(std::floor(m_centre - axis.filterWidth / 2)) + 1)
    {
    }

    SLICEWISE_PORTABLE int supportBegin() const { return m_supportBegin; }

    // Rounding can put a weight on the tap just outside the support, on either side.
    SLICEWISE_PORTABLE int lowest() const { return m_supportBegin - 1; }
    SLICEWISE_PORTABLE int highest() const { return m_supportBegin + m_axis.wholeWidth; }

    SLICEWISE_PORTABLE double weight(int position) const
    {
        return filterHeight(m_axis.method, m_axis.stretch * (m_centre - position));
    }

    // Calls use(source pixel, weight) for each tap that has a weight, and returns their sum. Taps
    // can be taken in runs: so many from the first, with the sum that the earlier runs returned.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
    template <class Use>
    SLICEWISE_PORTABLE double forEachTap(Use use, int first = 0,
                                         int count = std::numeric_limits<int>::max(),
                                         double sum = 0) const
    {
        const int begin = lowest() + first;
        const int last = count > highest() - begin ? highest() : begin + count - 1;
        for (int position = begin; position <= last; ++position) {
            if (const double own = weight(position); own != 0) {
                use(mirrorIndex(position - 1, m_axis.sourceSize), own);
                sum += own;
            }
        }
        return sum;
    }

private:
    const ResizeAxis& m_axis;
    double m_centre;
    int m_supportBegin;
};

} // namespace slicewise
