#include "app/io/convert.h"

#include "gpu/core/arithmetic.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace slicewise {
namespace {

bool holds(PixelType wide, PixelType narrow)
{
    if (!isInteger(wide))
        return wide == PixelType::Float64 || !needsDouble(narrow);
    const auto outer = integerRange<double>(wide);
    const auto inner = integerRange<double>(narrow);
    return isInteger(narrow) && outer.low <= inner.low && outer.high >= inner.high;
}

// Which of the source's samples feeds one of the target's, or -1 for an alpha that it lacks.
int sourceSample(int sample, int fromSamples, int toSamples)
{
    const auto hasAlpha = [](int samples) { return samples == 2 || samples == 4; };
    if (fromSamples == toSamples)
        return sample;
    if (hasAlpha(toSamples) && sample == toSamples - 1)
        return hasAlpha(fromSamples) ? fromSamples - 1 : -1;
    return fromSamples < 3 ? 0 : std::min(sample, fromSamples - 1);
}

// In tiles, so that both sides stay in the cache.
template <std::size_t Bytes>
void reorderAs(const std::byte* from, const Strides& in, std::byte* to, const Strides& out,
               const Shape& shape)
{
    constexpr int tile = 16;
    for (int top = 0; top < shape.height; top += tile) {
        const int bottom = std::min(top + tile, shape.height);
        for (int left = 0; left < shape.width; left += tile) {
            const int right = std::min(left + tile, shape.width);
            for (int sample = 0; sample < shape.samples; ++sample) {
                for (int y = top; y < bottom; ++y) {
                    for (int x = left; x < right; ++x) {
                        std::memcpy(to + Bytes * (y * out.y + x * out.x + sample * out.sample),
                                    from + Bytes * (y * in.y + x * in.x + sample * in.sample),
                                    Bytes);
                    }
                }
            }
        }
    }
}

} // namespace

PixelType Rescale::typeFor(PixelType stored) const
{
    if (*this == Rescale())
        return stored;
    return sizeOf(stored) >= 4 ? PixelType::Float64 : PixelType::Float32;
}

PixelType commonType(PixelType first, PixelType second)
{
    for (const auto& type : pixelTypeNames.entries) {
        if (holds(type.value, first) && holds(type.value, second))
            return type.value;
    }
    return PixelType::Float64;
}

void convertPlane(const Plane& from, const Plane& to, const Rescale& rescale)
{
    if (from.shape == to.shape && rescale == Rescale())
        return copyPlane(from, to);
    convertPlane(from, to, [&](std::span<double> values) {
        if (rescale != Rescale()) {
            for (double& value : values)
                value = value * rescale.slope + rescale.intercept;
        }
    });
}

void convertPlane(const Plane& from, const Plane& to,
                  const std::function<void(std::span<double>)>& change)
{
    const Shape& in = from.shape;
    const Shape& out = to.shape;
    const double opaque = isInteger(in.type) ? integerRange<double>(in.type).high : 1;
    std::vector<double> values(in.rowElements());
    for (int y = 0; y < in.height; ++y) {
        visitType(in.type, [&](auto pixel) {
            std::copy_n(from.row<decltype(pixel)>(y), values.size(), values.begin());
        });
        change(values);
        visitType(out.type, [&](auto pixel) {
            auto* row = to.row<decltype(pixel)>(y);
            for (int sample = 0; sample < out.samples; ++sample) {
                const int source = sourceSample(sample, in.samples, out.samples);
                for (int x = 0; x < out.width; ++x) {
                    row[x * out.samples + sample] = static_cast<decltype(pixel)>(
                        source < 0 ? opaque : values[x * in.samples + source]);
                }
            }
        });
    }
}

void copyPlane(const Plane& from, const Plane& to)
{
    for (int y = 0; y < from.shape.height; ++y)
        std::memcpy(to.row(y), from.row(y), from.shape.rowBytes());
}

void copyPacked(const void* rows, const Plane& to)
{
    const std::size_t rowBytes = to.shape.rowBytes();
    for (int y = 0; y < to.shape.height; ++y)
        std::memcpy(to.row(y), static_cast<const std::byte*>(rows) + y * rowBytes, rowBytes);
}

void copySample(const Plane& from, int fromSample, const Plane& to, int toSample)
{
    const std::size_t bytes = sizeOf(from.shape.type);
    reorder(from.data + fromSample * bytes, {from.pitch / bytes, std::size_t(from.shape.samples)},
            to.data + toSample * bytes, {to.pitch / bytes, std::size_t(to.shape.samples)},
            {from.shape.width, from.shape.height}, bytes);
}

void reorder(const std::byte* from, const Strides& fromStrides, std::byte* to,
             const Strides& toStrides, const Shape& shape, std::size_t sampleBytes)
{
    const auto copy = sampleBytes == 1   ? reorderAs<1>
                      : sampleBytes == 2 ? reorderAs<2>
                      : sampleBytes == 4 ? reorderAs<4>
                                         : reorderAs<8>;
    copy(from, fromStrides, to, toStrides, shape);
}

} // namespace slicewise
