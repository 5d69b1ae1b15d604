#pragma once

#include "gpu/core/sink.h"

struct XXH3_state_s;

namespace slicewise {

// Hashes the shapes and pixels of all that it is given. All NaNs count as the same.
class Digest final : public HostSink {
public:
    Digest();
    std::string text() const;

private:
    struct StateDeleter {
        void operator()(XXH3_state_s* state) const;
    };

    void consume(const Plane& plane) override;

    std::unique_ptr<XXH3_state_s, StateDeleter> m_state;
    HostStack m_row;
};

} // namespace slicewise
