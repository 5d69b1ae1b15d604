#pragma once

#include "gpu/cpu/rows.h"
#include "gpu/steps/gray/gray_value.h"

namespace slicewise::cpu {

// The start of every chain: the slice's own pixels, as they are or turned to grey.
template <class Real>
class SourceRows final : public Rows<Real> {
public:
    explicit SourceRows(bool toGray) : m_toGray(toGray) { }

    void begin(const Slice& slice) override { m_plane = slice.plane; }

    bool isPlaneItself() const override { return !m_toGray; }

    void make(int y, Real* out) override
    {
        const Shape& shape = m_plane.shape;
        if (!m_toGray) {
            rowOps<Real>().load(m_plane.row(y), shape.type, shape.rowElements(), out);
            return;
        }
        visitType(shape.type, [&](auto zero) {
            const auto* pixel = m_plane.row<decltype(zero)>(y);
            for (int x = 0; x < shape.width; ++x, pixel += shape.samples)
                out[x] = static_cast<Real>(grayOf(pixel, shape.samples));
        });
    }

private:
    bool m_toGray;
    Plane m_plane;
};

} // namespace slicewise::cpu
