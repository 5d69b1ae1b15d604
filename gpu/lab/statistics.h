#pragma once

#include <cstdint>
#include <vector>

namespace slicewise {

struct Estimate {
    double median = 0;
    double low = 0; // With high, a 95% interval for the median.
    double high = 0;
};

// The interval comes from the ranks of the samples, so it assumes nothing about their
// distribution. With fewer than six it is their whole range, which is less than 95% sure.
Estimate estimateMedian(std::vector<double> samples);

// The two do not overlap, and the lead is more than drift would give.
bool isClearlyLess(const Estimate& less, const Estimate& more);

// The two are narrow enough to rule out a difference that would matter.
bool areClose(const Estimate& one, const Estimate& other);

// Of like pieces of work, the time that some took beyond one and a half times their median.
// Only the first so many are charged.
double secondsStalled(const std::vector<double>& seconds, std::size_t charged = SIZE_MAX);

} // namespace slicewise
