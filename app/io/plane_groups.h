#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/modes.h"

namespace slicewise {

// The planes that a reduction folds together: one group for each plane of its result.
class PlaneGroups {
public:
    // In a mean, a plane that is itself the mean of more planes comes that much more often.
    PlaneGroups(SourcePointer source, const Folding& folding);

    const Axes& axes() const { return m_axes; }
    int count() const { return static_cast<int>(m_ends.size()); }
    int groupOf(int plane) const;
    int sizeOf(int group) const { return m_ends[group] - beginOf(group); }
    int planeIn(int group, int place) const
    {
        return m_order.empty() ? place : m_order[beginOf(group) + place];
    }

    // If Z and T are folded apart: how many planes in a row the first reduction takes. Throws
    // UsageError if that is not always the same.
    std::optional<int> planesInFirstFold() const;

    // One group after another, and where each ends.
    SourcePointer inOrder() const;
    const std::vector<int>& ends() const { return m_ends; }
    SourcePointer planesOf(int group) const;

private:
    int beginOf(int group) const { return group == 0 ? 0 : m_ends[group - 1]; }

    SourcePointer m_source;
    Folding m_folding;
    Axes m_axes;
    std::vector<int> m_order; // Empty if there is one group.
    std::vector<int> m_ends;
};

// Throws UsageError if a mean that follows another reduction would have to weigh that one's
// results.
void requireWeightsInFirstFold(const PlaneSource& source, const Folding& folding);

// The same mean in one pass: each plane times its weight's share of its group. It serves only
// floating-point planes, and steps whose result grows in proportion to their input.
SourcePointer scaledByWeights(const SourcePointer& source, Along along);

} // namespace slicewise
