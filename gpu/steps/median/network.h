#pragma once

#include "gpu/core/portable.h"

#include <utility>

namespace slicewise {

// Batcher's sorting networks, written out at compile time. The compiler drops the comparisons that
// no median depends on, and shares those that neighbouring windows have in common.
namespace network {

template <class Key, int Count>
struct Run {
    Key keys[Count > 0 ? Count : 1];
};

template <int Count>
using Indices = std::make_integer_sequence<int, Count>;

template <class Key>
SLICEWISE_PORTABLE Key lower(Key a, Key b)
{
    return b < a ? b : a;
}

template <class Key>
SLICEWISE_PORTABLE Key higher(Key a, Key b)
{
    return a < b ? b : a;
}

template <int First, int Step, class Key, int Count, int... I>
SLICEWISE_PORTABLE Run<Key, sizeof...(I)> picked(const Run<Key, Count>& run,
                                                 std::integer_sequence<int, I...>)
{
    return {{run.keys[First + Step * I]...}};
}

template <int I, class Key, int Evens, int Odds>
SLICEWISE_PORTABLE Key wovenKey(const Run<Key, Evens>& evens, const Run<Key, Odds>& odds)
{
    constexpr int pair = (I - 1) / 2;
    if constexpr (I == 0)
        return evens.keys[0];
    else if constexpr (pair >= Odds)
        return evens.keys[I - Odds];
    else if constexpr (pair + 1 >= Evens)
        return odds.keys[pair];
    else if constexpr (I % 2 == 1)
        return lower(odds.keys[pair], evens.keys[pair + 1]);
    else
        return higher(odds.keys[pair], evens.keys[pair + 1]);
}

template <class Key, int Evens, int Odds, int... I>
SLICEWISE_PORTABLE Run<Key, Evens + Odds>
woven(const Run<Key, Evens>& evens, const Run<Key, Odds>& odds, std::integer_sequence<int, I...>)
{
    return {{wovenKey<I>(evens, odds)...}};
}

template <class Key, int M, int N>
SLICEWISE_PORTABLE Run<Key, M + N> merged(const Run<Key, M>& a, const Run<Key, N>& b)
{
    if constexpr (M == 0)
        return b;
    else if constexpr (N == 0)
        return a;
    else if constexpr (M + N == 2)
        return {{lower(a.keys[0], b.keys[0]), higher(a.keys[0], b.keys[0])}};
    else
        return woven(merged(picked<0, 2>(a, Indices<(M + 1) / 2>()),
                            picked<0, 2>(b, Indices<(N + 1) / 2>())),
                     merged(picked<1, 2>(a, Indices<M / 2>()), picked<1, 2>(b, Indices<N / 2>())),
                     Indices<M + N>());
}

template <int Count, class Key>
SLICEWISE_PORTABLE Run<Key, Count> sorted(const Key* keys)
{
    if constexpr (Count == 1)
        return {{keys[0]}};
    else
        return merged(sorted<Count / 2>(keys), sorted<Count - Count / 2>(keys + Count / 2));
}

// An even number of sorted rows, merged two by two, since the windows further down have those pairs
// too.
template <int Rows, class Key, int Size>
SLICEWISE_PORTABLE Run<Key, Rows * Size> mergedRows(const Run<Key, Size>* rows)
{
    if constexpr (Rows == 2)
        return merged(rows[0], rows[1]);
    else
        return merged(mergedRows<Rows - 2>(rows), mergedRows<2>(rows + Rows - 2));
}

// The middle one of all the keys in both runs.
template <class Key, int Many, int Size, int... I>
SLICEWISE_PORTABLE Key middleOf(const Run<Key, Many>& many, const Run<Key, Size>& row,
                                std::integer_sequence<int, I...>)
{
    constexpr int middle = (Many + Size) / 2;
    Key least = many.keys[middle];
    ((least = lower(least, higher(many.keys[middle - 1 - I], row.keys[I]))), ...);
    return least;
}

template <int Size, class Key>
SLICEWISE_PORTABLE void twoMedians(const Run<Key, Size>* rows, Key* medians)
{
    const auto shared = mergedRows<Size - 1>(rows + 1);
    medians[0] = middleOf(shared, rows[0], Indices<Size>());
    medians[1] = middleOf(shared, rows[Size], Indices<Size>());
}

template <int Size, class Key, int... Row, int... Pair>
SLICEWISE_PORTABLE void mediansDown(const Key* corner, int pitch, Key* medians,
                                    std::integer_sequence<int, Row...>,
                                    std::integer_sequence<int, Pair...>)
{
    const Run<Key, Size> rows[] = {sorted<Size>(corner + Row * pitch)...};
    (twoMedians(rows + 2 * Pair, medians + 2 * Pair), ...);
}

} // namespace network

// The medians of an even number of square windows, one below the other. The pitch is in keys.
template <int Size, int Count, class Key>
SLICEWISE_PORTABLE void mediansDown(const Key* corner, int pitch, Key* medians)
{
    network::mediansDown<Size>(corner, pitch, medians, network::Indices<Count + Size - 1>(),
                               network::Indices<Count / 2>());
}

// Larger windows than this find their median bit by bit, by counting the keys below a guess.
template <class Key>
inline constexpr int largestNetwork = sizeof(Key) == 8 ? 5 : 7;

} // namespace slicewise
