#include "gpu/steps/resize/cpu/resize_rows.h"

namespace slicewise::cpu {
namespace {

bool isDoubling(const AxisTaps& taps)
{
    for (int x = 2; x < taps.outputSize(); ++x) {
        if (taps.first[x] != taps.first[x - 2] + 1)
            return false;
        for (int k = 0; k < taps.count; ++k) {
            if (taps.weight(x, k) != taps.weight(x - 2, k))
                return false;
        }
    }
    return true;
}

} // namespace

template <class Real>
class Resizer<Real>::VerticalRows final : public Rows<Real> {
public:
    VerticalRows(const Resizer& resizer, RowsPointer<Real> source, int elements)
        : m_resizer(resizer),
          m_source(std::move(source)),
          m_elements(elements),
          m_ring(elements,
                 rowsToHold<Real>(resizer.m_taps.vertical.count, elements, resizer.m_in.height), 0)
    {
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_ring.forget();
    }

    void make(int y, Real* out) override
    {
        const AxisTaps& taps = m_resizer.m_taps.vertical;
        for (int done = 0; done < taps.count; done += group) {
            const int count = std::min(group, taps.count - done);
            std::array<const Real*, group> rows{};
            std::array<Real, group> weights{};
            for (int k = 0; k < count; ++k) {
                const int row = mirrorIndex(taps.first[y] + done + k, taps.sourceSize);
                rows[k] = m_ring.at(row, [&](Real* made) { m_source->make(row, made); });
                weights[k] = static_cast<Real>(taps.weight(y, done + k));
            }
            rowOps<Real>().weighRows(rows.data(), weights.data(), count, done > 0, m_elements, out);
        }
        m_resizer.roundLikePixels(out, m_elements);
    }

private:
    static constexpr int group = RowOps<Real>::mostRows;

    const Resizer& m_resizer;
    RowsPointer<Real> m_source;
    int m_elements;
    RowRing<Real> m_ring;
};

template <class Real>
class Resizer<Real>::HorizontalRows final : public Rows<Real> {
public:
    HorizontalRows(const Resizer& resizer, RowsPointer<Real> source)
        : m_resizer(resizer),
          m_source(std::move(source)),
          m_ring(resizer.m_in.rowElements(), 1, resizer.m_margin * resizer.m_in.samples),
          m_filter{static_cast<int>(resizer.m_first.size()),
                   resizer.m_taps.horizontal.count,
                   resizer.m_in.samples,
                   resizer.m_first.data(),
                   resizer.m_weights.data(),
                   resizer.m_isDense,
                   resizer.m_doubles}
    {
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_ring.forget();
    }

    void make(int y, Real* out) override
    {
        const Real* row = m_ring.at(y, [&](Real* made) {
            m_source->make(y, made);
            fillMargins(made, m_resizer.m_in, m_resizer.m_margin, m_resizer.m_margin,
                        Border::Mirror);
        });
        rowOps<Real>().weighColumns(row, m_filter, out);
        m_resizer.roundLikePixels(out, m_filter.count);
    }

private:
    const Resizer& m_resizer;
    RowsPointer<Real> m_source;
    RowRing<Real> m_ring;
    ColumnFilter<Real> m_filter;
};

template <class Real>
Resizer<Real>::Resizer(const Stage& stage, ResizeTaps resizeTaps)
    : m_in(stage.in), m_out(stage.out), m_taps(std::move(resizeTaps))
{
    const AxisTaps& taps = m_taps.horizontal;
    if (taps.isIdentity)
        return;
    const int elements = m_out.rowElements();
    const int lanes = rowOps<Real>().lanes;
    m_first.resize(roundUp(elements, widestVector));
    m_weights.resize(m_first.size() * taps.count);
    m_isDense = m_in.samples == 1;
    m_doubles = m_in.samples == 1 && isDoubling(taps);
    for (int x = 0; x < std::ssize(m_first); ++x) {
        const int element = std::min(x, elements - 1);
        const int pixel = element / m_in.samples;
        const int first = taps.first[pixel];
        m_margin = std::max({m_margin, -first, first + taps.count - m_in.width});
        m_first[x] = LaneIndex<Real>(first) * m_in.samples + element % m_in.samples;
        const auto lane = m_first[x] - m_first[x - x % lanes];
        m_isDense = m_isDense && lane >= 0 && lane < lanes;

        const std::size_t vector = x - x % widestVector;
        for (int k = 0; k < taps.count; ++k) {
            m_weights[vector * taps.count + std::size_t(k) * widestVector + x % widestVector] =
                static_cast<Real>(taps.weight(pixel, k));
        }
    }
}

template <class Real>
RowsPointer<Real> Resizer<Real>::appendTo(RowsPointer<Real> chain) const
{
    const bool vertical = !m_taps.vertical.isIdentity;
    if (vertical && m_taps.verticalFirst)
        chain = std::make_unique<VerticalRows>(*this, std::move(chain), m_in.rowElements());
    if (!m_taps.horizontal.isIdentity)
        chain = std::make_unique<HorizontalRows>(*this, std::move(chain));
    if (vertical && !m_taps.verticalFirst)
        chain = std::make_unique<VerticalRows>(*this, std::move(chain), m_out.rowElements());
    return chain;
}

template <class Real>
void Resizer<Real>::roundLikePixels(Real* row, int count) const
{
    if (isInteger(m_in.type))
        rowOps<Real>().quantize(row, count, integerRange<Real>(m_in.type));
}

template class Resizer<float>;
template class Resizer<double>;

} // namespace slicewise::cpu
