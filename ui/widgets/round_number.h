#pragma once

#include <cmath>
#include <initializer_list>

namespace slicewise {

// The smallest number of the form 1, 2 or 5 times a power of ten that is not below the least.
inline double roundNumberAbove(double least)
{
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= least)
            return multiple * power;
    }
    return 10 * power;
}

} // namespace slicewise
