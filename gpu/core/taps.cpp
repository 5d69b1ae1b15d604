#include "gpu/core/taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace slicewise {
namespace {

constexpr int mostTapsInFloat = 1000;

double box(double x)
{
    return x >= -0.5 && x < 0.5 ? 1 : 0;
}

double triangle(double x)
{
    return std::max(0.0, 1 - std::abs(x));
}

double cubic(double x)
{
    const double a = std::abs(x);
    const double square = a * a;
    const double cube = square * a;
    if (a <= 1)
        return 1.5 * cube - 2.5 * square + 1;
    return a <= 2 ? -0.5 * cube + 2.5 * square - 4 * a + 2 : 0;
}

template <int Lobes>
double lanczos(double x)
{
    if (std::abs(x) >= Lobes)
        return 0;
    const double angle = std::numbers::pi * x;
    return x == 0 ? 1 : Lobes * std::sin(angle) * std::sin(angle / Lobes) / (angle * angle);
}

struct Filter {
    double (*height)(double);
    double width;
};

Filter filterOf(Method method)
{
    switch (method) {
    case Method::Bilinear:
        return {triangle, 2};
    case Method::Bicubic:
        return {cubic, 4};
    case Method::Lanczos2:
        return {lanczos<2>, 4};
    case Method::Lanczos3:
        return {lanczos<3>, 6};
    default:
        return {box, 1};
    }
}

// The filter laid over the source for one output. Positions count from 1, as MATLAB's do,
// because other forms of the same formula break ties differently.
class Window {
public:
    Window(const Filter& filter, double scale, double stretch, int output)
        : m_filter(filter),
          m_stretch(stretch),
          m_centre((output + 1) / scale + 0.5 * (1 - 1 / scale))
    {
        const double width = filter.width / stretch;
        m_supportBegin = static_cast<int>(std::floor(m_centre - width / 2)) + 1;
        // Rounding can put a weight on the tap just outside the support, on either side.
        m_low = m_supportBegin - 1;
        m_high = m_supportBegin + static_cast<int>(std::ceil(width));
        while (m_low < m_high && weight(m_low) == 0)
            ++m_low;
        while (m_high > m_low && weight(m_high) == 0)
            --m_high;
    }

    double weight(int position) const { return m_filter.height(m_stretch * (m_centre - position)); }
    int weightedCount() const { return m_high - m_low + 1; }

    // Spare taps stay inside the support where they can, which limits how far a NaN spreads.
    int begin(int count) const { return std::clamp(m_supportBegin, m_high - count + 1, m_low); }

private:
    Filter m_filter;
    double m_stretch;
    double m_centre;
    int m_supportBegin = 0;
    int m_low = 0;
    int m_high = 0;
};

double stretchOf(const ResizeStep& step, double scale)
{
    return scale < 1 && step.antialias && step.method != Method::Nearest ? scale : 1;
}

std::size_t axisBytes(const ResizeStep& step, double scale, int sourceSize, int outputSize)
{
    const double reach = scale == 1 ? 1 : filterOf(step.method).width / stretchOf(step, scale);
    const auto count = static_cast<std::size_t>(std::min(reach, 2.0 * sourceSize));
    return outputSize * (sizeof(int) + count * sizeof(double));
}

AxisTaps axisTaps(const ResizeStep& step, double scale, int sourceSize, int outputSize)
{
    if (scale == 1)
        return identityTaps(sourceSize);
    const Filter filter = filterOf(step.method);
    const double stretch = stretchOf(step, scale);

    AxisTaps taps;
    taps.sourceSize = sourceSize;
    int reach = 0;
    for (int i = 0; i < outputSize; ++i)
        reach = std::max(reach, Window(filter, scale, stretch, i).weightedCount());
    // The mirrored source repeats, so taps a whole period apart are one tap.
    taps.count = std::min(reach, 2 * sourceSize);
    taps.first.resize(outputSize);
    taps.weights.resize(static_cast<std::size_t>(outputSize) * taps.count);
    for (int i = 0; i < outputSize; ++i) {
        const Window window(filter, scale, stretch, i);
        const int begin = window.begin(reach);
        const auto weights =
            std::span(taps.weights).subspan(static_cast<std::size_t>(i) * taps.count, taps.count);
        for (int k = 0; k < reach; ++k)
            weights[k % taps.count] += window.weight(begin + k);
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights)
            weight /= sum;
        taps.first[i] = begin - 1;
    }
    return taps;
}

} // namespace

AxisTaps identityTaps(int size)
{
    AxisTaps taps{size, 1, std::vector<int>(size), std::vector<double>(size, 1.0), true};
    std::iota(taps.first.begin(), taps.first.end(), 0);
    return taps;
}

std::vector<double> gaussianTaps(double sigma)
{
    const auto radius = static_cast<int>(std::ceil(2 * sigma));
    std::vector<double> weights;
    for (int x = -radius; x <= radius; ++x)
        weights.push_back(std::exp(-0.5 * (x / sigma) * (x / sigma)));
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights)
        weight /= sum;
    return weights;
}

std::size_t ResizeTaps::bytesFor(const Stage& resize)
{
    const auto& step = std::get<ResizeStep>(resize.step);
    return axisBytes(step, step.scaleX, resize.in.width, resize.out.width)
           + axisBytes(step, step.scaleY, resize.in.height, resize.out.height);
}

ResizeTaps::ResizeTaps(const Stage& resize)
{
    const auto& step = std::get<ResizeStep>(resize.step);
    horizontal = axisTaps(step, step.scaleX, resize.in.width, resize.out.width);
    vertical = axisTaps(step, step.scaleY, resize.in.height, resize.out.height);
    verticalFirst = step.verticalFirst();
    addsInDouble =
        needsDouble(resize.in.type) || std::max(horizontal.count, vertical.count) > mostTapsInFloat;
}

} // namespace slicewise
