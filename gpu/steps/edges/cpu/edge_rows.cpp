#include "gpu/steps/edges/cpu/edge_rows.h"

#include <cstring>
#include <span>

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
          m_op(*edges.as<EdgesOp>()),
          m_border(m_op.border),
          m_ring(m_in.width, m_border == Border::Zero ? 3 : std::min(3, m_in.height), 1)
    {
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_ring.forget();
        m_plane = slice.plane;
        m_limit = m_op.isAutomatic() ? slice.limit : m_op.limitFor(m_in.type);
    }

protected:
    const Shape& out() const { return m_out; }
    double limit() const { return m_limit; }

    const typename RowOps<Real>::Sobel& sobel() const
    {
        return m_ofPixels ? *m_ofPixels : rowOps<Real>().sobel;
    }
    Real narrowLimit() const
    {
        return static_cast<Real>(std::min<double>(m_limit, std::numeric_limits<Real>::max()));
    }

    // For the rare rows in which squares leave Real's range. Each has a margin of one at either
    // end, and it and the rows outside the plane hold a square that never objects to an edge.
    struct WideRow {
        std::vector<double> squares;
        std::vector<double> leanings;
    };

    WideRow wideRow(int y)
    {
        WideRow row{std::vector<double>(m_out.width + 2, -1), std::vector<double>(m_out.width + 2)};
        if (y >= 0 && y < m_out.height)
            rowOps<Real>().wideGradients(around(y), m_out.width, &row.squares[1], &row.leanings[1]);
        return row;
    }

    typename RowOps<Real>::Around around(int y)
    {
        const int rim = m_border == Border::Valid ? 1 : 0;
        const auto rowAt = [&](int dy) {
            return sourceRow(y + rim + dy) - (1 - rim) * m_pixelBytes;
        };
        return {{rowAt(-1), rowAt(0), rowAt(1)},
                m_ofPixels ? m_plane.row(std::min(y + rim + 2, m_in.height - 1)) : nullptr};
    }

private:
    // The ring holds either Real or the plane's own pixels.
    const std::byte* sourceRow(int wanted)
    {
        const bool zero = m_border == Border::Zero;
        const int y = std::clamp(wanted, 0, m_in.height - 1);
        const std::size_t rowBytes = m_pixelBytes * m_in.width;
        const auto make = [&](Real* row) {
            auto* const bytes = reinterpret_cast<std::byte*>(row);
            if (zero && y != wanted)
                std::memset(bytes, 0, rowBytes);
            else if (m_ofPixels)
                std::memcpy(bytes, m_plane.row(y), rowBytes);
            else
                m_source->make(y, row);
            if (zero) {
                std::memset(bytes - m_pixelBytes, 0, m_pixelBytes);
                std::memset(bytes + rowBytes, 0, m_pixelBytes);
            } else {
                std::memcpy(bytes - m_pixelBytes, bytes, m_pixelBytes);
                std::memcpy(bytes + rowBytes, bytes + rowBytes - m_pixelBytes, m_pixelBytes);
            }
        };
        return reinterpret_cast<const std::byte*>(m_ring.at(zero ? wanted : y, make));
    }

    RowsPointer<Real> m_source;
    Shape m_in;
    Shape m_out;
    EdgesOp m_op;
    Border m_border;
    RowRing<Real> m_ring;
    const typename RowOps<Real>::Sobel* m_ofPixels =
        m_source->isPlaneItself() ? rowOps<Real>().sobelOfPixels(m_in.type) : nullptr;
    std::size_t m_pixelBytes = m_ofPixels ? sizeOf(m_in.type) : sizeof(Real);
    Plane m_plane;
    double m_limit = 0;
};

template <class Real>
class MagnitudeRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void make(int y, Real* row) override
    {
        if (!this->sobel().magnitude(this->around(y), this->out().width, row))
            return;
        const std::vector<double> squares = this->wideRow(y).squares;
        for (int x = 0; x < this->out().width; ++x)
            row[x] = static_cast<Real>(std::sqrt(squares[x + 1]));
    }
};

template <class Real>
class ThresholdRows final : public Neighbourhood<Real> {
public:
    using Neighbourhood<Real>::Neighbourhood;

    void make(int y, Real* row) override
    {
        if (!this->sobel().threshold(this->around(y), this->out().width, this->narrowLimit(), row))
            return;
        const std::vector<double> squares = this->wideRow(y).squares;
        for (int x = 0; x < this->out().width; ++x)
            row[x] = squares[x + 1] > this->limit() ? 255 : 0;
    }
};

template <class Real>
SquareSum sumOfFinite(std::span<const Real> squares)
{
    std::array<double, 4> sums{}; // Separate sums do not wait for each other.
    std::size_t count = 0;
    for (std::size_t x = 0; x < squares.size(); ++x) {
        const bool isFinite = std::isfinite(squares[x]);
        sums[x % sums.size()] += isFinite ? squares[x] : 0;
        count += isFinite;
    }
    return {(sums[0] + sums[1]) + (sums[2] + sums[3]), static_cast<double>(count)};
}

template <class Real>
class RowSquareSums final : public SquareSums, private Neighbourhood<Real> {
public:
    RowSquareSums(RowsPointer<Real> source, const Stage& edges)
        : Neighbourhood<Real>(std::move(source), edges)
    {
    }

    void begin(const Slice& slice) override { Neighbourhood<Real>::begin(slice); }

    SquareSum ofRow(int y) override
    {
        const int width = this->out().width;
        double sum = 0;
        if (!this->sobel().sumOfSquares(this->around(y), width, sum) && std::isfinite(sum))
            return {sum, static_cast<double>(width)};
        make(y, m_squares.data());
        if (m_hasLost)
            return sumOfFinite<double>(
                std::span<const double>(this->wideRow(y).squares).subspan(1, this->out().width));
        return sumOfFinite<Real>(std::span(m_squares).first(this->out().width));
    }

private:
    void make(int y, Real* row) override
    {
        m_hasLost =
            this->sobel().gradients(this->around(y), this->out().width, row, m_leanings.data());
    }

    std::vector<Real> m_squares = paddedRow<Real>(this->out().width);
    std::vector<Real> m_leanings = paddedRow<Real>(this->out().width);
    bool m_hasLost = false;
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
        // Beside a square that is not lost, one that is still compares rightly.
        if (squares[1][m_hasLostAt] != 0)
            return makeFromWideRows(y, row);
        rowOps<Real>().thin(squares, squares[1] + m_leaningsAt, this->out().width,
                            this->narrowLimit(), row);
    }

private:
    void makeFromWideRows(int y, Real* row)
    {
        const std::vector<double> above = this->wideRow(y - 1).squares;
        const auto [own, leanings] = this->wideRow(y);
        const std::vector<double> below = this->wideRow(y + 1).squares;
        for (int x = 1; x <= this->out().width; ++x) {
            const bool across = leanings[x] >= 0 && own[x - 1] <= own[x] && own[x] > own[x + 1];
            const bool down = leanings[x] <= 0 && above[x] <= own[x] && own[x] > below[x];
            row[x - 1] = own[x] > this->limit() && (across || down) ? 255 : 0;
        }
    }

    // A row of squares, followed by its leanings, and by whether any square was lost.
    const Real* gradients(int y)
    {
        constexpr Real neverObjects = -1;
        const Shape& shape = this->out();
        return m_gradients.at(y, [&](Real* row) {
            if (y < 0 || y >= shape.height)
                std::fill_n(row, shape.width, neverObjects);
            else
                row[m_hasLostAt] =
                    this->sobel().gradients(this->around(y), shape.width, row, row + m_leaningsAt);
            row[-1] = row[shape.width] = neverObjects;
        });
    }

    int m_leaningsAt = roundUp(this->out().width + 1, widestVector);
    int m_hasLostAt = 2 * m_leaningsAt;
    RowRing<Real> m_gradients{m_hasLostAt + 1, 3, 1};
};

} // namespace

template <class Real>
RowsPointer<Real> appendEdges(RowsPointer<Real> chain, const Stage& edges)
{
    switch (edges.as<EdgesOp>()->mode) {
    case EdgeMode::Threshold:
        return std::make_unique<ThresholdRows<Real>>(std::move(chain), edges);
    case EdgeMode::Thin:
        return std::make_unique<ThinRows<Real>>(std::move(chain), edges);
    default:
        return std::make_unique<MagnitudeRows<Real>>(std::move(chain), edges);
    }
}

template <class Real>
std::unique_ptr<SquareSums> appendSquareSums(RowsPointer<Real> chain, const Stage& edges)
{
    return std::make_unique<RowSquareSums<Real>>(std::move(chain), edges);
}

template RowsPointer<float> appendEdges(RowsPointer<float>, const Stage&);
template RowsPointer<double> appendEdges(RowsPointer<double>, const Stage&);
template std::unique_ptr<SquareSums> appendSquareSums(RowsPointer<float>, const Stage&);
template std::unique_ptr<SquareSums> appendSquareSums(RowsPointer<double>, const Stage&);

} // namespace slicewise::cpu
