#pragma once

#include "gpu/core/portable.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace slicewise {

// Pixels are compared as keys: unsigned integers in the same order, with -0 below 0 and NaN on top.
template <class T>
using KeyFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
SLICEWISE_PORTABLE KeyFor<T> keyOf(T pixel)
{
    using Key = KeyFor<T>;
    constexpr Key top = Key(1) << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
        std::make_signed_t<Key> bits = 0;
        memcpy(&bits, &pixel, sizeof(bits));
        return std::isnan(pixel) ? ~Key(0) : Key(bits) ^ (Key(bits >> (8 * sizeof(T) - 1)) | top);
    } else {
        return static_cast<Key>(pixel) + (std::is_signed_v<T> ? top : 0);
    }
}

template <class T>
SLICEWISE_PORTABLE T pixelOf(KeyFor<T> key)
{
    using Key = KeyFor<T>;
    constexpr Key top = Key(1) << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
        const Key bits = key ^ (key & top ? top : ~Key(0));
        T pixel = 0;
        memcpy(&pixel, &bits, sizeof(bits));
        return pixel;
    } else {
        return static_cast<T>(key - (std::is_signed_v<T> ? top : 0));
    }
}

} // namespace slicewise
