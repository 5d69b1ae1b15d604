#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/lru.h"

#include <functional>
#include <mutex>

namespace slicewise {

// Keeps a few of many files open, since a process may have only about a thousand.
class FileSet {
public:
    explicit FileSet(std::function<SourcePointer(int)> open) : m_open(std::move(open)) { }

    // Opens the file unless it is still open. Any thread may call this.
    SourcePointer at(int file) const
    {
        constexpr std::size_t mostOpen = 16;
        std::unique_lock lock(m_mutex);
        if (const SourcePointer* found = m_recent.find(file))
            return *found;
        lock.unlock();
        SourcePointer source = m_open(file);
        lock.lock();
        m_recent.put(file, source);
        m_recent.trimTo(mostOpen);
        return source;
    }

private:
    std::function<SourcePointer(int)> m_open;
    mutable std::mutex m_mutex;
    mutable Lru<int, SourcePointer> m_recent;
};

} // namespace slicewise
