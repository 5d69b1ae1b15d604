#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/extras.h"
#include "gpu/core/host_stack.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// What goes with some of an input's planes, read into memory.
class HostExtras {
public:
    // It takes as many of the first planes as leave each array within mostBytes, and at least one.
    HostExtras(const PlaneSource& input, const Recipe& recipe, std::vector<int> planes,
               std::size_t mostBytes);

    int count() const { return m_count; }
    Extras extras() const;

private:
    int m_count;
    std::vector<int> m_slices;
    std::vector<HostStack> m_pixels;
    std::vector<Batch> m_arrays;
};

} // namespace slicewise
