#include "app/explore/projection.h"

#include <utility>

namespace slicewise {

std::optional<Plane> Projection::advance(Layer& layer, const std::vector<int>& planes)
{
    if (!m_groups || m_recipe.folding() != layer.recipe().folding())
        m_groups.emplace(m_source, layer.recipe().folding());
    if (std::exchange(m_recipe, layer.recipe()) != layer.recipe())
        stop();
    if (std::exchange(m_planes, planes) != planes || !m_walk) {
        std::vector<int> chosen;
        int length = std::numeric_limits<int>::max();
        for (const int plane : planes)
            length =
                std::min(length, m_groups->sizeOf(chosen.emplace_back(m_groups->groupOf(plane))));
        if (!m_chosen.empty() && m_chosen != chosen) {
            // Part of a total would only flicker, if the whole comes soon.
            if (!std::exchange(m_isCatchingUp, true))
                m_nextPicture = Clock::now() + std::chrono::milliseconds(250);
            m_lacksPicture = true;
        }
        if (std::exchange(m_chosen, chosen) != chosen || !m_walk) {
            layer.restart();
            m_walk.emplace(m_supply, m_reader, length,
                           [this](int place) { return planesAt(place); });
        }
    }
    if (isDone())
        return std::nullopt;
    m_walk->advance([&](int place, const std::vector<Batch>& next) {
        layer.accumulate(next, planesAt(place));
    });
    if (!isDone() && (done() == 0 || Clock::now() < m_nextPicture))
        return std::nullopt;
    m_nextPicture = Clock::now() + std::chrono::milliseconds(40);
    m_isCatchingUp = m_isCatchingUp && !isDone();
    m_lacksPicture = false;
    return layer.total();
}

std::vector<int> Projection::planesAt(int place) const
{
    std::vector<int> planes = m_chosen;
    for (int& group : planes)
        group = m_groups->planeIn(group, place);
    return planes;
}

} // namespace slicewise
