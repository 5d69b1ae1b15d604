#include "app/formats/video/video_decoder.h"
#include "app/formats/video/video_format.h"
#include "app/io/convert.h"
#include "gpu/core/host_machine.h"
#include "gpu/core/lru.h"

#include <fmt/core.h>

#include <cmath>
#include <mutex>
#include <set>

namespace slicewise {
namespace {

// Frames on the way to a wanted one are kept, so that playing backwards decodes each only once.
class VideoSource final : public PlaneSource {
public:
    VideoSource(FilePointer file, VideoIndex index)
        : m_file(std::move(file)),
          m_index(std::move(index)),
          m_mostKept(std::min<std::size_t>(availableMemory() / 16, 1 << 30) / m_index.shape.bytes())
    {
        const auto count = static_cast<int>(m_index.ticks.size());
        info() = {"video", m_index.shape, count, {1, 1, count}};
        info().isSerial = true;
        info().record = m_index.record;
        describeTimes();
        if (!m_index.damage.empty()) {
            info().noteMissing(fmt::format("\"{}\" is cut off or damaged ({}): {} frames decode.",
                                           m_file->path(), m_index.damage, count));
        }
    }

    void read(int index, const Plane& destination) const override
    {
        const std::scoped_lock lock(m_mutex);
        if (const HostStack* kept = m_kept.find(index))
            return copyPlane((*kept)[0], destination);
        // A container may seek past the key frame. Then the one before is tried, and last the
        // start.
        const int key = keyFrameOf(index);
        if (m_decoder && m_decoder->position() <= index
            && m_decoder->position() + framesWorthAStart >= key && decodeUpTo(index, destination))
            return;
        for (const int start : std::set<int, std::greater<>>{key, keyFrameOf(key - 1), 0}) {
            m_decoder.emplace(*m_file, m_index, start);
            if (decodeUpTo(index, destination))
                return;
        }
        const std::string cause = fmt::format("frame {} cannot be decoded ({})",
                                              m_decoder->position(), m_decoder->problem());
        m_decoder.reset();
        m_file->fail(cause);
    }

private:
    static constexpr int framesWorthAStart = 16; // These take about as long as starting ffmpeg.

    // Times are rounded to the container's ticks, and the stated rate is not.
    void describeTimes()
    {
        std::vector<double>& times = info().metadata.times;
        for (const std::int64_t tick : m_index.ticks)
            times.push_back((double(tick) - double(m_index.ticks[0])) * m_index.secondsPerTick);
        const double stated = m_index.statedInterval;
        bool keepsRate = times.size() > 1;
        for (std::size_t i = 0; keepsRate && i < times.size(); ++i)
            keepsRate = std::abs(times[i] - double(i) * stated)
                        < std::min(m_index.secondsPerTick, stated / 2);
        info().calibration.seconds = keepsRate ? stated : intervalOf(times);
        // slicewise's own movie may play at another speed than its stack was recorded at.
        if (const auto& record = m_index.record;
            record && record->stack && record->stack->size[2] == info().planes
            && (record->stack->calibration.seconds > 0 || !record->stack->metadata.times.empty())) {
            info().calibration.seconds = record->stack->calibration.seconds;
            times = record->stack->metadata.times;
        }
    }

    int keyFrameOf(int frame) const
    {
        const auto after = std::ranges::upper_bound(m_index.keyFrames, frame);
        return after == m_index.keyFrames.begin() ? 0 : *std::prev(after);
    }

    bool decodeUpTo(int index, const Plane& destination) const
    {
        for (;;) {
            const int frame = m_decoder->position();
            HostStack pixels(m_index.shape, 1);
            if (!m_decoder->decodeNext(pixels[0]))
                return false;
            if (frame == index) {
                copyPlane(pixels[0], destination);
                return true;
            }
            m_kept.put(frame, std::move(pixels));
            m_kept.trimTo(m_mostKept);
        }
    }

    FilePointer m_file;
    VideoIndex m_index;
    std::size_t m_mostKept;
    mutable std::mutex m_mutex;
    mutable std::optional<VideoDecoder> m_decoder;
    mutable Lru<int, HostStack> m_kept;
};

bool isTransportStream(std::string_view start, std::size_t first, std::size_t packetBytes)
{
    for (std::size_t packet = 0; packet < 5; ++packet) {
        if (numberAt<char>(start, first + packet * packetBytes) != 'G')
            return false;
    }
    return true;
}

// ffmpeg's name for the container, or nothing. Only those are listed that name no other files.
std::string containerOf(std::string_view start)
{
    using namespace std::string_view_literals;
    const auto hasAt = [&](std::size_t at, std::string_view mark) {
        return start.substr(std::min(at, start.size())).starts_with(mark);
    };
    const auto hasAnyAt = [&](std::size_t at, std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks, [&](std::string_view mark) { return hasAt(at, mark); });
    };
    if (hasAnyAt(4, {"ftyp", "moov", "mdat", "wide"}))
        return hasAnyAt(8, {"heic", "heix", "mif1", "avif", "crx "}) ? "" : "mov";
    if (hasAt(0, "RIFF") && hasAt(8, "AVI "))
        return "avi";
    if (isTransportStream(start, 0, 188) || isTransportStream(start, 4, 192))
        return "mpegts";
    for (const auto& [mark, name] : {std::pair("\x1A\x45\xDF\xA3"sv, "matroska"),
                                     {"\0\0\1\xBA"sv, "mpeg"},
                                     {"\x30\x26\xB2\x75\x8E\x66\xCF\x11"sv, "asf"},
                                     {"FLV\1"sv, "flv"},
                                     {"OggS\0"sv, "ogg"},
                                     {"YUV4MPEG2 "sv, "yuv4mpegpipe"},
                                     {"nut/multimedia container"sv, "nut"}}) {
        if (hasAt(0, mark))
            return name;
    }
    return {};
}

NewSource openVideo(const Opening& opening)
{
    try {
        return std::make_shared<VideoSource>(opening.file,
                                             indexVideo(*opening.file, containerOf(opening.start)));
    } catch (const FfmpegMissing& missing) {
        opening.file->fail(missing.what());
    }
}

} // namespace

Format videoFormat()
{
    return {.name = "video",
            .title = "video",
            .endings = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mts", ".wmv"},
            .turn = Turn::Last,
            .recognise =
                [](const Opening& opening) { return matchIf(!containerOf(opening.start).empty()); },
            .read = openVideo,
            .writers = {mp4Writer()}};
}

} // namespace slicewise
