#pragma once

#include "app/io/host_slices.h"
#include "app/io/input.h"
#include "app/stream/host_extras.h"
#include "app/stream/plane_cache.h"
#include "app/stream/stored_levels.h"
#include "gpu/recipe/recipe.h"

#include <functional>
#include <list>

namespace slicewise {

// A stack, with its cache and as much of its start in memory as a race may use.
class OpenStack {
public:
    static constexpr std::size_t usualRaceBytes = 128 << 20;

    // It reads the first plane, or some of a large one, so that a file that cannot be decoded fails
    // here. Before that, approve may refuse the source by throwing.
    OpenStack(Input wanted, std::size_t mostRaceBytes,
              const std::function<void(const SourcePointer&)>& approve = {});

    // For planes that are in memory already, or are part of another stack. The name is no path.
    OpenStack(const std::string& name, const SourcePointer& planes,
              std::optional<std::size_t> mostCachedBytes = {});

    // Those in memory, with their extras, which last as long as the recipe's arrays. A reduction
    // gets only the planes of its first result, and a step that needs the whole stack only the
    // first channel, and one along Z only the first volume. The first call reads them, and any
    // thread may make it.
    Slices slicesFor(const Recipe& recipe) const;
    // How many that would be, were there memory for all.
    int planesToRace(const Recipe& recipe) const;

    // With what its reductions and steps along Z must know of the stack's axes. Throws UsageError.
    Recipe fitted(const Recipe& recipe) const;

    const Input input;
    const SourcePointer stored; // With its no-data value, which a copy keeps.
    const SourcePointer source; // With NaN in its place.
    const std::vector<StoredLevel> coarser;
    mutable PlaneCache cache;

private:
    struct RacedExtras {
        std::vector<const PlaneSource*> sources; // By the recipe's arrays.
        std::vector<std::weak_ptr<const PlaneSource>> owners;
        bool readsSlice;
        HostExtras extras;
    };

    struct Raced {
        Raced(std::optional<Folding> key, const PlaneSource& planes, std::size_t mostBytes)
            : folding(key), slices(planes, mostBytes)
        {
        }

        std::optional<Folding> folding; // Of which these are the first group.
        HostSlices slices;
        std::list<RacedExtras> extras;
    };

    struct FirstGroup {
        Folding folding;
        int planes;
        std::optional<int> planesInFirstFold;
    };

    std::optional<Folding> racedGroupsOf(const Recipe& recipe) const;
    const HostExtras& extrasFor(Raced& raced, const Recipe& recipe) const;
    FirstGroup firstGroupOf(const Folding& folding) const;

    std::size_t m_mostRaceBytes = usualRaceBytes;
    mutable std::mutex m_mutex;
    mutable std::list<Raced> m_raced; // Never dropped: races point into it.
    mutable std::vector<FirstGroup> m_firstGroups;
};

} // namespace slicewise
