#pragma once

#include "gpu/fusion/device/neighbours.cuh"
#include "gpu/steps/median/keys.h"

namespace slicewise::fusion {

// The median of three by three. Each row's three are sorted once, and serve three windows.
template <class T, Border Rule>
struct MedianOfNine : PlainPart {
    static constexpr int before = Rule == Border::Valid ? 0 : 1;
    using Key = KeyFor<T>;

    struct Sorted {
        Row<Key> low;
        Row<Key> middle;
        Row<Key> high;
    };

    History<Sorted, before, 2 - before, Rule> history;

    SLICEWISE_DEVICE Row<T> operator()(const Row<T>& pixels, const Arguments& /*own*/,
                                       const Place& at)
    {
        Row<Key> keys;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            keys[i] = keyOf(pixels[i]);
        mendColumns<Rule>(keys, at, keyOf(T()));
        const auto wide = widened<before, 2 - before>(keys);
        Sorted sorted;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            sorted.low[i] = min(min(wide[i], wide[i + 1]), wide[i + 2]);
            sorted.middle[i] = middleOf(wide[i], wide[i + 1], wide[i + 2]);
            sorted.high[i] = max(max(wide[i], wide[i + 1]), wide[i + 2]);
        }
        history.push(sorted, at);

        const Sorted* const rows = history.rows;
        Row<T> medians;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            medians[i] = pixelOf<T>(
                middleOf(max(max(rows[0].low[i], rows[1].low[i]), rows[2].low[i]),
                         middleOf(rows[0].middle[i], rows[1].middle[i], rows[2].middle[i]),
                         min(min(rows[0].high[i], rows[1].high[i]), rows[2].high[i])));
        }
        return medians;
    }

private:
    // What is left without the lowest and the highest.
    SLICEWISE_DEVICE static Key middleOf(Key a, Key b, Key c)
    {
        return a ^ b ^ c ^ min(min(a, b), c) ^ max(max(a, b), c);
    }
};

} // namespace slicewise::fusion
