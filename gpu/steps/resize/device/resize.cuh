#pragma once

#include "gpu/fusion/device/instructions.cuh"
#include "gpu/fusion/device/neighbours.cuh"
#include "gpu/fusion/device/rows_in_memory.cuh"
#include "gpu/steps/resize/resize_arguments.h"

namespace slicewise::fusion {

// The start of a chain that resizes its planes, vertically first. For each row the lanes share out
// the source columns under the strip, Run at a time, and leave their sums in shared memory. Then
// each weighs those for every 32nd output column, which spreads the lanes over the banks.
template <class T, int RowTaps, int ColumnTaps, int Run>
struct Resize : PlainPart {
    using Real = RealFor<T>;
    using Arguments = ResizeArguments<Real>;

    int firstSource; // A multiple of Run.
    int runs;
    int offsets[columns];
    Real weights[columns][ColumnTaps];

    SLICEWISE_DEVICE Resize(const Arguments& own, const Place& at)
    {
        const int lastUsed = at.tile.tiling.lanesUsed * columns - 1;
        const auto columnAt = [&](int i) {
            return indexInside<Border::Replicate>(at.left + min(i, lastUsed), at.width);
        };
        firstSource = __ldg(own.firstColumns + columnAt(0)) & -Run;
        runs =
            divideUp(__ldg(own.firstColumns + columnAt(lastUsed)) + ColumnTaps - firstSource, Run);
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const int column = columnAt(i * lanes + ownLane());
            offsets[i] = __ldg(own.firstColumns + column) - firstSource;
#pragma unroll
            for (int k = 0; k < ColumnTaps; ++k)
                weights[i][k] = __ldg(own.columnWeights + k * at.width + column);
        }
    }

    // It reads its rows only when it needs them, since several outputs share each.
    template <int Rows>
    SLICEWISE_DEVICE Row<NoArguments, Rows> fetch(const Arguments& /*own*/, const Place& /*at*/,
                                                  int /*step*/) const
    {
        return {};
    }

    SLICEWISE_DEVICE Row<T> operator()(NoArguments /*fetched*/, const Arguments& own,
                                       const Place& at) const
    {
        auto* const between = static_cast<Real*>(sharedOfLaunch());
        const int y = indexInside<Border::Replicate>(at.y, at.height);
        weighRows(own, at.tile.plane, own.rowTaps + std::size_t(y) * RowTaps, between);
        __syncwarp();

        __shared__ Words<Real, columns> whole[lanes];
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const Real* const sources = between + offsets[i];
            Real sum = weights[i][0] * sources[0];
#pragma unroll
            for (int k = 1; k < ColumnTaps; ++k)
                sum = fma(weights[i][k], sources[k], sum);
            reinterpret_cast<Real*>(whole)[i * lanes + ownLane()] = sum;
        }
        __syncwarp();
        const Words<Real, columns> sums = whole[ownLane()];
        Row<T> row;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            row[i] = rounded<T>(sums.words[i]);
        return row;
    }

private:
    // Each source pixel is converted once for every tap, so these two avoid the slow instructions.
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

    SLICEWISE_DEVICE static Real roundedAsReal(Real sum)
    {
        if constexpr (fitsBelowBase<T>)
            return roundedAboveBase<T>(sum) - integerBase;
        else
            return convertPixel<T>(sum);
    }

    SLICEWISE_DEVICE void weighRows(const Arguments& own, int plane, const RowTap<Real>* table,
                                    Real* between) const
    {
        Row<RowTap<Real>, RowTaps> taps;
#pragma unroll
        for (int k = 0; k < RowTaps; ++k)
            taps[k] = table[k];
        prefetchRows(own, plane, taps[RowTaps - 1].row);
#pragma unroll 1
        for (int run = ownLane(); run < runs; run += lanes) {
            const int x = firstSource + run * Run;
            Row<Real, Run> sums = weighRun(own, plane, taps, x);
#pragma unroll
            for (int i = 0; i < Run; ++i)
                sums[i] = roundedAsReal(sums[i]);
            reinterpret_cast<Words<Real, Run>*>(between)[run] = Words<Real, Run>::of(sums);
        }
    }

    SLICEWISE_DEVICE Row<Real, Run> weighRun(const Arguments& own, int plane,
                                             const Row<RowTap<Real>, RowTaps>& taps, int x) const
    {
        Row<Real, Run> sums;
        const auto add = [&](int k, const Row<Real, Run>& values) {
#pragma unroll
            for (int i = 0; i < Run; ++i)
                sums[i] =
                    k == 0 ? taps[k].weight * values[i] : fma(taps[k].weight, values[i], sums[i]);
        };
        if constexpr (Run > 1) {
            if (own.in.holdsPacks && x >= 0 && x + Run <= own.width) {
                const auto* top =
                    reinterpret_cast<const Words<T, Run>*>(rowOf<T>(own.in, plane, 0) + x);
#pragma unroll
                for (int k = 0; k < RowTaps; ++k)
                    add(k, realsIn(*packBelow(top, own.in, taps[k].row)));
                return sums;
            }
        }
#pragma unroll
        for (int k = 0; k < RowTaps; ++k) {
            const T* const row = rowOf<const T>(own.in, plane, taps[k].row);
            Row<Real, Run> pixels;
#pragma unroll
            for (int i = 0; i < Run; ++i)
                pixels[i] = row[indexInside<Border::Mirror>(x + i, own.width)];
            add(k, pixels);
        }
        return sums;
    }

    // Asks for the source rows that a few output rows further down will need.
    SLICEWISE_DEVICE void prefetchRows(const Arguments& own, int plane, int lastRow) const
    {
        constexpr int pixelsInLine = 128 / sizeof(T);
        const int x = max(firstSource, 0) + ownLane() * pixelsInLine;
        if (x >= min(firstSource + runs * Run, own.width))
            return;
#pragma unroll 1
        for (int k = 3 * own.newRows; k < 4 * own.newRows; ++k)
            prefetchLine(rowOf<const T>(own.in, plane, min(lastRow + k, own.height - 1)) + x);
    }
};

} // namespace slicewise::fusion
