#include "app/io/stored_type.h"

#include <QFloat16>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace slicewise {
namespace {

static_assert(std::endian::native == std::endian::little);

std::uint64_t bitsAt(const StoredType& type, const std::byte* from, std::size_t index)
{
    std::uint64_t value = 0;
    if (type.bits % 8 == 0) {
        const std::size_t size = type.bits / 8;
        std::memcpy(&value, from + index * size, size);
        return type.isSwapped ? __builtin_bswap64(value) >> (64 - type.bits) : value;
    }
    for (std::size_t bit = index * type.bits; bit < (index + 1) * type.bits; ++bit)
        value = value << 1 | (std::to_integer<unsigned>(from[bit / 8]) >> (7 - bit % 8) & 1);
    return value;
}

// TIFF's own: a sign, 7 bits of exponent and 16 of fraction.
double float24(std::uint64_t bits)
{
    const int exponent = static_cast<int>(bits >> 16 & 0x7F);
    const auto fraction = static_cast<double>(bits & 0xFFFF);
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 0x10000 + fraction, exponent - 63 - 16);
    if (exponent == 0x7F)
        size = fraction == 0 ? INFINITY : NAN;
    return bits >> 23 ? -size : size;
}

template <class Word, class Swap>
void copySwapped(const std::byte* from, std::size_t count, std::byte* to, Swap swap)
{
    for (std::size_t i = 0; i < count; ++i) {
        Word word = 0;
        std::memcpy(&word, from + i * sizeof word, sizeof word);
        word = swap(word);
        std::memcpy(to + i * sizeof word, &word, sizeof word);
    }
}

template <class Pixel>
Pixel valueOf(const StoredType& type, std::uint64_t bits)
{
    const int unused = 64 - type.bits;
    if (type.kind == StoredType::Kind::Unsigned)
        return static_cast<Pixel>(bits);
    if (type.kind == StoredType::Kind::Signed)
        return static_cast<Pixel>(static_cast<std::int64_t>(bits << unused) >> unused);
    if (type.bits == 16)
        return static_cast<Pixel>(float(std::bit_cast<qfloat16>(static_cast<std::uint16_t>(bits))));
    if (type.bits == 24)
        return static_cast<Pixel>(float24(bits));
    if (type.bits == 32)
        return static_cast<Pixel>(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    return static_cast<Pixel>(std::bit_cast<double>(bits));
}

} // namespace

std::optional<PixelType> StoredType::pixelType() const
{
    if (bits < 1 || bits > 64)
        return std::nullopt;
    if (kind == Kind::Float) {
        if (bits == 16 || bits == 24 || bits == 32)
            return PixelType::Float32;
        return bits == 64 ? std::optional(PixelType::Float64) : std::nullopt;
    }
    const bool isSigned = kind == Kind::Signed;
    if (bits <= 8)
        return isSigned ? PixelType::Int8 : PixelType::UInt8;
    if (bits <= 16)
        return isSigned ? PixelType::Int16 : PixelType::UInt16;
    if (bits <= 32)
        return isSigned ? PixelType::Int32 : PixelType::UInt32;
    return PixelType::Float64;
}

bool StoredType::isWhole() const
{
    return StoredType{kind, bits} == storedTypeOf(pixelType().value());
}

void StoredType::decode(const std::byte* from, std::size_t count, std::byte* to, int toStep) const
{
    const PixelType type = pixelType().value();
    if (toStep == 1 && isWhole()) {
        if (isSwapped && bits == 16)
            copySwapped<std::uint16_t>(from, count, to,
                                       [](auto w) { return __builtin_bswap16(w); });
        else if (isSwapped && bits == 32)
            copySwapped<std::uint32_t>(from, count, to,
                                       [](auto w) { return __builtin_bswap32(w); });
        else if (isSwapped && bits == 64)
            copySwapped<std::uint64_t>(from, count, to,
                                       [](auto w) { return __builtin_bswap64(w); });
        else if (from != to)
            std::memcpy(to, from, count * sizeOf(type));
        return;
    }
    visitType(type, [&](auto pixel) {
        using Pixel = decltype(pixel);
        auto* pixels = reinterpret_cast<Pixel*>(to);
        for (std::size_t i = 0; i < count; ++i)
            pixels[i * toStep] = valueOf<Pixel>(*this, bitsAt(*this, from, i));
    });
}

StoredType storedTypeOf(PixelType type, bool isSwapped)
{
    return visitType(type, [&](auto pixel) {
        using Pixel = decltype(pixel);
        using enum StoredType::Kind;
        const auto kind = std::is_floating_point_v<Pixel> ? Float
                          : std::is_signed_v<Pixel>       ? Signed
                                                          : Unsigned;
        return StoredType{kind, 8 * sizeof(Pixel), isSwapped};
    });
}

} // namespace slicewise
