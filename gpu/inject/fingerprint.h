#pragma once

// A fingerprint has one byte for each of eight words that are spread over a buffer. It tells an
// upload of what was just downloaded from an upload of new data, without reading the whole of
// either.

#include <cstdint>
#include <cstring>

namespace slicewise::watch {

inline constexpr int wordsInFingerprint = 8;

// A word of zeros gives the byte 0, and no other does.
inline std::uint64_t fingerprintOf(const void* data, std::uint64_t bytes)
{
    constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
    const std::uint64_t words = bytes / sizeof(std::uint64_t);
    std::uint64_t fingerprint = 0;
    for (std::uint64_t i = 1; i <= wordsInFingerprint && words > 0; ++i) {
        // Even steps would meet the same column of every picture whose width is a power of two.
        const auto fraction = static_cast<double>(i * goldenRatio) * 0x1p-64;
        const auto place = static_cast<std::uint64_t>(fraction * static_cast<double>(words));
        std::uint64_t word = 0;
        std::memcpy(&word, static_cast<const char*>(data) + place * sizeof(word), sizeof(word));
        const std::uint64_t mixed = ((word ^ (word >> 32)) * goldenRatio) >> 32;
        fingerprint = fingerprint << 8 | (word == 0 ? 0 : 1 + mixed % 255);
    }
    return fingerprint;
}

inline std::uint8_t byteOfFingerprint(std::uint64_t fingerprint, int word)
{
    return static_cast<std::uint8_t>(fingerprint >> (8 * word));
}

} // namespace slicewise::watch
