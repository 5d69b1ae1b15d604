#pragma once

#include "gpu/fusion/device/instructions.cuh"
#include "gpu/fusion/device/neighbours.cuh"
#include "gpu/fusion/device/rows_in_memory.cuh"
#include "gpu/steps/resize/resize_arguments.h"

namespace slicewise::fusion {

// The taps of one output row of a resize, which it applies to Run source columns at a time.
template <class T, int Taps, int Run>
struct VerticalPass {
    using Real = RealFor<T>;

    const ResizedPlanes<Real>& source;
    int plane;
    Row<RowTap<Real>, Taps> taps;

    SLICEWISE_DEVICE VerticalPass(const ResizedPlanes<Real>& own, const Place& at)
        : source(own), plane(at.tile.plane)
    {
        const int y = at.isInner ? at.y : indexInside<Border::Replicate>(at.y, at.height);
#pragma unroll
        for (int k = 0; k < Taps; ++k)
            taps[k] = own.rowTaps[std::size_t(y) * Taps + k];
    }

    SLICEWISE_DEVICE bool hasPackAt(int x) const
    {
        return source.in.holdsPacks && x >= 0 && x + Run <= source.width;
    }

    // The sums from column x on, rounded to the pixels' type.
    SLICEWISE_DEVICE Row<Real, Run> sumsAt(int x, bool isPack) const
    {
        Row<Real, Run> sums = weigh(x, isPack);
#pragma unroll
        for (int i = 0; i < Run; ++i) {
            if constexpr (fitsBelowBase<T>)
                sums[i] = roundedAboveBase<T>(sums[i]) - integerBase;
            else
                sums[i] = convertPixel<T>(sums[i]);
        }
        return sums;
    }

    // Asks for the source row that lies so far below the last tap.
    SLICEWISE_DEVICE void prefetch(int x, int distance) const
    {
        const int row = min(taps[Taps - 1].row + distance, source.height - 1);
        prefetchLine(rowOf<const T>(source.in, plane, row) + x);
    }

private:
    // Each source pixel is converted once for every tap, so this avoids the slow instructions.
    SLICEWISE_DEVICE static Row<Real, Run> realsIn(Words<T, Run> packed)
    {
        Row<Real, Run> reals = realsOf(packed.unpacked());
        if constexpr (fitsBelowBase<T>) {
            constexpr int perWord = Words<T, Run>::perWord;
#pragma unroll
            for (int i = 0; i < Run; ++i) {
                const unsigned bytes = sizeof(T) == 2 ? 0x7610 + 0x22 * (i % 2) : 0x7650 + i % 4;
                reals[i] = __uint_as_float(__byte_perm(packed.words[i / perWord],
                                                       __float_as_uint(integerBase), bytes))
                           - integerBase;
            }
        }
        return reals;
    }

    SLICEWISE_DEVICE Row<Real, Run> weigh(int x, bool isPack) const
    {
        Row<Real, Run> sums;
        const auto add = [&](int k, const Row<Real, Run>& values) {
#pragma unroll
            for (int i = 0; i < Run; ++i)
                sums[i] =
                    k == 0 ? taps[k].weight * values[i] : fma(taps[k].weight, values[i], sums[i]);
        };
        if constexpr (Run * sizeof(T) >= 4) {
            if (isPack) {
                const auto* top =
                    reinterpret_cast<const Words<T, Run>*>(rowOf<T>(source.in, plane, 0) + x);
#pragma unroll
                for (int k = 0; k < Taps; ++k)
                    add(k, realsIn(*packBelow(top, source.in, taps[k].row)));
                return sums;
            }
        }
#pragma unroll
        for (int k = 0; k < Taps; ++k) {
            const T* const row = rowOf<const T>(source.in, plane, taps[k].row);
            Row<Real, Run> pixels;
#pragma unroll
            for (int i = 0; i < Run; ++i)
                pixels[i] = row[indexInside<Border::Mirror>(x + i, source.width)];
            add(k, pixels);
        }
        return sums;
    }
};

} // namespace slicewise::fusion
