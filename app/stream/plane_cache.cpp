#include "app/stream/plane_cache.h"

#include "app/io/resident_memory.h"
#include "gpu/core/host_machine.h"

#include <algorithm>

namespace slicewise {

PlaneCache::PlaneCache(SourcePointer source, std::optional<std::size_t> budget)
    : m_source(std::move(source)),
      m_planeBytes(largestPlaneBytes(*m_source)),
      m_readerCount(readersFor(*m_source)),
      m_hasFixedBudget(budget.has_value()),
      m_budget(budget.value_or(0))
{
    followFreeMemory();
}

void PlaneCache::want(std::vector<int> planes, int reader)
{
    const std::scoped_lock lock(m_mutex);
    m_wishes[reader] = std::move(planes);
    m_wanted.clear();
    for (const auto& [number, wishes] : m_wishes)
        m_wanted.insert(m_wanted.end(), wishes.begin(), wishes.end());
    if (!nextWanted())
        return;
    while (std::ssize(m_readers) < std::min<std::ptrdiff_t>(m_readerCount, std::ssize(m_wanted)))
        m_readers.emplace_back([this](const std::stop_token& stop) { readWanted(stop); });
    m_changed.notify_all();
}

SharedPlane PlaneCache::find(int plane, std::chrono::milliseconds patience)
{
    std::unique_lock lock(m_mutex);
    const auto hasCome = [&] {
        const auto found = m_entries.find(plane);
        return found != m_entries.end() && (found->second.pixels || found->second.error);
    };
    if (!hasCome() && (patience.count() == 0 || !m_changed.wait_for(lock, patience, hasCome)))
        return nullptr;
    Entry& entry = m_entries[plane];
    if (const std::exception_ptr error = entry.error) {
        m_entries.erase(plane);
        std::erase(m_wanted, plane);
        for (auto& [reader, wishes] : m_wishes)
            std::erase(wishes, plane);
        std::rethrow_exception(error);
    }
    m_byAge.erase(entry.usedAt);
    m_byAge[entry.usedAt = ++m_uses] = plane;
    return entry.pixels;
}

SharedPlane PlaneCache::get(int plane)
{
    SharedPlane pixels;
    while (!pixels) {
        want({plane});
        pixels = find(plane, std::chrono::milliseconds(100));
    }
    return pixels;
}

std::vector<int> PlaneCache::pathFrom(int plane, int step) const
{
    const std::int64_t planes = m_source->info().planes;
    // Before there is a direction, the first picture matters more than the next.
    const std::size_t ahead = step == 0 ? std::min(1, planesAhead()) : planesAhead();
    std::vector<int> path{plane};
    for (std::int64_t next = plane; path.size() <= ahead;) {
        next = ((next + (step == 0 ? 1 : step)) % planes + planes) % planes; // Playing goes round.
        if (next == plane)
            break;
        path.push_back(static_cast<int>(next));
    }
    return path;
}

int PlaneCache::planesAhead() const
{
    const std::scoped_lock lock(m_mutex);
    return static_cast<int>(
        std::min<std::size_t>(std::max(8, 2 * m_readerCount), m_budget / 4 / m_planeBytes));
}

std::size_t PlaneCache::heldBytes() const
{
    const std::scoped_lock lock(m_mutex);
    return m_heldBytes;
}

void PlaneCache::readWanted(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [this] { return nextWanted().has_value(); })
           && !stop.stop_requested()) {
        const int plane = *nextWanted();
        const Shape shape = m_source->shape(plane);
        m_entries[plane] = {};
        Entry entry{makeRoomFor(shape), nullptr};
        m_heldBytes += shape.bytes();
        lock.unlock();
        try {
            if (!entry.pixels)
                entry.pixels = returnedWhenDropped({shape, 1});
            m_source->read(plane, (*entry.pixels)[0]);
        } catch (const std::exception&) {
            entry = {nullptr, std::current_exception()};
        }
        lock.lock();
        if (entry.error)
            m_heldBytes -= shape.bytes();
        else
            m_byAge[entry.usedAt = ++m_uses] = plane;
        m_entries[plane] = std::move(entry);
        m_changed.notify_all();
    }
}

std::optional<int> PlaneCache::nextWanted() const
{
    const auto next =
        std::ranges::find_if(m_wanted, [this](int plane) { return !m_entries.contains(plane); });
    return next == m_wanted.end() ? std::nullopt : std::optional(*next);
}

// Returns memory of that shape that nobody uses any more, if it has found some.
std::shared_ptr<HostStack> PlaneCache::makeRoomFor(const Shape& shape)
{
    followFreeMemory();
    std::shared_ptr<HostStack> spare;
    for (auto old = m_byAge.begin();
         old != m_byAge.end() && m_heldBytes + shape.bytes() > m_budget;) {
        if (std::ranges::count(m_wanted, old->second) > 0) {
            ++old;
            continue;
        }
        std::shared_ptr<HostStack> pixels =
            std::move(m_entries.extract(old->second).mapped().pixels);
        m_heldBytes -= pixels->shape().bytes();
        if (pixels.use_count() == 1 && pixels->shape() == shape)
            spare = std::move(pixels);
        old = m_byAge.erase(old);
    }
    return spare;
}

void PlaneCache::followFreeMemory()
{
    if (m_hasFixedBudget || (m_budget > 0 && secondsSince(m_budgetAt) < 0.5))
        return;
    m_budget = (availableMemory() + m_heldBytes) / 4;
    m_budgetAt = Clock::now();
}

} // namespace slicewise
