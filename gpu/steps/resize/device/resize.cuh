#pragma once

#include "gpu/steps/resize/device/vertical_pass.cuh"

namespace slicewise::fusion {

// The start of a chain that resizes its planes, vertically first. For each row the lanes share out
// the source columns under the strip, Run at a time, and leave their sums in shared memory. Then
// each weighs those for every 32nd output column, which spreads the lanes over the banks.
template <class T, int RowTaps, int ColumnTaps, int Run>
struct Resize : FetchesNothing {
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

    SLICEWISE_DEVICE bool allowsInner(const Arguments& /*own*/, const Place& /*at*/) const
    {
        return true;
    }

    SLICEWISE_DEVICE Row<T> operator()(NoArguments /*fetched*/, const Arguments& own,
                                       const Place& at) const
    {
        auto* const between = static_cast<Real*>(sharedOfLaunch());
        weighRows({own.source, at}, between);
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
    SLICEWISE_DEVICE void weighRows(const VerticalPass<T, RowTaps, Run>& pass, Real* between) const
    {
        constexpr int pixelsInLine = 128 / sizeof(T);
        const int newRows = pass.source.newRows;
        const int line = max(firstSource, 0) + ownLane() * pixelsInLine;
        if (line < min(firstSource + runs * Run, pass.source.width)) {
#pragma unroll 1
            for (int k = 3 * newRows; k < 4 * newRows; ++k)
                pass.prefetch(line, k);
        }
#pragma unroll 1
        for (int run = ownLane(); run < runs; run += lanes) {
            const int x = firstSource + run * Run;
            reinterpret_cast<Words<Real, Run>*>(between)[run] =
                Words<Real, Run>::of(pass.sumsAt(x, Run > 1 && pass.hasPackAt(x)));
        }
    }
};

} // namespace slicewise::fusion
