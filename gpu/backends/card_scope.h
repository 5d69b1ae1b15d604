#pragma once

#include "gpu/backends/backends.h"

namespace slicewise {

// For calls from another program, whose thread may be using another GPU or none. The chosen one is
// current for as long as this lives.
class CardScope {
public:
    explicit CardScope(const DeviceChoice& choice) noexcept;
    ~CardScope();
    CardScope(const CardScope&) = delete;
    CardScope& operator=(const CardScope&) = delete;

private:
    std::optional<int> m_before; // If it was another.
};

// Whether a caller's pointer leads to that place. It needs a GPU.
bool liesIn(Place place, const void* data, int card);

} // namespace slicewise
