#pragma once

#include "app/io/axes.h"

#include <cstdint>

namespace slicewise {

// Counts planes in a file's own order of axes.
class PlaneOrder {
public:
    // The letters are C, Z and T, from the fastest. An axis of length 1 may be left out.
    PlaneOrder(const Axes& axes, std::string letters) : m_axes(axes), m_letters(std::move(letters))
    {
    }

    std::int64_t numberOf(Position at) const;
    int planeOf(std::int64_t number) const;

private:
    Axes m_axes;
    std::string m_letters;
};

} // namespace slicewise
