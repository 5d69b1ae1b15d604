#pragma once

#include "app/io/plane_source.h"
#include "app/stream/read_ahead.h"
#include "gpu/core/lru.h"
#include "gpu/core/reading.h"

#include <map>

namespace slicewise {

using SharedPlane = std::shared_ptr<const HostStack>;

// Planes in host memory, which are read before they are needed. The cache keeps the latest ones,
// within a quarter of the memory that is free.
class PlaneCache {
public:
    // A budget in bytes takes the place of the share of free memory.
    explicit PlaneCache(SourcePointer source, std::optional<std::size_t> budget = {});

    // Replaces the reader's list of planes to read, the most urgent first. The lists of readers
    // with lower numbers go before it.
    void want(std::vector<int> planes, int reader = 0);

    // Null if the plane has not come in time. Rethrows an error from reading the plane, once.
    SharedPlane find(int plane, std::chrono::milliseconds patience = {});

    // Waits for the plane, however long that takes.
    SharedPlane get(int plane);

    // The plane, then those that come next at this step, as many as are worth reading ahead.
    std::vector<int> pathFrom(int plane, int step) const;

    int planesAhead() const;
    std::size_t heldBytes() const;

private:
    std::optional<ReadAhead::Job> claimWanted();
    std::optional<int> nextWanted() const;
    std::shared_ptr<HostStack> makeRoomFor(const Shape& shape);
    void followFreeMemory();

    SourcePointer m_source;
    std::size_t m_planeBytes;
    int m_readerCount;
    bool m_hasFixedBudget;

    std::size_t m_budget;
    Clock::time_point m_budgetAt;
    std::size_t m_heldBytes = 0;
    std::map<int, std::vector<int>> m_wishes; // By reader.
    std::vector<int> m_wanted;
    // A plane is in at most one of these three.
    std::map<int, std::shared_ptr<HostStack>> m_beingRead;
    std::map<int, std::exception_ptr> m_failed;
    Lru<int, std::shared_ptr<HostStack>> m_ready;
    ReadAhead m_readAhead{[this] { return claimWanted(); }};
};

} // namespace slicewise
