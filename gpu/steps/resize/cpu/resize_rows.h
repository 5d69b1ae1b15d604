#pragma once

#include "gpu/cpu/rows.h"
#include "gpu/steps/resize/taps.h"

namespace slicewise::cpu {

// The tables of a resize, which all threads share.
template <class Real>
class Resizer {
public:
    Resizer(const Stage& stage, ResizeTaps taps);

    // The result refers to this object.
    RowsPointer<Real> appendTo(RowsPointer<Real> chain) const;

private:
    class VerticalRows;
    class HorizontalRows;

    void roundLikePixels(Real* row, int count) const;

    Shape m_in;
    Shape m_out;
    ResizeTaps m_taps;
    std::vector<LaneIndex<Real>> m_first;
    std::vector<Real> m_weights;
    int m_margin = 0; // Pixels that the horizontal taps reach beyond either end of a row.
    bool m_isDense = false;
    bool m_doubles = false;
};

} // namespace slicewise::cpu
