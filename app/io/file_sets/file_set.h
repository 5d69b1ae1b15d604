#pragma once

#include "app/io/plane_source.h"

#include <algorithm>
#include <functional>
#include <list>
#include <mutex>

namespace slicewise {

// Keeps a few of many files open, since a process may have only about a thousand.
class FileSet {
public:
    explicit FileSet(std::function<SourcePointer(int)> open) : m_open(std::move(open)) { }

    // Any thread may call this.
    SourcePointer at(int file) const
    {
        constexpr std::size_t mostOpen = 16;
        std::unique_lock lock(m_mutex);
        const auto found = std::ranges::find(m_recent, file, &std::pair<int, SourcePointer>::first);
        if (found != m_recent.end()) {
            m_recent.splice(m_recent.begin(), m_recent, found);
            return found->second;
        }
        lock.unlock();
        SourcePointer source = m_open(file);
        lock.lock();
        m_recent.resize(std::min(m_recent.size(), mostOpen - 1));
        m_recent.emplace_front(file, source);
        return source;
    }

private:
    std::function<SourcePointer(int)> m_open;
    mutable std::mutex m_mutex;
    mutable std::list<std::pair<int, SourcePointer>> m_recent;
};

} // namespace slicewise
