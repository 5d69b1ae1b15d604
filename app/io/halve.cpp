#include "app/io/halve.h"

#include <algorithm>
#include <cmath>

namespace slicewise {

Shape halfOf(const Shape& shape)
{
    return {divideUp(shape.width, 2), divideUp(shape.height, 2), shape.samples, shape.type};
}

HostStack halved(const Plane& plane, bool picksFirst)
{
    HostStack half(halfOf(plane.shape), 1);
    const int samples = plane.shape.samples;
    const int reach = picksFirst ? 0 : 1;
    visitType(plane.shape.type, [&](auto zero) {
        using Pixel = decltype(zero);
        const auto meanOf = [](Pixel a, Pixel b, Pixel c, Pixel d) {
            if constexpr (std::is_integral_v<Pixel>)
                return static_cast<Pixel>((std::int64_t(a) + b + c + d + 2) >> 2);
            else
                return (a / 4 + b / 4) + (c / 4 + d / 4);
        };
        for (int y = 0; y < half.shape().height; ++y) {
            const auto* upper = plane.row<Pixel>(2 * y);
            const auto* lower = plane.row<Pixel>(std::min(2 * y + reach, plane.shape.height - 1));
            auto* to = half[0].row<Pixel>(y);
            for (int x = 0; x < plane.shape.width; x += 2) {
                const int left = x * samples;
                const int right = std::min(x + reach, plane.shape.width - 1) * samples;
                for (int s = 0; s < samples; ++s)
                    *to++ = meanOf(upper[left + s], upper[right + s], lower[left + s],
                                   lower[right + s]);
            }
        }
    });
    return half;
}

Range<double> finiteRangeOf(const Plane& plane)
{
    return visitType(plane.shape.type, [&](auto zero) {
        using Pixel = decltype(zero);
        Pixel low = std::numeric_limits<Pixel>::max();
        Pixel high = std::numeric_limits<Pixel>::lowest();
        for (int y = 0; y < plane.shape.height; ++y) {
            const auto* row = plane.row<Pixel>(y);
            for (int x = 0, count = plane.shape.rowElements(); x < count; ++x) {
                const bool counts = std::is_integral_v<Pixel> || std::isfinite(row[x]);
                low = counts ? std::min(low, row[x]) : low;
                high = counts ? std::max(high, row[x]) : high;
            }
        }
        return Range<double>{double(low), double(high)};
    });
}

} // namespace slicewise
