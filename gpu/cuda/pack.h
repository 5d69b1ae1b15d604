#pragma once

#include "gpu/core/plane.h"

#include <limits>
#include <type_traits>

namespace slicewise::cuda {

inline constexpr std::size_t widestAccess = 16;

// Neighbouring values that move in one instruction, or in as few as there can be.
template <class T, int Count>
struct alignas(sizeof(T) * Count < widestAccess ? sizeof(T) * Count : widestAccess) Pack {
    T values[Count];
};

template <class T>
using Quad = Pack<T, 4>;

// True if every row starts on a boundary of a pack of so many of its pixels, and the last pack
// may be touched whole.
inline bool holdsPacks(const Batch& batch, int count)
{
    const std::size_t bytes = count * sizeOf(batch.shape().type);
    const auto starts = reinterpret_cast<std::uintptr_t>(batch.first.data) | batch.stride;
    return starts % (bytes < widestAccess ? bytes : widestAccess) == 0
           && batch.first.pitch % bytes == 0
           && (batch.first.hasOwnPadding || batch.shape().rowElements() % count == 0);
}

// Fast kernels find a row with one 32-bit multiplication.
inline bool hasShortPitch(const Batch& batch)
{
    return batch.first.pitch <= std::numeric_limits<int>::max();
}

} // namespace slicewise::cuda
