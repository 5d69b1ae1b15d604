#include "gpu/engine/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>

namespace slicewise {
namespace {

template <class Real>
const std::byte* withOneKindOfNan(const Plane& plane, int y, const Plane& spare)
{
    const Real* row = plane.row<Real>(y);
    std::transform(row, row + plane.shape.rowElements(), spare.row<Real>(0), [](Real value) {
        return std::isnan(value) ? std::numeric_limits<Real>::quiet_NaN() : value;
    });
    return spare.data;
}

} // namespace

struct Digest::State {
    XXH3_state_t hash;
};

Digest::Digest() : m_state(std::make_unique<State>())
{
    XXH3_128bits_reset(&m_state->hash);
}

Digest::~Digest() = default;

std::string Digest::text() const
{
    const XXH128_hash_t hash = XXH3_128bits_digest(&m_state->hash);
    std::array<char, 33> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high64,
                  hash.low64);
    return digits.data();
}

void Digest::consume(const Plane& plane)
{
    const Shape& shape = plane.shape;
    const std::string header = describe(shape);
    XXH3_128bits_update(&m_state->hash, header.data(), header.size());
    m_row.reserve({shape.width, 1, shape.samples, shape.type}, 1);
    for (int y = 0; y < shape.height; ++y) {
        const std::byte* row = plane.row(y);
        if (shape.type == PixelType::Float32)
            row = withOneKindOfNan<float>(plane, y, m_row[0]);
        else if (shape.type == PixelType::Float64)
            row = withOneKindOfNan<double>(plane, y, m_row[0]);
        XXH3_128bits_update(&m_state->hash, row, shape.rowBytes());
    }
}

} // namespace slicewise
