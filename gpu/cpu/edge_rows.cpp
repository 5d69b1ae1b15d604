#include "gpu/cpu/edge_rows.h"

namespace slicewise::cpu {
namespace {

// Gives the three rows round a row of the output, with the border filled in.
template <class Real>
class Neighbourhood : public Rows<Real> {
public:
    Neighbourhood(RowsPointer<Real> source, const Stage& edges)
        : m_source(std::move(source)),
          m_in(edges.in),
          m_out(edges.out),
          m_border(edges.as<EdgesStep>()->border),
          m_ring(m_in.width, 3, 1)
    {
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_ring.forget();
        m_limit = static_cast<Real>(slice.limit);
    }

protected:
    const Shape& out() const { return m_out; }
    Real limit() const { return m_limit; }

    const typename RowOps<Real>::Rows& around(int y)
    {
        const int rim = m_border == Border::Valid ? 1 : 0;
        for (int i = 0; i < 3; ++i)
            m_rows[i] = sourceRow(y + rim + i - 1) + rim - 1;
        return m_rows;
    }

private:
    const Real* sourceRow(int wanted)
    {
        const bool zero = m_border == Border::Zero;
        const int y = std::clamp(wanted, 0, m_in.height - 1);
        if (zero && y != wanted)
            return m_ring.at(wanted, [&](Real* row) { std::fill_n(row - 1, m_in.width + 2, 0); });
        return m_ring.at(y, [&](Real* row) {
            m_source->make(y, row);
            row[-1] = zero ? 0 : row[0];
            row[m_in.width] = zero ? 0 : row[m_in.width - 1];
        });
    }

    RowsPointer<Real> m_source;
    Shape m_in;
    Shape m_out;
    Border m_border;
    RowRing<Real> m_ring;
    typename RowOps<Real>::Rows m_rows = {};
    Real m_limit = 0;
};

template <class Real>
class MagnitudeRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void make(int y, Real* row) override
    {
        rowOps<Real>().magnitude(this->around(y), this->out().width, row);
    }
};

template <class Real>
class ThresholdRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void make(int y, Real* row) override
    {
        rowOps<Real>().threshold(this->around(y), this->out().width, this->limit(), row);
    }
};

template <class Real>
class SquareRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void make(int y, Real* row) override
    {
        rowOps<Real>().gradients(this->around(y), this->out().width, row, m_leanings.data());
    }

private:
    std::vector<Real> m_leanings = paddedRow<Real>(this->out().width);
};

template <class Real>
class ThinRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void begin(const Slice& slice) override
    {
        Neighbourhood<Real>::begin(slice);
        m_gradients.forget();
    }

    void make(int y, Real* row) override
    {
        const typename RowOps<Real>::Rows squares{gradients(y - 1), gradients(y), gradients(y + 1)};
        rowOps<Real>().thin(squares, squares[1] + m_leaningsAt, this->out().width, this->limit(),
                            row);
    }

private:
    // A row of squares, followed by its leanings.
    const Real* gradients(int y)
    {
        constexpr Real neverObjects = -1;
        const Shape& shape = this->out();
        return m_gradients.at(y, [&](Real* row) {
            if (y < 0 || y >= shape.height)
                std::fill_n(row, shape.width, neverObjects);
            else
                rowOps<Real>().gradients(this->around(y), shape.width, row, row + m_leaningsAt);
            row[-1] = row[shape.width] = neverObjects;
        });
    }

    int m_leaningsAt = roundUp(this->out().width + 1, widestVector);
    RowRing<Real> m_gradients{2 * m_leaningsAt, 3, 1};
};

} // namespace

template <class Real>
RowsPointer<Real> appendEdges(RowsPointer<Real> chain, const Stage& edges)
{
    switch (edges.as<EdgesStep>()->mode) {
    case EdgeMode::Threshold:
        return std::make_unique<ThresholdRows<Real>>(std::move(chain), edges);
    case EdgeMode::Thin:
        return std::make_unique<ThinRows<Real>>(std::move(chain), edges);
    default:
        return std::make_unique<MagnitudeRows<Real>>(std::move(chain), edges);
    }
}

template <class Real>
RowsPointer<Real> appendSquares(RowsPointer<Real> chain, const Stage& edges)
{
    return std::make_unique<SquareRows<Real>>(std::move(chain), edges);
}

template RowsPointer<float> appendEdges(RowsPointer<float>, const Stage&);
template RowsPointer<double> appendEdges(RowsPointer<double>, const Stage&);
template RowsPointer<float> appendSquares(RowsPointer<float>, const Stage&);
template RowsPointer<double> appendSquares(RowsPointer<double>, const Stage&);

} // namespace slicewise::cpu
