#include "app/formats/common/deflate.h"

#include <libdeflate.h>

#include <memory>

namespace slicewise {

std::string deflated(std::span<const std::byte> bytes, DeflateWrapping wrapping)
{
    constexpr int level = 5;
    thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
        compressor(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    const auto compress =
        wrapping == DeflateWrapping::Gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
    std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
    packed.resize(
        compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

} // namespace slicewise
