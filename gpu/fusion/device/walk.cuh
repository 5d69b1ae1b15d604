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

    template <int Rows>
    SLICEWISE_DEVICE auto fetch(const Job& job, Tile& tile, int step) const
    {
        return part.template fetch<Rows>(job.arguments, {job.frame, tile, step}, job.frame.ySign);
    }

    SLICEWISE_DEVICE void begin(const Job& /*job*/, Tile& /*tile*/) { }
    SLICEWISE_DEVICE void finish(const Job& /*job*/) { }

    template <bool IsPlain, class Fetched>
    SLICEWISE_DEVICE auto next(const Job& job, Tile& tile, int step, const Fetched& fetched)
    {
        return part(fetched, job.arguments, {job.frame, tile, step});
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

    template <int Rows>
    SLICEWISE_DEVICE auto fetch(const Job& job, Tile& tile, int step) const
    {
        return before.template fetch<Rows>(job.before, tile, step);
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

    template <bool IsPlain, class Fetched>
    SLICEWISE_DEVICE auto next(const Job& job, Tile& tile, int step, const Fetched& fetched)
    {
        return part(before.template next<IsPlain>(job.before, tile, step, fetched),
                    job.own.arguments, {job.own.frame, tile, step, RepeatsRows && !IsPlain});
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
template <int BandRows, bool IsPlain, class Chain, class End, class Job>
SLICEWISE_DEVICE int walkBands(const Job& job, Tile& tile, Chain& chain, End& end, int step,
                               int endStep)
{
    auto coming = chain.template fetch<BandRows>(job.chain, tile, step);
#pragma unroll 1
    do {
        const auto band = coming;
        if (step + BandRows < endStep)
            coming = chain.template fetch<BandRows>(job.chain, tile, step + BandRows);
#pragma unroll
        for (int i = 0; i < BandRows; ++i, ++step) {
            const auto row = chain.template next<IsPlain>(job.chain, tile, step, band[i]);
            if (tile.hasRow(step))
                end.take(row, job.end.arguments, {job.end.frame, tile, step});
        }
    } while (step < endStep);
    return step;
}

// Walks down a tile of one plane. Returns false if it has to be done again.
template <class Chain, class End, int BandRows, bool MayBeInexact, class Job>
SLICEWISE_DEVICE bool walkTile(const Job& job)
{
    Tile tile = ownTile(job.tiling);
    Chain chain(job.chain, tile);
    End end = {};
    chain.begin(job.chain, tile);
    int step = tile.top - job.tiling.leadingRows;
    if constexpr (Chain::repeatsRows && BandRows > 1) {
        // Code that repeats rows would cost the main loop many copies, even where it does not run.
        const int endOfBands = min(tile.bottom, job.tiling.endPlainStep - BandRows + 1);
#pragma unroll 1
        while (step < tile.bottom) {
            const bool isEarly = step < job.tiling.firstPlainStep;
            if (!isEarly && step < endOfBands)
                step = walkBands<BandRows, true>(job, tile, chain, end, step, endOfBands);
            else
                step = walkBands<1, false>(job, tile, chain, end, step,
                                           isEarly ? min(job.tiling.firstPlainStep, tile.bottom)
                                                   : tile.bottom);
        }
    } else {
        walkBands<BandRows, false>(job, tile, chain, end, step, tile.bottom);
    }
    if (isInexact<MayBeInexact>(tile))
        return false;
    if constexpr (End::isLastPass)
        chain.finish(job.chain);
    return true;
}

// Walks down the same few rows of every plane in turn, with their totals in registers.
template <class Chain, class End, int LeadingRows, bool MayBeInexact, class Job>
SLICEWISE_DEVICE bool foldTile(const Job& job)
{
    constexpr int steps = LeadingRows + End::rows;
    Tile tile = ownTile(job.tiling);
    Chain chain(job.chain, tile);
    End end(job.end.arguments, job.end.frame, tile);
    const int first = tile.top - LeadingRows;
    auto coming = chain.template fetch<steps>(job.chain, tile, first);
#pragma unroll 1
    for (; tile.plane < job.tiling.planes; ++tile.plane) {
        const auto band = coming;
        if (Tile ahead = tile; ++ahead.plane < job.tiling.planes)
            coming = chain.template fetch<steps>(job.chain, ahead, first);
        chain.begin(job.chain, tile);
#pragma unroll
        for (int i = 0; i < steps; ++i) {
            const auto row = chain.template next<false>(job.chain, tile, first + i, band[i]);
            if (i >= LeadingRows)
                end.take(row, i - LeadingRows);
        }
    }
    if (isInexact<MayBeInexact>(tile))
        return false;
    tile.plane = 0;
    end.store(job.end.arguments, job.end.frame, tile);
    chain.finish(job.chain);
    return true;
}

} // namespace slicewise::fusion
