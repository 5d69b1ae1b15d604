#pragma once

#include <cmath>
#include <initializer_list>

namespace slicewise {

// 1, 2 or 5 times a power of ten.
inline double roundStepAbove(double least)
{
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= least)
            return multiple * power;
    }
    return 10 * power;
}

} // namespace slicewise
