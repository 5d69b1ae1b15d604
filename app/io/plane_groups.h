#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/modes.h"

namespace slicewise {

// The planes that a reduction folds together: one group for each plane of its result.
class PlaneGroups {
public:
    PlaneGroups(SourcePointer source, Along along);

    const Axes& axes() const { return m_axes; }
    int count() const { return static_cast<int>(m_ends.size()); }
    int groupOf(int plane) const;
    int sizeOf(int group) const { return m_ends[group] - beginOf(group); }
    int planeIn(int group, int place) const
    {
        return m_order.empty() ? place : m_order[beginOf(group) + place];
    }

    // One group after another, and where each ends.
    SourcePointer inOrder() const;
    const std::vector<int>& ends() const { return m_ends; }
    SourcePointer planesOf(int group) const;

private:
    int beginOf(int group) const { return group == 0 ? 0 : m_ends[group - 1]; }

    SourcePointer m_source;
    Axes m_axes;
    std::vector<int> m_order; // Empty if there is one group.
    std::vector<int> m_ends;
};

} // namespace slicewise
