#pragma once

#include "gpu/core/sink.h"

namespace slicewise {

// Hashes the shapes and pixels of all that it is given. All NaNs count as the same.
class Digest final : public HostSink {
public:
    Digest();
    ~Digest() override;
    std::string text() const;

    // The plane is on the host.
    void consume(const Plane& plane) override;

private:
    struct State;

    std::unique_ptr<State> m_state;
    HostStack m_row;
};

} // namespace slicewise
