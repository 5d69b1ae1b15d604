#pragma once

// The loops of every generated kernel, and the templates that join its parts.

#include "gpu/fusion/device/rows_in_memory.cuh"

namespace slicewise::fusion {

// The host writes a job field by field, and starts each at a multiple of eight bytes.
template <class Arguments>
struct OwnJob {
    alignas(8) Frame frame;
    alignas(8) Arguments arguments;
};

template <class Before, class Arguments>
struct JoinedJob {
    Before before;
    OwnJob<Arguments> own;
};

// A chain's first part. It may fetch rows well before they are needed.
template <class Part>
struct Start {
    static constexpr bool repeatsRows = false;
    using Job = OwnJob<typename Part::Arguments>;

    Part part;

    SLICEWISE_DEVICE Start(const Job& job, Tile& tile) : part(job.arguments, {job.frame, tile, 0})
    {
    }

    // Whether the strip has an inner region.
    SLICEWISE_DEVICE bool isInner(const Job& job, Tile& tile) const
    {
        const Place at(job.frame, tile, 0);
        return !at.isAtSide() && part.allowsInner(job.arguments, at);
    }

    template <Region Where, int Rows>
    SLICEWISE_DEVICE auto fetch(const Job& job, Tile& tile, int step) const
    {
        return part.template fetch<Rows>(job.arguments, {job.frame, tile, step, Where},
                                         job.frame.ySign);
    }

    SLICEWISE_DEVICE void begin(const Job& /*job*/, Tile& /*tile*/) { }
    SLICEWISE_DEVICE void finish(const Job& /*job*/) { }

    template <Region Where, class Fetched>
    SLICEWISE_DEVICE auto next(const Job& job, Tile& tile, int step, const Fetched& fetched)
    {
        return part(fetched, job.arguments, {job.frame, tile, step, Where});
    }
};

// A chain with one more part. Every part takes one row and gives one, which lies as far above as
// the part reaches below.
template <class Before, class Part, bool RepeatsRows>
struct Then {
    static constexpr bool repeatsRows = RepeatsRows || Before::repeatsRows;
    using Job = JoinedJob<typename Before::Job, typename Part::Arguments>;

    Before before;
    Part part = {};

    SLICEWISE_DEVICE Then(const Job& job, Tile& tile) : before(job.before, tile) { }

    SLICEWISE_DEVICE bool isInner(const Job& job, Tile& tile) const
    {
        return before.isInner(job.before, tile) && !Place(job.own.frame, tile, 0).isAtSide();
    }

    template <Region Where, int Rows>
    SLICEWISE_DEVICE auto fetch(const Job& job, Tile& tile, int step) const
    {
        return before.template fetch<Where, Rows>(job.before, tile, step);
    }

    SLICEWISE_DEVICE void begin(const Job& job, Tile& tile)
    {
        before.begin(job.before, tile);
        part.begin(job.own.arguments, {job.own.frame, tile, 0});
    }

    SLICEWISE_DEVICE void finish(const Job& job)
    {
        before.finish(job.before);
        part.finish(job.own.arguments);
    }

    template <Region Where, class Fetched>
    SLICEWISE_DEVICE auto next(const Job& job, Tile& tile, int step, const Fetched& fetched)
    {
        constexpr Region own = Where == Region::TopOrBottom && !RepeatsRows ? Region::Plain : Where;
        return part(before.template next<Where>(job.before, tile, step, fetched), job.own.arguments,
                    {job.own.frame, tile, step, own});
    }
};

template <class Chain, class End>
struct Job {
    Tiling tiling;
    typename Chain::Job chain;
    OwnJob<typename End::Arguments> end;
};

SLICEWISE_DEVICE Tile ownTile(const Tiling& tiling)
{
    const int top = tiling.firstRow + blockIdx.y * tiling.rows;
    return {tiling, (int(blockIdx.x) * tiling.lanesMade - tiling.lanesBefore) * columns, top,
            min(top + tiling.rows, tiling.endRow), int(blockIdx.z)};
}

// Whether the walk must be done again. Only chains that can ask for that pay for the question.
template <bool MayBeInexact>
SLICEWISE_DEVICE bool isInexact(const Tile& tile)
{
    return MayBeInexact && __any_sync(everyLane, tile.isInexact);
}

// Walks from one step until the end, a band of rows at a time, and returns where it has stopped.
// The next band is on its way from memory while this one is computed.
template <int BandRows, Region Where, class Chain, class End, class Job>
SLICEWISE_DEVICE int walkBands(const Job& job, Tile& tile, Chain& chain, End& end, int step,
                               int endStep)
{
    auto coming = chain.template fetch<Where, BandRows>(job.chain, tile, step);
#pragma unroll 1
    do {
        const auto band = coming;
        if (step + BandRows < endStep)
            coming = chain.template fetch<Where, BandRows>(job.chain, tile, step + BandRows);
#pragma unroll
        for (int i = 0; i < BandRows; ++i, ++step) {
            const auto row = chain.template next<Where>(job.chain, tile, step, band[i]);
            if (tile.hasRow(step))
                end.take(row, job.end.arguments, {job.end.frame, tile, step, Where});
        }
    } while (step < endStep);
    return step;
}

// Walks on as far as one loop can, and returns where it has stopped. The code for borders is long,
// so it has short bands: all the loops of a kernel should fit the instruction cache together.
template <int BandRows, class Chain, class End, class Job>
SLICEWISE_DEVICE int walkRegion(const Job& job, Tile& tile, Chain& chain, End& end, int step,
                                bool isInnerStrip)
{
    constexpr int plainRows = (BandRows + 1) / 2;
    const Tiling& tiling = job.tiling;
    int stop = tile.bottom;
    if (isInnerStrip) {
        const int endOfBands = min(stop, tiling.endInnerStep - BandRows + 1);
        if (step < tiling.firstInnerStep)
            stop = min(stop, tiling.firstInnerStep);
        else if (step < endOfBands)
            return walkBands<BandRows, Region::Inner>(job, tile, chain, end, step, endOfBands);
    }
    if constexpr (Chain::repeatsRows && plainRows > 1) {
        const int endOfBands = min(stop, tiling.endPlainStep - plainRows + 1);
        if (step < tiling.firstPlainStep)
            stop = min(stop, tiling.firstPlainStep);
        else if (step < endOfBands)
            return walkBands<plainRows, Region::Plain>(job, tile, chain, end, step, endOfBands);
    }
    return walkBands<(Chain::repeatsRows ? 1 : plainRows), Region::TopOrBottom>(job, tile, chain,
                                                                                end, step, stop);
}

// Walks down a tile of one plane. Returns false if it has to be done again. That second walk is
// rare, and has no bands.
template <class Chain, class End, int BandRows, bool MayBeInexact, class Job>
SLICEWISE_DEVICE bool walkTile(const Job& job)
{
    Tile tile = ownTile(job.tiling);
    Chain chain(job.chain, tile);
    End end = {};
    chain.begin(job.chain, tile);
    int step = tile.top - job.tiling.leadingRows;
    if constexpr (BandRows == 0) {
        walkBands<1, Region::TopOrBottom>(job, tile, chain, end, step, tile.bottom);
    } else {
        const bool isInner = chain.isInner(job.chain, tile) && end.allowsInner(job.end.arguments)
                             && !Place(job.end.frame, tile, 0).isAtSide();
#pragma unroll 1
        while (step < tile.bottom)
            step = walkRegion<BandRows>(job, tile, chain, end, step, isInner);
    }
    if (isInexact<MayBeInexact>(tile))
        return false;
    if constexpr (End::isLastPass)
        chain.finish(job.chain);
    return true;
}

template <Region Where, int LeadingRows, class Chain, class End, class Job>
SLICEWISE_DEVICE void foldPlanes(const Job& job, Tile& tile, Chain& chain, End& end)
{
    constexpr int steps = LeadingRows + End::rows;
    const int first = tile.top - LeadingRows;
    auto coming = chain.template fetch<Where, steps>(job.chain, tile, first);
#pragma unroll 1
    for (; tile.plane < job.tiling.planes; ++tile.plane) {
        const auto band = coming;
        if (Tile ahead = tile; ++ahead.plane < job.tiling.planes)
            coming = chain.template fetch<Where, steps>(job.chain, ahead, first);
        chain.begin(job.chain, tile);
#pragma unroll
        for (int i = 0; i < steps; ++i) {
            const auto row = chain.template next<Where>(job.chain, tile, first + i, band[i]);
            if (i >= LeadingRows)
                end.take(row, i - LeadingRows);
        }
    }
}

// Walks down the same few rows of every plane in turn, with their totals in registers. Only a chain
// that reads neighbours gains by a second loop for the inner region.
template <class Chain, class End, int LeadingRows, bool MayBeInexact, bool HasInnerLoop, class Job>
SLICEWISE_DEVICE bool foldTile(const Job& job)
{
    Tile tile = ownTile(job.tiling);
    Chain chain(job.chain, tile);
    End end(job.end.arguments, job.end.frame, tile);
    if (HasInnerLoop && chain.isInner(job.chain, tile)
        && tile.top - LeadingRows >= job.tiling.firstInnerStep
        && tile.top + End::rows <= job.tiling.endInnerStep)
        foldPlanes<HasInnerLoop ? Region::Inner : Region::TopOrBottom, LeadingRows>(job, tile,
                                                                                    chain, end);
    else
        foldPlanes<Region::TopOrBottom, LeadingRows>(job, tile, chain, end);
    if (isInexact<MayBeInexact>(tile))
        return false;
    tile.plane = 0;
    end.store(job.end.arguments, job.end.frame, tile);
    chain.finish(job.chain);
    return true;
}

} // namespace slicewise::fusion
