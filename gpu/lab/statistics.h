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

// Of like pieces of work, the time that some took beyond one and a half times their median.
// Only the first so many are charged.
double secondsStalled(const std::vector<double>& seconds, std::size_t charged = SIZE_MAX);

} // namespace slicewise
