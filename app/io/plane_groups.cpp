#include "app/io/plane_groups.h"

#include "app/io/convert.h"
#include "app/io/mapped_planes.h"
#include "app/io/selection.h"

#include "gpu/core/error.h"
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace slicewise {
namespace {

int indexLeftBy(Along along, const Position& at)
{
    return along == Along::Z ? at.t : along == Along::T ? at.z : 0;
}

} // namespace

PlaneGroups::PlaneGroups(SourcePointer source, const Folding& folding)
    : m_source(std::move(source)), m_folding(folding)
{
    const Along along = folding.along;
    const StackInfo& info = m_source->info();
    const bool repeats = info.hasWeights && folding.first == Reduction::Mean;
    if (!info.isIrregular && info.axes.c == 1 && folding.firstAlong == Along::Both && !repeats) {
        m_ends = {info.planes};
        return;
    }
    std::map<std::pair<int, int>, std::vector<int>> groups; // By the index left, then the channel.
    std::set<int> channels;
    for (int i = 0; i < info.planes; ++i) {
        const Position at = m_source->position(i);
        groups[{indexLeftBy(along, at), at.c}].push_back(i);
        channels.insert(at.c);
    }
    std::set<int> indices;
    for (auto& [key, planes] : groups) {
        std::ranges::stable_sort(planes, {}, [&](int plane) {
            return indexLeftBy(folding.firstAlong, m_source->position(plane));
        });
        indices.insert(key.first);
        int divisor = 0;
        for (const int plane : planes)
            divisor = std::gcd(divisor, repeats ? m_source->weight(plane) : 1);
        for (const int plane : planes)
            m_order.insert(m_order.end(), repeats ? m_source->weight(plane) / divisor : 1, plane);
        m_ends.push_back(static_cast<int>(m_order.size()));
    }
    m_axes.c = indices.size() * channels.size() == groups.size() ? int(channels.size()) : 1;
    (along == Along::Z ? m_axes.t : m_axes.z) = count() / m_axes.c;
}

int PlaneGroups::groupOf(int plane) const
{
    if (m_order.empty())
        return 0;
    const auto place = std::ranges::find(m_order, plane) - m_order.begin();
    return static_cast<int>(std::ranges::upper_bound(m_ends, place) - m_ends.begin());
}

std::optional<int> PlaneGroups::planesInFirstFold() const
{
    if (!m_folding.foldsAxesApart())
        return std::nullopt;
    requireWeightsInFirstFold(*m_source, m_folding);
    std::map<std::pair<int, int>, int> lengths;
    for (const int plane : m_order) {
        const Position at = m_source->position(plane);
        ++lengths[{indexLeftBy(m_folding.firstAlong, at), at.c}];
    }
    const int length = lengths.begin()->second;
    if (std::ranges::any_of(lengths, [&](const auto& one) { return one.second != length; })) {
        throw UsageError(
            "To reduce along Z and T apart, the planes must fill a whole grid of slices "
            "and frames. Select one with --z and --frames.");
    }
    return length;
}

SourcePointer PlaneGroups::inOrder() const
{
    return m_order.empty() ? m_source : pickListed(m_source, m_order);
}

SourcePointer PlaneGroups::planesOf(int group) const
{
    if (m_order.empty())
        return m_source;
    return pickListed(m_source,
                      {m_order.begin() + beginOf(group), m_order.begin() + m_ends[group]});
}

void requireWeightsInFirstFold(const PlaneSource& source, const Folding& folding)
{
    if (!source.info().hasWeights || !folding.foldsAxesApart() || folding.last != Reduction::Mean)
        return;
    std::map<int, std::int64_t> weights; // Of the first reduction's results.
    for (int plane = 0; plane < source.info().planes; ++plane)
        weights[indexLeftBy(folding.firstAlong, source.position(plane))] += source.weight(plane);
    const std::int64_t first = weights.begin()->second;
    if (std::ranges::any_of(weights, [&](const auto& one) { return one.second != first; })) {
        throw UsageError(
            std::string("These parts are means of different numbers of planes, and only the "
                        "first reduction weighs them. Put reduce(mean, along=")
            + (folding.firstAlong == Along::Z ? "t" : "z") + ") first.");
    }
}

SourcePointer scaledByWeights(const SourcePointer& source, Along along)
{
    const PlaneGroups groups(source, {Reduction::None, along, along});
    std::vector<double> factors(source->info().planes);
    for (int group = 0; group < groups.count(); ++group) {
        double total = 0;
        for (int i = 0; i < groups.sizeOf(group); ++i)
            total += source->weight(groups.planeIn(group, i));
        for (int i = 0; i < groups.sizeOf(group); ++i) {
            const int plane = groups.planeIn(group, i);
            factors[plane] = double(source->weight(plane)) * groups.sizeOf(group) / total;
        }
    }
    const NewSource scaled = mapPlanes(source, source->info().shape,
                                       [factors](const Plane& from, const Plane& to, int plane) {
                                           convertPlane(from, to, Rescale{factors[plane]});
                                       });
    scaled->info().hasWeights = false;
    return scaled;
}

} // namespace slicewise
