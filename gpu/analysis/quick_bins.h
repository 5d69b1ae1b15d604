#pragma once

#include "gpu/analysis/tally.h"

#include <cfloat>

namespace slicewise {

// Gives the slots of Bins::slotOf() for pixels that a float holds. Most cards run float64 at 1/64
// of their speed, so it is used only for a value too near the edge of a bin for float32 to settle.
class QuickBins {
public:
    QuickBins(const Bins& bins, PixelType type) : m_bins(bins)
    {
        const auto isOrdinary = [](double size) { return size > 0x1p-100 && size < 0x1p100; };
        m_isUsable = isOrdinary(bins.width) && (bins.low == 0 || isOrdinary(std::abs(bins.low)))
                     && std::abs(bins.low) < bins.width * 0x1p32;
        if (!m_isUsable)
            return;
        // Integers lie right on the edges of whole bins. Edges half a step lower sort them alike.
        const bool isWhole = isInteger(type) && bins.low == std::floor(bins.low)
                             && bins.width == std::floor(bins.width) && bins.width < 0x1p16;
        const double origin = isWhole ? bins.low - 0.5 : bins.low;
        m_origin = static_cast<float>(origin);
        m_originRest = static_cast<float>(origin - m_origin);
        m_least = m_origin < origin ? std::nextafter(m_origin, FLT_MAX) : m_origin;
        m_scale = static_cast<float>(1 / bins.width);
    }

    // Of a finite value.
    SLICEWISE_PORTABLE int slotOf(float value) const
    {
        const int slot = slotInFloat(value);
        return slot == unsettled ? m_bins.slotOf(value) : slot;
    }

    SLICEWISE_PORTABLE int slotOf(double value) const { return m_bins.slotOf(value); }

    static constexpr int unsettled = -1;

    SLICEWISE_PORTABLE int slotInFloat(float value) const
    {
        if (!m_isUsable)
            return unsettled;
        if (value < m_least)
            return 0;
        const float bin = (value - m_origin - m_originRest) * m_scale;
        if (bin < 0.5F)
            return 1;
        if (bin > static_cast<float>(m_bins.count) + 0.5F)
            return m_bins.count + 1;
        // Four roundings are each below 2^-24 of the result, and the origin's is below 2^-16 of a
        // bin.
        const float doubt = bin * 0x1p-21F + 0x1p-15F;
        const int below = static_cast<int>(bin - doubt);
        return below == static_cast<int>(bin + doubt) ? below + 1 : unsettled;
    }

private:
    Bins m_bins;
    bool m_isUsable = false;
    float m_origin = 0; // With its rest, this is where the first bin starts.
    float m_originRest = 0;
    float m_least = 0; // The least float that is not below the first bin.
    float m_scale = 1;
};

} // namespace slicewise
