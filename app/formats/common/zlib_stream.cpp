#include "app/formats/common/zlib_stream.h"

#include <zlib.h>

#include <algorithm>
#include <vector>

namespace slicewise {

StreamState checkZlibStream(const InputFile& file, std::uint64_t offset, std::uint64_t bytes)
{
    constexpr std::uint64_t pieceBytes = 1 << 16;
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ends(&stream, inflateEnd);
    std::string packed;
    std::vector<Bytef> discarded(pieceBytes);
    int result = Z_OK;
    for (std::uint64_t done = 0; result == Z_OK;) {
        if (stream.avail_in == 0) {
            packed = file.textUpTo(offset + done, std::min(pieceBytes, bytes - done));
            done += packed.size();
            stream.next_in = reinterpret_cast<Bytef*>(packed.data());
            stream.avail_in = static_cast<uInt>(packed.size());
        }
        stream.next_out = discarded.data();
        stream.avail_out = pieceBytes;
        result = inflate(&stream, Z_NO_FLUSH);
    }
    return result == Z_STREAM_END  ? StreamState::Whole
           : result == Z_BUF_ERROR ? StreamState::Unfinished
                                   : StreamState::Damaged;
}

} // namespace slicewise
