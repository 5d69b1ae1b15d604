#include "app/io/input_file.h"

#include <zlib.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

namespace slicewise {
namespace {

// zlib's state at one place in the file.
class Inflater {
public:
    Inflater() { require(inflateInit2(&stream, MAX_WBITS + 16)); }
    Inflater(const Inflater& other) : consumed(other.consumed), produced(other.produced)
    {
        require(inflateCopy(&stream, const_cast<z_stream*>(&other.stream)));
        stream.avail_in = 0;
    }
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream); }

    z_stream stream{};
    std::uint64_t consumed = 0;
    std::uint64_t produced = 0;

private:
    static void require(int status)
    {
        if (status != Z_OK)
            throw std::bad_alloc();
    }
};

// A gzip stream can only be read forwards, so it leaves bookmarks to come back to.
class GzipFile final : public InputFile {
public:
    explicit GzipFile(const std::string& path)
        : InputFile(path), m_spacing(std::max<std::uint64_t>(4 << 20, size() / 128))
    {
        m_bookmarks.try_emplace(0);
    }

    bool isCompressed() const override { return true; }

    std::uint64_t lengthUpTo(std::uint64_t wanted) const override
    {
        // The trailer has the length's low 32 bits. If they agree, nothing needs inflating.
        std::string trailer(4, '\0');
        InputFile::readSome(size() - trailer.size(), std::as_writable_bytes(std::span(trailer)));
        if (numberAt<std::uint32_t>(trailer, 0) == static_cast<std::uint32_t>(wanted)
            && static_cast<double>(wanted) <= bestDeflateRatio * static_cast<double>(size()))
            return wanted;
        const std::scoped_lock lock(m_mutex);
        seek(wanted);
        return m_inflater->produced;
    }

    std::size_t readSome(std::uint64_t offset, std::span<std::byte> bytes) const override
    {
        const std::scoped_lock lock(m_mutex);
        seek(offset);
        return inflateInto(bytes);
    }

private:
    void seek(std::uint64_t offset) const
    {
        const Inflater& bookmark = std::prev(m_bookmarks.upper_bound(offset))->second;
        if (!m_inflater || m_inflater->produced > offset
            || m_inflater->produced < bookmark.produced)
            m_inflater.emplace(bookmark);
        while (m_inflater->produced < offset) {
            const auto count = std::min<std::uint64_t>(offset - m_inflater->produced, pieceBytes);
            if (inflateInto(std::span(m_skipped).first(count)) == 0)
                return;
        }
    }

    // Inflating goes on once the bytes are full, so that the last read also checks the checksum.
    std::size_t inflateInto(std::span<std::byte> bytes) const
    {
        z_stream& stream = m_inflater->stream;
        std::size_t done = 0;
        for (int status = Z_OK; status != Z_BUF_ERROR && hasInput();) {
            const auto room = static_cast<uInt>(std::min(bytes.size() - done, pieceBytes));
            const uInt offered = stream.avail_in;
            stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + done);
            stream.avail_out = room;
            status = inflate(&stream, Z_NO_FLUSH);
            m_inflater->consumed += offered - stream.avail_in;
            m_inflater->produced += room - stream.avail_out;
            done += room - stream.avail_out;
            if (status == Z_STREAM_END) {
                if (!hasInput() || stream.next_in[0] != firstMagicByte)
                    break; // Padding may follow the last member.
                inflateReset(&stream);
            } else if (status != Z_OK && status != Z_BUF_ERROR) {
                const std::string reason = stream.msg ? stream.msg : "no reason";
                m_inflater.reset();
                fail("its gzip data is damaged (" + reason + ")");
            }
            if (m_inflater->produced >= m_bookmarks.rbegin()->first + m_spacing)
                m_bookmarks.try_emplace(m_inflater->produced, *m_inflater);
        }
        return done;
    }

    bool hasInput() const
    {
        z_stream& stream = m_inflater->stream;
        if (stream.avail_in == 0) {
            stream.avail_in = InputFile::readSome(m_inflater->consumed, m_input);
            stream.next_in = reinterpret_cast<Bytef*>(m_input.data());
        }
        return stream.avail_in > 0;
    }

    static constexpr std::size_t pieceBytes = 256 << 10;
    static constexpr Bytef firstMagicByte = 0x1F;

    std::uint64_t m_spacing;
    mutable std::mutex m_mutex;
    mutable std::map<std::uint64_t, Inflater> m_bookmarks;
    mutable std::optional<Inflater> m_inflater;
    mutable std::vector<std::byte> m_input{pieceBytes};
    mutable std::vector<std::byte> m_skipped{pieceBytes};
};

} // namespace

FilePointer openGzip(const std::string& path)
{
    return std::make_shared<GzipFile>(path);
}

} // namespace slicewise
