#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/plane.h"
#include "gpu/cpu/row_ops.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

namespace slicewise::cpu {

// What one launch works on just now.
struct Slice {
    Plane plane;
    double limit = 0;   // The square of an automatic threshold.
    Extras extras = {}; // From this plane on.
};

// A step that makes any row of its output on demand, from rows of the step before it. A chain of
// these keeps everything between its ends in the processor's cache. Each thread has its own chain.
template <class Real>
class Rows {
public:
    virtual ~Rows() = default;
    virtual void begin(const Slice& slice) = 0;
    // out has room for the row padded to a multiple of widestVector.
    virtual void make(int y, Real* out) = 0;

    // Whether its rows are just those of the slice's plane, which may then be read there.
    virtual bool isPlaneItself() const { return false; }
};

template <class Real>
using RowsPointer = std::unique_ptr<Rows<Real>>;

// The first such place from this one on. It is less than widestVector further.
template <class Real>
Real* onCacheLine(Real* values)
{
    constexpr std::size_t cacheLine = 64;
    const auto address = reinterpret_cast<std::uintptr_t>(values);
    const std::size_t skipped = (roundUp(address, cacheLine) - address) / sizeof(Real);
    return values + skipped;
}

// The last few rows of something, each with a margin at either end.
template <class Real>
class RowRing {
public:
    RowRing(int elements, int rows, int margin)
        : m_margin(roundUp(margin, widestVector)),
          m_pitch(roundUp<std::size_t>(elements, widestVector) + 2 * m_margin + widestVector),
          m_held(std::bit_ceil(static_cast<unsigned>(rows)), nothing),
          m_values(m_pitch * m_held.size() + widestVector)
    {
    }

    void forget() { std::ranges::fill(m_held, nothing); }

    // Calls make(row) first if row y is not held. Rows fewer than `rows` apart never displace
    // each other.
    template <class Make>
    const Real* at(int y, Make make)
    {
        const std::size_t slot = static_cast<unsigned>(y) & (m_held.size() - 1);
        Real* row = onCacheLine(m_values.data()) + slot * m_pitch + m_margin;
        if (m_held[slot] != y) {
            make(row);
            m_held[slot] = y;
        }
        return row;
    }

private:
    static constexpr int nothing = std::numeric_limits<int>::min();

    std::size_t m_margin;
    std::size_t m_pitch;
    std::vector<int> m_held;
    std::vector<Real> m_values;
};

// How many of the rows under a filter its ring should hold. The others are made again when they
// are needed, which keeps the memory for long rows within bounds.
template <class Real>
int rowsToHold(int taps, int elements, int height)
{
    constexpr std::size_t mostBytes = 32 << 20;
    constexpr int least = RowOps<Real>::mostRows;
    const auto most = static_cast<int>(
        std::clamp<std::size_t>(std::bit_floor(mostBytes / sizeof(Real) / elements), least, 64));
    return std::min(std::clamp(taps, least, most), height);
}

// Where an index outside the plane leads. Nothing stands for a zero.
inline std::optional<int> borderIndex(Border border, int index, int size)
{
    if (border == Border::Zero && (index < 0 || index >= size))
        return std::nullopt;
    return border == Border::Mirror ? mirrorIndex(index, size) : std::clamp(index, 0, size - 1);
}

// Writes so many pixels of the border beyond each end of a row.
template <class Real>
void fillMargins(Real* row, const Shape& shape, int left, int right, Border border)
{
    const std::ptrdiff_t samples = shape.samples;
    for (int i = -left; i < right; ++i) {
        const int x = i < 0 ? i : shape.width + i;
        if (const auto from = borderIndex(border, x, shape.width))
            std::copy_n(row + *from * samples, samples, row + x * samples);
        else
            std::fill_n(row + x * samples, samples, Real(0));
    }
}

// One padded row to work in.
template <class Real>
std::vector<Real> paddedRow(int elements)
{
    return std::vector<Real>(roundUp(elements, widestVector));
}

} // namespace slicewise::cpu
