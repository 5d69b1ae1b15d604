#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/plane.h"

#include <algorithm>
#include <span>
#include <vector>

namespace slicewise {

// A view of planes that may differ in size, as runs of planes that do not.
class Slices {
public:
    Slices() = default;
    Slices(const Batch& batch) : m_head(batch), m_count(batch.count) { }

    // The runs must outlive it.
    explicit Slices(std::span<const Batch> runs) : m_head(runs[0]), m_rest(runs.subspan(1))
    {
        for (const Batch& run : runs)
            m_count += run.count;
    }

    // What the extras refer to must outlive it.
    Slices with(const Extras& extras) const
    {
        Slices result = *this;
        result.m_extras = extras;
        return result;
    }
    const Extras& extras() const { return m_extras; }

    int count() const { return m_count; }
    Place place() const { return m_head.first.place; }
    bool isRagged() const { return m_head.count < m_count; }

    // The first run, and all that follows it.
    const Batch& head() const { return m_head; }
    Slices tail() const { return part(m_head.count, m_count - m_head.count); }

    Slices part(int begin, int length) const
    {
        Slices result = with(m_extras.from(begin));
        while (length > 0 && begin >= result.m_head.count) {
            begin -= result.m_head.count;
            result.m_head = result.m_rest.front();
            result.m_rest = result.m_rest.subspan(1);
        }
        result.m_head = result.m_head.part(begin, std::min(length, result.m_head.count - begin));
        result.m_count = length;
        return result;
    }

    std::vector<Batch> runs() const
    {
        std::vector<Batch> all;
        for (Slices rest = *this; rest.count() > 0; rest = rest.tail())
            all.push_back(rest.head());
        return all;
    }

private:
    Batch m_head{{}, 0};
    std::span<const Batch> m_rest;
    int m_count = 0;
    Extras m_extras;
};

} // namespace slicewise
