#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/reading.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace slicewise {

using SharedPlane = std::shared_ptr<const HostStack>;

// Planes in host memory, which threads of its own read before they are needed. It keeps the latest
// ones, within a quarter of the memory that is free.
class PlaneCache {
public:
    // With a budget, it keeps to that instead.
    explicit PlaneCache(SourcePointer source, std::optional<std::size_t> budget = {});

    // What to read, the most urgent first, after what readers with lower numbers want. It replaces
    // that reader's last list.
    void want(std::vector<int> planes, int reader = 0);

    // Null if it has not come in time. Rethrows an error from reading it, once.
    SharedPlane find(int plane, std::chrono::milliseconds patience = {});

    // Waits for it.
    SharedPlane get(int plane);

    // The plane, then those that come next at this step, as many as are worth reading ahead.
    std::vector<int> pathFrom(int plane, int step) const;

    int planesAhead() const;
    std::size_t heldBytes() const;

private:
    struct Entry {
        std::shared_ptr<HostStack> pixels; // Null while it is being read.
        std::exception_ptr error;
        std::uint64_t usedAt = 0;
    };

    void readWanted(const std::stop_token& stop);
    std::optional<int> nextWanted() const;
    std::shared_ptr<HostStack> makeRoomFor(const Shape& shape);
    void followFreeMemory();

    SourcePointer m_source;
    std::size_t m_planeBytes;
    int m_readerCount;
    bool m_hasFixedBudget;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::size_t m_budget;
    Clock::time_point m_budgetAt;
    std::size_t m_heldBytes = 0;
    std::map<int, std::vector<int>> m_wishes; // By reader.
    std::vector<int> m_wanted;
    std::map<int, Entry> m_entries;
    std::map<std::uint64_t, int> m_byAge; // The planes that have been read, the stalest first.
    std::uint64_t m_uses = 0;
    std::vector<std::jthread> m_readers; // Last, so that they stop before anything they use goes.
};

} // namespace slicewise
