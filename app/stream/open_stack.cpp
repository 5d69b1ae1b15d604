#include "app/stream/open_stack.h"

#include "app/io/mapped_planes.h"
#include "app/io/plane_groups.h"
#include "gpu/core/memory_need.h"

namespace slicewise {

OpenStack::OpenStack(Input wanted, std::size_t mostRaceBytes,
                     const std::function<void(const PlaneSource&)>& approve)
    : input(std::move(wanted)),
      stored(openSource(input)),
      source(withNoDataAsNan(stored)),
      cache(source),
      m_mostRaceBytes(mostRaceBytes)
{
    if (approve)
        approve(*source);
    // The cache holds one copy of the plane, and a race or a picture another.
    const Shape& shape = source->info().shape;
    requireFreeHostMemory(2.0 * static_cast<double>(shape.bytes()),
                          [&] { return "Opening planes of " + describe(shape); });
    cache.get(0);
}

Slices OpenStack::slicesFor(const Recipe& recipe) const
{
    const bool takesAll =
        !recipe.reduces() || planesInFirstGroup(recipe.along) == source->info().planes;
    const std::scoped_lock lock(m_mutex);
    const auto key = takesAll ? std::nullopt : std::optional(recipe.along);
    if (!m_raced.contains(key))
        m_raced.try_emplace(key,
                            takesAll ? *source : *PlaneGroups(source, recipe.along).planesOf(0),
                            m_mostRaceBytes);
    return m_raced.at(key).slices();
}

int OpenStack::planesInFirstGroup(Along along) const
{
    const std::scoped_lock lock(m_mutex);
    int& size = m_groupSizes[along];
    if (size == 0)
        size = PlaneGroups(source, along).ends()[0];
    return size;
}

} // namespace slicewise
