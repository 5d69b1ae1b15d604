#include "app/formats/zarr/zarr_codecs.h"

#include "gpu/core/error.h"

#include <blosc.h>
#include <bzlib.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <lz4.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cstring>
#include <map>

namespace slicewise {
namespace {

constexpr std::size_t checksumBytes = 4;

// Takes the outcome of a decompressor that was given room for the most bytes that a chunk may have.
ChunkBytes checked(ChunkBytes decoded, std::size_t size, bool isSound, bool overflows,
                   const char* codec)
{
    if (overflows)
        throw Error("unpacks to more bytes than the array declares");
    if (!isSound)
        throw Error(fmt::format("is damaged: it is no valid {} data", codec));
    decoded.size = size;
    return decoded;
}

std::uint32_t wordAt(const std::byte* bytes)
{
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

char* asText(const ChunkBytes& bytes)
{
    return reinterpret_cast<char*>(bytes.data.get());
}

ChunkBytes unBlosc(ChunkBytes coded, std::size_t most)
{
    std::size_t size = 0;
    const bool isValid = blosc_cbuffer_validate(coded.data.get(), coded.size, &size) == 0;
    if (!isValid || size > most)
        return checked(ChunkBytes(), 0, isValid, isValid, "Blosc");
    ChunkBytes decoded(size);
    const bool isSound =
        std::size_t(blosc_decompress_ctx(coded.data.get(), decoded.data.get(), size, 1)) == size;
    return checked(std::move(decoded), size, isSound, false, "Blosc");
}

ChunkBytes unZstd(ChunkBytes coded, std::size_t most)
{
    ChunkBytes decoded(most);
    const std::size_t size =
        ZSTD_decompress(decoded.data.get(), most, coded.data.get(), coded.size);
    return checked(std::move(decoded), size, !ZSTD_isError(size),
                   ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall, "zstd");
}

template <auto inflate>
ChunkBytes unDeflate(ChunkBytes coded, std::size_t most)
{
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    ChunkBytes decoded(most);
    std::size_t size = 0;
    const libdeflate_result result =
        inflate(inflater.get(), coded.data.get(), coded.size, decoded.data.get(), most, &size);
    return checked(std::move(decoded), size, result == LIBDEFLATE_SUCCESS,
                   result == LIBDEFLATE_INSUFFICIENT_SPACE, "deflate");
}

// numcodecs puts the length before a plain LZ4 block.
ChunkBytes unLz4(ChunkBytes coded, std::size_t most)
{
    constexpr std::size_t header = 4;
    const bool hasHeader = coded.size > header && coded.size <= INT_MAX;
    const std::size_t size = hasHeader ? wordAt(coded.data.get()) : 0;
    if (!hasHeader || size > std::min<std::size_t>(most, INT_MAX))
        return checked(ChunkBytes(), 0, hasHeader, hasHeader, "LZ4");
    ChunkBytes decoded(size);
    const int made = LZ4_decompress_safe(asText(coded) + header, asText(decoded),
                                         int(coded.size - header), int(size));
    return checked(std::move(decoded), size, made == int(size), false, "LZ4");
}

ChunkBytes unBzip2(ChunkBytes coded, std::size_t most)
{
    ChunkBytes decoded(most);
    auto size = static_cast<unsigned>(std::min<std::size_t>(most, UINT_MAX));
    const int result = BZ2_bzBuffToBuffDecompress(asText(decoded), &size, asText(coded),
                                                  static_cast<unsigned>(coded.size), 0, 0);
    return checked(std::move(decoded), size, result == BZ_OK, result == BZ_OUTBUFF_FULL, "bzip2");
}

ChunkBytes unXz(ChunkBytes coded, std::size_t most)
{
    ChunkBytes decoded(most);
    std::uint64_t mostMemory = 128 << 20; // Twice what the highest preset needs.
    std::size_t taken = 0;
    std::size_t size = 0;
    const lzma_ret result = lzma_stream_buffer_decode(
        &mostMemory, 0, nullptr, reinterpret_cast<const std::uint8_t*>(coded.data.get()), &taken,
        coded.size, reinterpret_cast<std::uint8_t*>(decoded.data.get()), &size, most);
    return checked(std::move(decoded), size, result == LZMA_OK, result == LZMA_BUF_ERROR, "xz");
}

std::uint32_t crc32cOf(std::span<const std::byte> bytes)
{
    static constexpr auto table = [] {
        constexpr std::uint32_t castagnoli = 0x82F63B78;
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; auto& remainder : remainders) {
            remainder = byte++;
            for (int bit = 0; bit < 8; ++bit)
                remainder = remainder >> 1 ^ (remainder & 1 ? castagnoli : 0);
        }
        return remainders;
    }();
    std::uint32_t crc = ~0U;
    for (const std::byte byte : bytes)
        crc = table[(crc ^ std::to_integer<unsigned>(byte)) & 0xFF] ^ crc >> 8;
    return ~crc;
}

ZarrDecoder checksumDecoder(std::uint32_t (*sumOf)(std::span<const std::byte>), bool comesFirst)
{
    return [=](ChunkBytes coded, std::size_t /*most*/) {
        if (coded.size < checksumBytes)
            throw Error("is cut off");
        coded.size -= checksumBytes;
        const std::uint32_t stated = wordAt(&coded.data[comesFirst ? 0 : coded.size]);
        if (comesFirst)
            std::memmove(coded.data.get(), &coded.data[checksumBytes], coded.size);
        if (sumOf(coded.span()) != stated)
            throw Error("is damaged: its checksum is wrong");
        return coded;
    };
}

ZarrDecoder shuffleDecoder(std::size_t width)
{
    return [width](ChunkBytes coded, std::size_t /*most*/) {
        if (coded.size % width != 0)
            throw Error("is cut off");
        ChunkBytes decoded(coded.size);
        const std::size_t count = coded.size / width;
        for (std::size_t byte = 0; byte < width; ++byte) {
            for (std::size_t i = 0; i < count; ++i)
                decoded.data[i * width + byte] = coded.data[byte * count + i];
        }
        return decoded;
    };
}

// Integers wrap round, as NumPy's do.
ZarrDecoder deltaDecoder(PixelType type)
{
    return [type](ChunkBytes coded, std::size_t /*most*/) {
        visitType(type, [&](auto zero) {
            using Value = decltype(zero);
            using Sum = std::conditional_t<std::is_integral_v<Value>, std::uint32_t, Value>;
            auto* values = reinterpret_cast<Value*>(coded.data.get());
            for (std::size_t i = 1; i < coded.size / sizeof(Value); ++i)
                values[i] = static_cast<Value>(Sum(values[i]) + Sum(values[i - 1]));
        });
        return coded;
    };
}

} // namespace

ZarrDecoder zarrDecoderFor(const QString& name, const QJsonObject& settings, const StoredType& type)
{
    static const std::map<QString, ChunkBytes (*)(ChunkBytes, std::size_t)> plain{
        {"bitround", [](ChunkBytes coded, std::size_t) { return coded; }},
        {"blosc", unBlosc},
        {"bz2", unBzip2},
        {"gzip", unDeflate<libdeflate_gzip_decompress>},
        {"lz4", unLz4},
        {"zlib", unDeflate<libdeflate_zlib_decompress>},
        {"zstd", unZstd},
    };
    if (const auto found = plain.find(name); found != plain.end())
        return found->second;
    const auto isAt = [&](const char* usual) {
        return settings["location"].toString(usual) == "start";
    };
    const bool keepsType =
        !settings["astype"].isString() || settings["astype"] == settings["dtype"];
    if (name == "lzma" && settings["format"].toInt(1) == 1)
        return unXz;
    if (name == "crc32c")
        return checksumDecoder(crc32cOf, isAt("end"));
    if (name == "crc32") {
        return checksumDecoder(
            [](auto bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); },
            isAt("start"));
    }
    if (name == "adler32") {
        return checksumDecoder(
            [](auto bytes) { return libdeflate_adler32(1, bytes.data(), bytes.size()); },
            isAt("start"));
    }
    if (name == "shuffle")
        return shuffleDecoder(std::clamp(settings["elementsize"].toInt(4), 1, 1024));
    if (name == "quantize" && keepsType)
        return plain.at("bitround");
    if (name == "delta" && keepsType && type.isWhole() && !type.isSwapped)
        return deltaDecoder(*type.pixelType());
    return nullptr;
}

ChunkBytes decodeChunk(std::span<const ZarrDecoder> codecs, ChunkBytes coded, std::size_t bytes)
{
    for (std::size_t i = codecs.size(); i-- > 0;)
        coded = codecs[i](std::move(coded), i == 0 ? bytes : mostCodedBytes(bytes));
    if (coded.size != bytes)
        throw Error(fmt::format("holds {} bytes, where the array declares {}", coded.size, bytes));
    return coded;
}

} // namespace slicewise
