#pragma once

#include "gpu/fusion/device/rows_in_memory.cuh"

namespace slicewise::fusion {

// The end of a chain that adds each plane to a running total.
template <class Total, Reduction How, bool HasCarries, int Rows>
struct Fold {
    static constexpr int rows = Rows;
    using Arguments = Planes;

    Row<Total> totals[Rows];
    Row<Total> carries[HasCarries ? Rows : 1];

    SLICEWISE_DEVICE Fold(const Planes& planes, const Frame& frame, Tile& tile)
    {
        const auto load = [&](const Planes& from, Row<Total>* to) {
            const auto words = loadRows<Total, 1, Rows>(from, {frame, tile, tile.top}, frame.ySign);
#pragma unroll
            for (int row = 0; row < Rows; ++row)
                to[row] = words[row].unpacked();
        };
        load(planes, totals);
        if constexpr (HasCarries)
            load(carriesAfter(planes, frame), carries);
    }

    template <class T>
    SLICEWISE_DEVICE void take(const Row<T>& values, int row)
    {
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            if constexpr (HasCarries)
                addWithCarry(totals[row][i], carries[row][i], values[i]);
            else
                totals[row][i] = reducePixel<Total>(How, totals[row][i], values[i]);
        }
    }

    SLICEWISE_DEVICE void store(const Planes& planes, const Frame& frame, Tile& tile) const
    {
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
            if (!tile.hasRow(tile.top + row))
                break;
            const Place at(frame, tile, tile.top + row);
            storeRow(totals[row], planes, at);
            if constexpr (HasCarries)
                storeRow(carries[row], carriesAfter(planes, frame), at);
        }
    }

private:
    SLICEWISE_DEVICE static Planes carriesAfter(Planes planes, const Frame& frame)
    {
        planes.data += planes.pitch * frame.height;
        return planes;
    }
};

} // namespace slicewise::fusion
