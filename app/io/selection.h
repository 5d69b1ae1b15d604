#pragma once

#include "app/io/input.h"
#include "gpu/core/modes.h"

#include <functional>

namespace slicewise {

// Plane i is the source's plane indexOf(i), and keeps its position.
NewSource pickPlanes(SourcePointer source, int count, std::function<int(int)> indexOf);

// What can be read of a stack that promised more, with a warning that gives both counts.
NewSource keepWholePlanes(NewSource source, std::uint64_t held, const std::string& path);

// Throws UsageError if nothing is left.
SourcePointer select(SourcePointer source, const Selection& selection, const std::string& name);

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
