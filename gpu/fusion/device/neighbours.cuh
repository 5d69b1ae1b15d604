#pragma once

// How parts get the neighbours of their pixels: by shuffle from the lanes beside them, and from the
// rows that they have kept. Each part fills in the border of its own input.

#include "gpu/fusion/device/lanes.cuh"

namespace slicewise::fusion {

// Where an index leads that lies at most one plane outside. One that lies further stays inside too.
template <Border Rule>
SLICEWISE_DEVICE int indexInside(int index, int size)
{
    if constexpr (Rule == Border::Mirror)
        index = index < 0 ? -1 - index : index >= size ? 2 * size - 1 - index : index;
    return min(max(index, 0), size - 1);
}

// Gives every lane the value at this column, counted from the warp's first.
template <class T>
SLICEWISE_DEVICE T valueAt(const Row<T>& row, int column)
{
    T own = row[0];
#pragma unroll
    for (int i = 1; i < columns; ++i)
        own = pick(unsigned(column) % columns == i, row[i], own);
    return __shfl_sync(everyLane, own, unsigned(column) / columns);
}

// Fills in the columns outside the plane, and for a border of zeros the rows too. Those of a valid
// border are read only for pixels that are dropped, and get ordinary values all the same.
template <Border Rule, class T>
SLICEWISE_DEVICE void mendColumns(Row<T>& row, const Place& at, T zero = T())
{
    if (!at.isAtSide() && (Rule != Border::Zero || at.hasRow()))
        return;
    if constexpr (Rule == Border::Mirror) {
        __shared__ T whole[lanes * columns];
#pragma unroll
        for (int i = 0; i < columns; ++i)
            whole[ownLane() * columns + i] = row[i];
        __syncwarp();
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const int from = indexInside<Rule>(at.x + i, at.width) - at.left;
            row[i] = whole[indexInside<Border::Replicate>(from, lanes * columns)];
        }
        __syncwarp();
    } else if constexpr (Rule == Border::Replicate) {
        if (at.left < 0) {
            const T first = valueAt(row, -at.left);
#pragma unroll
            for (int i = 0; i < columns; ++i)
                row[i] = pick(at.x + i < 0, first, row[i]);
        }
        if (at.left + lanes * columns > at.width) {
            const T last = valueAt(row, at.width - 1 - at.left);
#pragma unroll
            for (int i = 0; i < columns; ++i)
                row[i] = pick(at.x + i >= at.width, last, row[i]);
        }
    } else {
        const unsigned inside = at.width & -int(at.hasRow());
#pragma unroll
        for (int i = 0; i < columns; ++i)
            row[i] = pick(unsigned(at.x + i) < inside, row[i], zero);
    }
}

// A lane's own values, between so many from the lanes beside it.
template <int Left, int Right, class T, int Count>
SLICEWISE_DEVICE Row<T, Left + Count + Right> widened(const Row<T, Count>& row)
{
    Row<T, Left + Count + Right> wide;
#pragma unroll
    for (int i = -Left; i < Count + Right; ++i) {
        const int distance = i < 0 ? divideUp(-i, Count) : i / Count;
        if (i < 0)
            wide[Left + i] = __shfl_up_sync(everyLane, row[i + distance * Count], distance);
        else if (i < Count)
            wide[Left + i] = row[i];
        else
            wide[Left + i] = __shfl_down_sync(everyLane, row[i % Count], distance);
    }
    return wide;
}

// The rows round the one that a part finishes next, with a border that repeats rows filled in. A
// mirror needs as many rows above as below, and a plane that has so many.
template <class T, int Above, int Below, Border Rule>
struct History {
    static constexpr int last = Above + Below;

    T rows[last + 1] = {};

    SLICEWISE_DEVICE void push(const T& row, const Place& at)
    {
#pragma unroll
        for (int k = 0; k < last; ++k)
            rows[k] = rows[k + 1];
        rows[last] = row;
        if (at.repeatsRows && (at.y < (Rule == Border::Mirror ? Above : 1) || at.y >= at.height))
            repeatRows(at);
    }

private:
    SLICEWISE_DEVICE void repeatRows(const Place& at)
    {
#pragma unroll
        for (int k = 0; k < (Rule == Border::Mirror ? Above : last); ++k) {
            T& earlier = rows[last - 1 - (Rule == Border::Mirror ? 2 * k : k)];
            if (at.y == (Rule == Border::Mirror ? k : 0))
                earlier = rows[last];
            if (Rule == Border::Mirror ? at.y == at.height + k : k == 0 && at.y >= at.height)
                rows[last] = earlier;
        }
    }
};

} // namespace slicewise::fusion
