#pragma once

#include "gpu/fusion/device/neighbours.cuh"

namespace slicewise::fusion {

// Down and then across. Going down, it keeps the unfinished sums of the rows to come and not the
// rows themselves. Each multiply-add then moves a sum on by one place, and nothing is copied.
template <class Real, int Radius>
struct Smooth : PlainPart {
    static constexpr int taps = 2 * Radius + 1;

    struct Arguments {
        Real weights[taps];
    };

    Row<Real> sums[taps - 1] = {}; // Of the first tap, of the first two, and so on.
    Row<Real> latest = {};

    template <class T>
    SLICEWISE_DEVICE Row<Real> operator()(const Row<T>& pixels, const Arguments& own,
                                          const Place& at)
    {
        Row<Real> row = realsOf(pixels);
        if (at.repeatsRows && at.y >= at.height)
            row = latest;
        latest = row;
        if (at.repeatsRows && at.y == 0) {
#pragma unroll
            for (int k = 0; k < Radius; ++k)
                sums[k] = withTap(k, row, own);
        }
        Row<Real> down = withTap(taps - 1, row, own);
#pragma unroll
        for (int k = taps - 2; k >= 0; --k)
            sums[k] = withTap(k, row, own);

        mendColumns<Border::Replicate>(down, at);
        const auto wide = widened<Radius, Radius>(down);
        Row<Real> across;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            across[i] = own.weights[0] * wide[i];
#pragma unroll
            for (int k = 1; k < taps; ++k)
                across[i] = fma(own.weights[k], wide[i + k], across[i]);
        }
        return across;
    }

private:
    SLICEWISE_DEVICE Row<Real> withTap(int k, const Row<Real>& row, const Arguments& own) const
    {
        Row<Real> sum;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            sum[i] = k == 0 ? own.weights[0] * row[i] : fma(own.weights[k], row[i], sums[k - 1][i]);
        return sum;
    }
};

} // namespace slicewise::fusion
