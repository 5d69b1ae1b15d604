#pragma once

#include "gpu/fusion/device/neighbours.cuh"
#include "gpu/steps/edges/device/gradient.cuh"
#include "gpu/steps/edges/square_sum.h"

namespace slicewise::fusion {

using cuda::Gradient;

// Each row's differences across are taken once, and serve three rows of gradients. The operations
// are those of sobel().
template <class T, Border Rule>
struct Gradients : PlainPart {
    static constexpr int before = Rule == Border::Valid ? 0 : 1;
    using Real = RealFor<T>;

    struct Line {
        Row<Real, columns + 2> values;
        Row<Real> across;
    };

    History<Line, before, 2 - before, Rule> history;

    SLICEWISE_DEVICE Row<Gradient<Real>> operator()(const Row<T>& pixels, const Arguments& /*own*/,
                                                    const Place& at)
    {
        Row<Real> row = realsOf(pixels);
        mendColumns<Rule>(row, at);
        Line line{widened<before, 2 - before>(row), {}};
#pragma unroll
        for (int i = 0; i < columns; ++i)
            line.across[i] = line.values[i + 2] - line.values[i];
        history.push(line, at);

        const Line* const lines = history.rows;
        const auto down = [&](int i) { return lines[2].values[i] - lines[0].values[i]; };
        Row<Gradient<Real>> gradients;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            gradients[i] = {
                fma(Real(2), lines[1].across[i], lines[0].across[i] + lines[2].across[i]),
                fma(Real(2), down(i + 1), down(i) + down(i + 2))};
        }
        return gradients;
    }
};

// In all that follow, HasAnyRange is as for magnitudesOf().
template <class Real, bool HasAnyRange>
struct Magnitudes : PlainPart {
    SLICEWISE_DEVICE Row<Real> operator()(const Row<Gradient<Real>>& gradients,
                                          const Arguments& /*own*/, const Place& /*at*/) const
    {
        Row<Real> magnitudes;
        cuda::magnitudesOf<HasAnyRange>(gradients.values, magnitudes.values);
        return magnitudes;
    }
};

template <class Real>
struct WithLimit : PlainPart {
    using Arguments = EdgeArguments;

    double wideLimit = 0;
    Real limit = 0;
    bool isOrdinary = true;

    SLICEWISE_DEVICE void begin(const Arguments& own, const Place& at)
    {
        wideLimit = own.planeLimits ? own.planeLimits[at.tile.plane] : own.limit;
        limit = static_cast<Real>(wideLimit);
        isOrdinary = isOrdinaryLimit<Real>(wideLimit);
    }
};

template <class Real, bool HasAnyRange>
struct StrongEdges : WithLimit<Real> {
    SLICEWISE_DEVICE Row<std::uint8_t> operator()(const Row<Gradient<Real>>& gradients,
                                                  const EdgeArguments& /*own*/,
                                                  const Place& /*at*/) const
    {
        Row<std::uint8_t> marks;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            marks[i] = gradients[i].squared() > this->limit ? 255 : 0;
        if (HasAnyRange && !this->isOrdinary) {
#pragma unroll
            for (int i = 0; i < columns; ++i)
                marks[i] = gradients[i].isAbove(this->wideLimit) ? 255 : 0;
        }
        return marks;
    }
};

// A pixel is judged against its left, right and upper neighbours when it comes, and against the
// lower one a row later. Outside the plane the squares are 0, which never objects to an edge.
// Squares that leave float32's range are rare, so the tile is then walked again with IsExact.
template <class Real, bool HasAnyRange, bool IsExact>
struct ThinEdges : WithLimit<Real> {
    using Square = std::conditional_t<IsExact, double, Real>;

    Row<Square> above = {};
    Row<Square> ridgesDown = {}; // The square where only the lower neighbour may object, or else 0.
    Row<std::uint8_t> ridgesAcross = {};

    SLICEWISE_DEVICE Row<std::uint8_t> operator()(const Row<Gradient<Real>>& gradients,
                                                  const EdgeArguments& /*own*/, const Place& at)
    {
        const Square limit = IsExact ? this->wideLimit : this->limit;
        Row<Square> squares;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            squares[i] = IsExact ? gradients[i].wideSquared() : gradients[i].squared();
        mendColumns<Border::Zero>(squares, at);
        const auto wide = widened<1, 1>(squares);

        Row<std::uint8_t> marks;
        Square largest = 0;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const Square own = squares[i];
            const Real across = fabs(gradients[i].x);
            const Real down = fabs(gradients[i].y);
            marks[i] = pick<std::uint8_t>(ridgesDown[i] > own, 255, ridgesAcross[i]);
            const bool isStrong = own > limit;
            ridgesAcross[i] =
                isStrong & (across >= down) & (wide[i] <= own) & (own > wide[i + 2]) ? 255 : 0;
            ridgesDown[i] = isStrong & (down >= across) & (above[i] <= own) ? own : 0;
            above[i] = own;
            largest = fmax(largest, own);
        }
        if (HasAnyRange && !IsExact)
            at.tile.isInexact |= !this->isOrdinary || largest > std::numeric_limits<Real>::max();
        return marks;
    }
};

// The end of the pass that an automatic threshold needs first. A tile holds whole cells.
template <class Real, bool HasAnyRange>
struct SumSquares {
    static constexpr bool isLastPass = false;
    static constexpr int cellsInLane = columns / SquareCells::columns;
    using Arguments = CellArguments;

    cuda::CellSum cells[cellsInLane];

    SLICEWISE_DEVICE bool allowsInner(const Arguments& /*own*/) const { return true; }

    SLICEWISE_DEVICE void take(Row<Gradient<Real>> gradients, const Arguments& own, const Place& at)
    {
        if (at.width % SquareCells::columns != 0) // Cells that lie wholly outside are never stored.
            mendColumns<Border::Zero>(gradients, at);
#pragma unroll
        for (int k = 0; k < cellsInLane; ++k)
            cells[k].add<HasAnyRange>(&gradients[k * SquareCells::columns]);
        const int rowsDone = (at.y & (own.cells.rows - 1)) + 1;
        if (rowsDone == own.cells.rows || at.y + 1 == at.height)
            store(own, at, rowsDone);
    }

private:
    SLICEWISE_DEVICE void store(const Arguments& own, const Place& at, int rows)
    {
        SquareSum* const sums =
            own.sums + own.cells.count() * at.tile.plane
            + std::size_t(own.cells.across) * (at.y >> __popc(own.cells.rows - 1));
#pragma unroll
        for (int k = 0; k < cellsInLane; ++k) {
            const int x = at.x + k * SquareCells::columns;
            const int count = rows * min(at.width - x, int(SquareCells::columns));
            if (at.tile.hasLane(ownLane()) && x < at.width)
                sums[x / SquareCells::columns] = {cells[k].sum, double(count - cells[k].leftOut)};
            cells[k] = {};
        }
    }
};

} // namespace slicewise::fusion
