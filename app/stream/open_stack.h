#pragma once

#include "app/io/host_slices.h"
#include "app/io/input.h"
#include "app/stream/plane_cache.h"
#include "gpu/recipe/recipe.h"

#include <functional>

namespace slicewise {

// A stack, with its cache and as much of its start in memory as a race may use.
class OpenStack {
public:
    // It reads the first plane, so that a file that cannot be decoded fails here. Before that,
    // approve may refuse the source by throwing.
    OpenStack(Input wanted, std::size_t mostRaceBytes,
              const std::function<void(const PlaneSource&)>& approve = {});

    // Those in memory. A reduction gets only the planes of its first result. The first call reads
    // them, and any thread may make it.
    Slices slicesFor(const Recipe& recipe) const;

    int planesInFirstGroup(Along along) const;

    const Input input;
    const SourcePointer stored; // With its no-data value, which a copy keeps.
    const SourcePointer source; // With NaN in its place.
    mutable PlaneCache cache;

private:
    std::size_t m_mostRaceBytes;
    mutable std::mutex m_mutex;
    // Never dropped: races point into it.
    mutable std::map<std::optional<Along>, HostSlices> m_raced;
    mutable std::map<Along, int> m_groupSizes;
};

} // namespace slicewise
