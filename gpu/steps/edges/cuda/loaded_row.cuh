#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/cuda/pack.h"

#include <cstring>

namespace slicewise::cuda {

// Unsigned pixels become the low bits of the float 2^23, which is cheaper than a conversion.
// Sobel takes differences first, so the offset cancels exactly.
constexpr unsigned twoTo23 = 0x4B000000;

// What a thread loads of one row: a pack, and the two neighbours that it lacks.
template <class In, int Columns>
struct LoadedRow {
    static constexpr int wordCount = Columns * sizeof(In) / 4;

    Pack<unsigned, wordCount> words;
    In neighbour; // Left of the pack. With a valid border, the first one right of it.
    In last;

    // Repeats the last pixel of the row in the part of the pack that lies beyond it.
    __device__ __forceinline__ void fillFrom(int column)
    {
        In copies[8 / sizeof(In)];
        for (In& copy : copies)
            copy = last;
        unsigned filling[2];
        memcpy(filling, copies, sizeof(filling));
#pragma unroll
        for (int i = 0; i < wordCount; ++i) {
            const int keptBits = 8 * (column * int(sizeof(In)) - 4 * i);
            const unsigned mask = __funnelshift_lc(0, ~0U, max(keptBits, 0));
            words.values[i] = (words.values[i] & ~mask) | (filling[i % 2] & mask);
        }
    }

    template <bool Valid>
    __device__ __forceinline__ void unpack(RealFor<In> (&row)[Columns + 2]) const
    {
        In pixels[Columns];
        memcpy(pixels, &words, sizeof(pixels));
#pragma unroll
        for (int i = 0; i < Columns; ++i) {
            RealFor<In>& value = row[Valid ? i : i + 1];
            if constexpr (std::is_unsigned_v<In>) {
                const unsigned bytes = sizeof(In) == 1 ? 0x7440 + i % 4 : 0x7410 + i % 2 * 0x22;
                value =
                    __uint_as_float(__byte_perm(words.values[i * sizeof(In) / 4], twoTo23, bytes));
            } else {
                value = pixels[i];
            }
        }
        row[Valid ? Columns : 0] = valueOf(neighbour);
        row[Columns + 1] = valueOf(last);
    }

private:
    static __device__ __forceinline__ RealFor<In> valueOf(In pixel)
    {
        if constexpr (std::is_unsigned_v<In>)
            return __uint_as_float(twoTo23 | pixel);
        else
            return pixel;
    }
};

} // namespace slicewise::cuda
