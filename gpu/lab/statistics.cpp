#include "gpu/lab/statistics.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

// How many samples can be left out at each end. The number below the true median is binomial.
std::size_t samplesOutside(std::size_t count)
{
    const auto n = static_cast<double>(count);
    double logChance = -n * std::log(2.0);
    double tail = std::exp(logChance);
    std::size_t outside = 0;
    for (; outside < count / 2; ++outside) {
        const auto k = static_cast<double>(outside + 1);
        logChance += std::log((n - k + 1) / k);
        tail += std::exp(logChance);
        if (tail > 0.025)
            break;
    }
    return outside;
}

} // namespace

Estimate estimateMedian(std::vector<double> samples)
{
    if (samples.empty())
        return {};
    std::ranges::sort(samples);
    const std::size_t count = samples.size();
    const std::size_t outside = samplesOutside(count);
    return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[outside],
            samples[count - 1 - outside]};
}

bool isClearlyLess(const Estimate& less, const Estimate& more)
{
    // Samples taken close together are not independent, so intervals alone would find a lead in
    // drift.
    constexpr double leastRatio = 1.03;
    return less.high < more.low && less.median * leastRatio < more.median;
}

bool areClose(const Estimate& one, const Estimate& other)
{
    constexpr double mostRatio = 1.1;
    return one.high <= mostRatio * other.low && other.high <= mostRatio * one.low;
}

double secondsStalled(const std::vector<double>& seconds, std::size_t charged)
{
    const double longest = 1.5 * estimateMedian(seconds).median;
    double stalled = 0;
    for (std::size_t i = 0; i < std::min(charged, seconds.size()); ++i)
        stalled += std::max(0.0, seconds[i] - longest);
    return stalled;
}

} // namespace slicewise
