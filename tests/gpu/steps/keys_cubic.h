#pragma once

#include <cmath>

namespace slicewise::test {

// Keys' kernel with a = -0.5, at a distance from its centre.
inline double keysCubic(double distance)
{
    const double a = std::abs(distance);
    return a <= 1  ? 1.5 * a * a * a - 2.5 * a * a + 1
           : a < 2 ? -0.5 * a * a * a + 2.5 * a * a - 4 * a + 2
                   : 0;
}

} // namespace slicewise::test
