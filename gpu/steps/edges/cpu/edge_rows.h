#pragma once

#include "gpu/cpu/bands.h"
#include "gpu/cpu/rows.h"
#include "gpu/steps/edges/edges.h"

namespace slicewise::cpu {

template <class Real>
RowsPointer<Real> appendEdges(RowsPointer<Real> chain, const Stage& edges);

class SquareSums {
public:
    virtual ~SquareSums() = default;
    virtual void begin(const Slice& slice) = 0;
    virtual SquareSum ofRow(int y) = 0;
};

template <class Real>
std::unique_ptr<SquareSums> appendSquareSums(RowsPointer<Real> chain, const Stage& edges);

// Writes one tally for each row of each plane, so that a sum does not depend on how the rows are
// shared out. The plane's total ends up in its first. sumsFor(band) gives a thread's own
// SquareSums.
template <class SumsFor>
void tallySquares(const Stage& edges, const Batch& in, const Extras& extras, SquareSum* tallies,
                  SumsFor sumsFor)
{
    const int height = edges.out.height;
    forEachBand(edges, in.count, [&](const Band& band) {
        SquareSums& sums = sumsFor(band);
        sums.begin({in[band.plane], 0, extras.from(band.plane)});
        for (int y = band.top; y < band.bottom; ++y)
            tallies[std::size_t(band.plane) * height + y] = sums.ofRow(y);
    });
    for (int plane = 0; plane < in.count; ++plane) {
        SquareSum* rows = tallies + std::size_t(plane) * height;
        for (int y = 1; y < height; ++y)
            rows[0] = {rows[0].sum + rows[y].sum, rows[0].count + rows[y].count};
    }
}

} // namespace slicewise::cpu
