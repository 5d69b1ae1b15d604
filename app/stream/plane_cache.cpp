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
    const auto lock = m_readAhead.lock();
    m_wishes[reader] = std::move(planes);
    m_wanted.clear();
    for (const auto& [number, wishes] : m_wishes)
        m_wanted.insert(m_wanted.end(), wishes.begin(), wishes.end());
    if (nextWanted())
        m_readAhead.wake(std::min(m_readerCount, static_cast<int>(m_wanted.size())));
}

SharedPlane PlaneCache::find(int plane, std::chrono::milliseconds patience)
{
    auto lock = m_readAhead.lock();
    const auto hasCome = [&] { return m_ready.contains(plane) || m_failed.contains(plane); };
    if (!m_readAhead.waitFor(lock, patience, hasCome))
        return nullptr;
    if (const auto* pixels = m_ready.find(plane))
        return *pixels;
    std::erase(m_wanted, plane);
    for (auto& [reader, wishes] : m_wishes)
        std::erase(wishes, plane);
    std::rethrow_exception(m_failed.extract(plane).mapped());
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
    const auto lock = m_readAhead.lock();
    return static_cast<int>(
        std::min<std::size_t>(std::max(8, 2 * m_readerCount), m_budget / 4 / m_planeBytes));
}

std::size_t PlaneCache::heldBytes() const
{
    const auto lock = m_readAhead.lock();
    return m_heldBytes;
}

std::optional<ReadAhead::Job> PlaneCache::claimWanted()
{
    const std::optional<int> next = nextWanted();
    if (!next)
        return std::nullopt;
    const int plane = *next;
    const Shape shape = m_source->shape(plane);
    std::shared_ptr<HostStack>& pixels = m_beingRead[plane] = makeRoomFor(shape);
    m_heldBytes += shape.bytes();
    const auto read = [this, plane, shape, &pixels](const std::stop_token&) {
        if (!pixels) {
            if (constexpr std::size_t large = 256 << 20; shape.bytes() > large)
                requireMemoryForPlane(shape);
            pixels = returnedWhenDropped({shape, 1});
        }
        m_source->read(plane, (*pixels)[0]);
    };
    const auto finish = [this, plane, shape, &pixels](const std::exception_ptr& error) {
        if (error) {
            m_failed[plane] = error;
            m_heldBytes -= shape.bytes();
        } else {
            m_ready.put(plane, std::move(pixels));
        }
        m_beingRead.erase(plane);
    };
    return ReadAhead::Job{read, finish};
}

std::optional<int> PlaneCache::nextWanted() const
{
    const auto next = std::ranges::find_if(m_wanted, [this](int plane) {
        return !m_ready.contains(plane) && !m_beingRead.contains(plane)
               && !m_failed.contains(plane);
    });
    return next == m_wanted.end() ? std::nullopt : std::optional(*next);
}

// Returns the memory of a dropped plane of that shape, if nobody else uses it.
std::shared_ptr<HostStack> PlaneCache::makeRoomFor(const Shape& shape)
{
    followFreeMemory();
    const auto isUnwanted = [this](int plane) { return std::ranges::count(m_wanted, plane) == 0; };
    std::shared_ptr<HostStack> spare;
    while (m_heldBytes + shape.bytes() > m_budget) {
        std::shared_ptr<HostStack> pixels = m_ready.takeStalest(isUnwanted).value_or(nullptr);
        if (!pixels)
            break;
        m_heldBytes -= pixels->shape().bytes();
        if (pixels.use_count() == 1 && pixels->shape() == shape)
            spare = std::move(pixels);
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
