#include "gpu/steps/smooth/cpu/smooth_rows.h"

#include "gpu/steps/smooth/smooth.h"

namespace slicewise::cpu {
namespace {

// Down and then across. The shape is the output's. If it has integers, they are rounded at the end.
template <class Real>
class SmoothRows final : public Rows<Real> {
public:
    SmoothRows(RowsPointer<Real> source, const Shape& shape, const std::vector<double>& weights)
        : m_source(std::move(source)),
          m_shape(shape),
          m_weights(weights.begin(), weights.end()),
          m_radius(static_cast<int>(weights.size() / 2)),
          m_ring(shape.rowElements(),
                 rowsToHold<Real>(2 * m_radius + 1, shape.rowElements(), shape.height), 0),
          m_between(
              paddedRow<Real>(shape.rowElements() + 2 * m_radius * shape.samples + widestVector))
    {
    }

    void begin(const Slice& slice) override
    {
        m_source->begin(slice);
        m_ring.forget();
    }

    void make(int y, Real* out) override
    {
        const int samples = m_shape.samples;
        Real* const between = m_between.data() + m_radius * samples;
        weigh(between, [&](int offset) {
            const int row = std::clamp(y + offset, 0, m_shape.height - 1);
            return m_ring.at(row, [&](Real* made) { m_source->make(row, made); });
        });
        fillMargins(between, m_shape, m_radius, m_radius, Border::Replicate);
        weigh(out, [&](int offset) { return between + offset * samples; });
        if (isInteger(m_shape.type))
            rowOps<Real>().quantize(out, m_shape.rowElements(), integerRange<Real>(m_shape.type));
    }

private:
    static constexpr int group = RowOps<Real>::mostRows;

    template <class RowAt>
    void weigh(Real* out, RowAt rowAt)
    {
        const int taps = 2 * m_radius + 1;
        for (int done = 0; done < taps; done += group) {
            const int count = std::min(group, taps - done);
            std::array<const Real*, group> rows{};
            for (int k = 0; k < count; ++k)
                rows[k] = rowAt(done + k - m_radius);
            rowOps<Real>().weighRows(rows.data(), &m_weights[done], count, done > 0,
                                     m_shape.rowElements(), out);
        }
    }

    RowsPointer<Real> m_source;
    Shape m_shape;
    std::vector<Real> m_weights;
    int m_radius;
    RowRing<Real> m_ring;
    std::vector<Real> m_between;
};

} // namespace

template <class Real>
RowsPointer<Real> appendSmoothing(RowsPointer<Real> chain, const Stage& smooth)
{
    return std::make_unique<SmoothRows<Real>>(std::move(chain), smooth.out,
                                              smooth.as<SmoothOp>()->taps());
}

template RowsPointer<float> appendSmoothing(RowsPointer<float>, const Stage&);
template RowsPointer<double> appendSmoothing(RowsPointer<double>, const Stage&);

} // namespace slicewise::cpu
