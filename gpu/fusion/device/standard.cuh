#pragma once

// NVRTC has no standard library, and users need not have the toolkit's headers. This is as much of
// it as the project's portable headers use. It stands in for <cmath>, <limits> and the like.

namespace std {

using size_t = decltype(sizeof(0));
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;

using ::abs;
using ::copysign;
using ::isfinite;
using ::isnan;
using ::nextafter;
using ::trunc;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class T>
inline constexpr bool is_same_v<T, T> = true;
template <class T>
inline constexpr bool is_floating_point_v = is_same_v<T, float> || is_same_v<T, double>;
template <class T>
inline constexpr bool is_integral_v = !is_floating_point_v<T>;
template <class T>
inline constexpr bool is_signed_v = T(-1) < T(0);

template <bool IsFirst, class First, class Second>
struct conditional {
    using type = First;
};
template <class First, class Second>
struct conditional<false, First, Second> {
    using type = Second;
};
template <bool IsFirst, class First, class Second>
using conditional_t = typename conditional<IsFirst, First, Second>::type;

template <class A, class B>
using common_type_t = decltype(A() + B());
template <class T>
using make_signed_t = conditional_t<sizeof(T) == 8, int64_t, int32_t>;

template <class T>
struct numeric_limits {
    static constexpr bool has_quiet_NaN = false;
    static constexpr T max() { return T(~0ULL >> (64 - 8 * sizeof(T) + is_signed_v<T>)); }
    static constexpr T lowest() { return T(is_signed_v<T> ? -1LL - max() : 0); }
};

template <>
struct numeric_limits<float> {
    static constexpr bool has_quiet_NaN = true;
    static constexpr float min() { return 0x1p-126F; }
    static constexpr float max() { return 0x1.fffffep127F; }
    static constexpr float lowest() { return -max(); }
    static constexpr float epsilon() { return 0x1p-23F; }
};

template <>
struct numeric_limits<double> {
    static constexpr bool has_quiet_NaN = true;
    static constexpr double min() { return 0x1p-1022; }
    static constexpr double max() { return 0x1.fffffffffffffp1023; }
    static constexpr double lowest() { return -max(); }
    static constexpr double epsilon() { return 0x1p-52; }
};

} // namespace std
