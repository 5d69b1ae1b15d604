#pragma once

#include "gpu/trace/event.h"

#include <deque>
#include <vector>

namespace slicewise::watch {

// The events that a timeline shows: the newest, and a stretch from early in each loop.
class Excerpts {
public:
    struct Kept {
        Event event;
        bool followsGap;
    };

    // The count is that of the calls from the event's site so far.
    void add(const Event& event, std::uint64_t count);

    std::vector<Kept> all() const;

private:
    struct Recent {
        Event event;
        bool isToKeep;
    };

    std::deque<Recent> m_recent;
    std::vector<Kept> m_older;
    std::size_t m_stillToKeep = 0;
    std::size_t m_chosen = 0;
    bool m_hasDropped = false; // Since the last of the older ones.
};

} // namespace slicewise::watch
