#pragma once

#include "app/explore/layer.h"
#include "app/io/plane_groups.h"
#include "app/stream/background_scan.h"

namespace slicewise {

// Builds up a layer's reduction over the groups that some planes belong to.
class Projection {
public:
    Projection(DevicePlanes& supply, int reader, SourcePointer source)
        : m_supply(supply), m_reader(reader), m_source(std::move(source))
    {
    }

    // Starts again if the recipe or the groups differ, and now and then returns the total so far.
    std::optional<Plane> advance(Layer& layer, const std::vector<int>& planes);
    void stop() { m_walk.reset(); }

    int done() const { return m_walk ? m_walk->done() : 0; }
    bool isDone() const { return !m_walk || m_walk->isDone(); }
    // After a move to other groups: until their total is whole, and until a first one was given.
    bool isCatchingUp() const { return m_isCatchingUp; }
    bool lacksPicture() const { return m_lacksPicture; }

private:
    std::vector<int> planesAt(int place) const;

    DevicePlanes& m_supply;
    int m_reader;
    SourcePointer m_source;
    Recipe m_recipe;
    std::optional<PlaneGroups> m_groups;
    std::vector<int> m_planes;
    std::vector<int> m_chosen;
    std::optional<BackgroundScan> m_walk;
    Clock::time_point m_nextPicture;
    bool m_isCatchingUp = false;
    bool m_lacksPicture = false;
};

} // namespace slicewise
