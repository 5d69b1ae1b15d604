#include "app/stream/open_stack.h"

#include "app/io/mapped_planes.h"
#include "app/io/plane_groups.h"
#include "app/stream/file_arrays.h"
#include "app/stream/volume_order.h"

#include <numeric>

namespace slicewise {

OpenStack::OpenStack(Input wanted, std::size_t mostRaceBytes,
                     const std::function<void(const SourcePointer&)>& approve)
    : input(std::move(wanted)),
      stored(openSource(input)),
      source(withNoDataAsNan(stored)),
      coarser(openCoarserLevels(input, source)),
      cache(source),
      m_mostRaceBytes(mostRaceBytes)
{
    if (approve)
        approve(source);
    const Shape& shape = source->info().shape;
    if (const PixelBox corner{0, 0, 1, 1}; hasLargePlanes(source->info())) {
        const SourcePointer& cheapest = coarser.empty() ? source : coarser.back().alongStack;
        cheapest->readBox(0, corner, HostStack(shapeOf(corner, shape), 1)[0]);
        return;
    }
    requireMemoryForPlane(shape, 2); // The cache holds one copy, and a race or a picture another.
    cache.get(0);
}

OpenStack::OpenStack(const std::string& name, const SourcePointer& planes,
                     std::optional<std::size_t> mostCachedBytes)
    : input(name), stored(planes), source(planes), cache(planes, mostCachedBytes)
{
}

Slices OpenStack::slicesFor(const Recipe& recipe) const
{
    const std::optional<Folding> folding = racedGroupsOf(recipe);
    const bool takesAll =
        planesToRace(recipe) == source->info().planes && !(folding && folding->foldsAxesApart());
    const std::scoped_lock lock(m_mutex);
    const auto key = takesAll ? std::nullopt : folding;
    auto found = std::ranges::find(m_raced, key, &Raced::folding);
    if (found == m_raced.end()) {
        requireMemoryForPlane(source->info().shape);
        found = m_raced.emplace(m_raced.end(), key,
                                takesAll ? *source : *PlaneGroups(source, *folding).planesOf(0),
                                m_mostRaceBytes);
    }
    const Slices slices = found->slices.slices();
    if (!recipe.readsSlice() && recipe.arrays.empty())
        return slices;
    const HostExtras& extras = extrasFor(*found, recipe);
    return slices.part(0, extras.count()).with(extras.extras());
}

// A race holds its recipe, and so its arrays. Once those have gone, no race can need their planes.
const HostExtras& OpenStack::extrasFor(Raced& raced, const Recipe& recipe) const
{
    const std::vector<SourcePointer> sources = streamedSourcesOf(recipe, *source);
    const std::vector<const PlaneSource*> key = [&] {
        std::vector<const PlaneSource*> addresses(sources.size());
        std::ranges::transform(sources, addresses.begin(), &SourcePointer::get);
        return addresses;
    }();
    std::erase_if(raced.extras, [](const RacedExtras& old) {
        return std::ranges::any_of(old.owners, &std::weak_ptr<const PlaneSource>::expired);
    });
    for (const RacedExtras& old : raced.extras) {
        if (old.sources == key && old.readsSlice == recipe.readsSlice())
            return old.extras;
    }

    std::vector<int> planes(raced.slices.slices().count());
    std::iota(planes.begin(), planes.end(), 0);
    if (raced.folding) {
        const PlaneGroups groups(source, *raced.folding);
        for (int& plane : planes)
            plane = groups.planeIn(0, plane);
    }
    RacedExtras& added = raced.extras.emplace_back(
        RacedExtras{key, {}, recipe.readsSlice(), {*source, recipe, planes, m_mostRaceBytes}});
    std::ranges::copy_if(sources, std::back_inserter(added.owners),
                         [](const SourcePointer& any) { return any != nullptr; });
    return added.extras;
}

int OpenStack::planesToRace(const Recipe& recipe) const
{
    const std::optional<Folding> folding = racedGroupsOf(recipe);
    return folding ? firstGroupOf(*folding).planes : source->info().planes;
}

Recipe OpenStack::fitted(const Recipe& recipe) const
{
    const Folding folding = recipe.folding();
    const Recipe own = withVolumesOf(*source, recipe);
    return folding.foldsAxesApart() && !own.volumes
               ? withFirstFoldOf(own, firstGroupOf(folding).planesInFirstFold)
               : own;
}

// Without weights, the kind of reduction does not change the groups.
std::optional<Folding> OpenStack::racedGroupsOf(const Recipe& recipe) const
{
    if (recipe.readsAlongZ())
        return Folding{Reduction::None, Along::Z, Along::Z};
    Folding folding = recipe.folding();
    if (!source->info().hasWeights || !folding.foldsAxesApart())
        folding.first = folding.last = Reduction::None;
    return recipe.reduces() || recipe.needsWholeStack() ? std::optional(folding) : std::nullopt;
}

OpenStack::FirstGroup OpenStack::firstGroupOf(const Folding& folding) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_firstGroups, folding, &FirstGroup::folding);
    if (found != m_firstGroups.end())
        return *found;
    const PlaneGroups groups(source, folding);
    return m_firstGroups.emplace_back(
        FirstGroup{folding, groups.sizeOf(0), groups.planesInFirstFold()});
}

} // namespace slicewise
