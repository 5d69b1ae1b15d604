#include "app/workspace/plane_supply.h"

#include "gpu/core/error.h"

#include <algorithm>

namespace slicewise {

std::optional<PlaneSupply::Found> PlaneSupply::fetch(const std::vector<int>& wanted,
                                                     std::chrono::milliseconds patience)
{
    if (m_awaited.empty())
        m_awaited = wanted;
    aimAt(wanted);
    std::optional<Found> found = gather(wanted, {});
    if (!found)
        found = gather(m_awaited, patience);
    if (found)
        m_awaited.clear();
    return found;
}

bool PlaneSupply::prefetch()
{
    DeviceCache* onDevice = deviceCache();
    const auto room =
        onDevice ? std::min<std::size_t>(onDevice->capacity() / 2, m_ahead.size()) : 0;
    for (const int plane : std::span(m_ahead).first(room)) {
        if (onDevice->holds(plane))
            continue;
        try {
            const SharedPlane pixels = m_stack.cache.find(plane);
            return pixels && (onDevice->put(plane, pixels->batch()), true);
        } catch (const InputError&) { // It is reported if the user comes to that plane.
            m_ahead.clear();
            return false;
        }
    }
    return false;
}

void PlaneSupply::aimAt(const std::vector<int>& wanted)
{
    if (wanted != m_wanted) {
        const int step = m_wanted.empty() ? 0 : wanted[0] - m_wanted[0];
        const std::vector<int> path = m_stack.cache.pathFrom(wanted[0], step);
        const int planes = m_stack.source->info().planes;
        m_ahead.clear();
        for (std::size_t i = 0; m_ahead.size() < std::max(path.size(), wanted.size()); ++i) {
            for (const int plane : wanted)
                m_ahead.push_back(static_cast<int>(
                    (std::int64_t(plane) - wanted[0] + path[i] + planes) % planes));
        }
        m_wanted = wanted;
    }
    std::vector<int> toRead = m_awaited;
    toRead.insert(toRead.end(), m_ahead.begin(), m_ahead.end());
    if (const DeviceCache* onDevice = deviceCache())
        std::erase_if(toRead, [&](int plane) { return onDevice->holds(plane); });
    m_stack.cache.want(std::move(toRead));
}

std::optional<PlaneSupply::Found> PlaneSupply::gather(const std::vector<int>& indices,
                                                      std::chrono::milliseconds patience)
{
    DeviceCache* onDevice = deviceCache();
    Found found{indices, {}};
    m_held.clear();
    for (const int plane : indices) {
        if (const auto there = onDevice ? onDevice->find(plane) : std::nullopt) {
            found.planes.push_back(*there);
            continue;
        }
        const SharedPlane& pixels = m_held.emplace_back(m_stack.cache.find(plane, patience));
        if (!pixels)
            return std::nullopt;
        found.planes.push_back(onDevice ? onDevice->put(plane, pixels->batch()) : pixels->batch());
    }
    return found;
}

DeviceCache* PlaneSupply::deviceCache()
{
    if (m_bench.device.capabilities().place == Place::Host)
        return nullptr;
    const int together = static_cast<int>(m_wanted.size());
    if (!m_bench.planes || m_bench.planes->source() != m_stack.source
        || m_bench.planes->capacity() < together)
        m_bench.planes.emplace(m_bench.device, m_stack.source, std::max(together, 1));
    return &*m_bench.planes;
}

} // namespace slicewise
