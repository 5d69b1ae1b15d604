#include "gpu/lab/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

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

void Digest::StateDeleter::operator()(XXH3_state_s* state) const
{
    XXH3_freeState(state);
}

Digest::Digest() : m_state(XXH3_createState())
{
    if (!m_state)
        throw std::bad_alloc();
    XXH3_128bits_reset(m_state.get());
}

std::string Digest::text() const
{
    const XXH128_hash_t hash = XXH3_128bits_digest(m_state.get());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void Digest::consume(const Plane& plane)
{
    const Shape& shape = plane.shape;
    const std::string header = describe(shape);
    XXH3_128bits_update(m_state.get(), header.data(), header.size());
    m_row.reserve({shape.width, 1, shape.samples, shape.type}, 1);
    for (int y = 0; y < shape.height; ++y) {
        const std::byte* row = plane.row(y);
        if (shape.type == PixelType::Float32)
            row = withOneKindOfNan<float>(plane, y, m_row[0]);
        else if (shape.type == PixelType::Float64)
            row = withOneKindOfNan<double>(plane, y, m_row[0]);
        XXH3_128bits_update(m_state.get(), row, shape.rowBytes());
    }
}

} // namespace slicewise
