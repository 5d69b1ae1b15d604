#pragma once

#include "gpu/steps/resize/taps.h"

namespace slicewise {

// A resize of planes so thin that tables of taps would be larger than the pixels. It has a pass
// for each axis that changes, in which the weights are worked out where they are used.
class ThinResize {
public:
    explicit ThinResize(const Stage& resize)
        : m_first(resizeAxisOf(resize, resize.as<ResizeOp>()->verticalFirst())),
          m_second(resizeAxisOf(resize, !m_first.isVertical)),
          m_between(resize.in)
    {
        (m_first.isVertical ? m_between.height : m_between.width) = m_first.outputSize;
    }

    std::size_t scratchBytesPerPlane() const
    {
        return m_first.scale != 1 && m_second.scale != 1 ? m_between.bytes() : 0;
    }

    // Calls pass(axis, from, to).
    template <class Pass>
    void forEachPass(const Batch& in, const Batch& out, std::byte* scratch, Pass pass) const
    {
        if (scratchBytesPerPlane() == 0) {
            pass(m_first.scale != 1 ? m_first : m_second, in, out);
            return;
        }
        const Batch between{{scratch, m_between, m_between.rowBytes(), out.first.place},
                            in.count,
                            m_between.bytes()};
        pass(m_first, in, between);
        pass(m_second, between, out);
    }

private:
    ResizeAxis m_first;
    ResizeAxis m_second;
    Shape m_between;
};

} // namespace slicewise
