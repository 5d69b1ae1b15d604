#pragma once

#include "app/io/plane_source.h"
#include "app/stream/read_ahead.h"

#include <map>

namespace slicewise {

// Another source, whose first planes are read while something else gets ready, such as CUDA. Each
// of those is kept only until it has been asked for.
class HeadStart final : public PlaneSource {
public:
    static constexpr std::size_t mostBytes = 256 << 20;

    explicit HeadStart(SourcePointer source);

    // It begins no more planes by itself.
    void end();

    Shape shape(int index) const override { return m_source->shape(index); }
    Position position(int index) const override { return m_source->position(index); }
    int weight(int index) const override { return m_source->weight(index); }
    void read(int index, const Plane& destination) const override;

private:
    struct Early {
        std::shared_ptr<HostStack> plane; // Null if it could not be read.
        bool isDone = false;
    };

    std::optional<ReadAhead::Job> claimNextPlane();

    SourcePointer m_source;
    std::size_t m_bytesLeft;
    int m_nextPlane = 0;
    mutable std::map<int, Early> m_early;
    mutable ReadAhead m_readAhead{[this] { return claimNextPlane(); }};
};

} // namespace slicewise
