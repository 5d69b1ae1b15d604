#include "app/formats/video/video_decoder.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace slicewise {
namespace {

// -xerror stops at a frame whose pixels would be made up, and passthrough neither drops nor repeats
// one. The filter showinfo logs each frame's time before the frame is written.
std::vector<std::string> decodingArguments(const VideoIndex& index, int keyFrame)
{
    std::vector<std::string> words{"-nostdin", "-nostats", "-v", "level+info", "-copyts"};
    const auto add = [&](const std::vector<std::string>& more) {
        words.insert(words.end(), more.begin(), more.end());
    };
    if (index.damage.empty())
        add({"-xerror"});
    if (keyFrame > 0) {
        add({"-seek_timestamp", "1", "-noaccurate_seek", "-ss",
             fmt::format("{:.6f}", double(index.ticks[keyFrame]) * index.secondsPerTick + 1e-6)});
    }
    add(inputArguments(index.container));
    // ffmpeg's own way from a palette to grey changes some values by one.
    const bool takesGreen = index.hasPalette && index.shape.samples == 1;
    add({"-map", "0:V:0", "-vf",
         takesGreen ? "showinfo=checksum=0,format=rgb24,extractplanes=g" : "showinfo=checksum=0",
         "-fps_mode", "passthrough", "-pix_fmt", index.pixelFormat, "-f", "rawvideo", "pipe:1"});
    return words;
}

} // namespace

VideoDecoder::VideoDecoder(const InputFile& file, const VideoIndex& index, int keyFrame)
    : m_index(index),
      m_run("ffmpeg", decodingArguments(index, keyFrame), file.descriptor(),
            FfmpegRun::Stream::FromOutput),
      m_position(keyFrame)
{
}

bool VideoDecoder::decodeNext(const Plane& destination)
{
    const Shape& shape = destination.shape;
    while (m_run.receive(destination.data, shape.bytes())) {
        readLog();
        if (m_logged.empty())
            return false;
        const Logged frame = m_logged.front();
        m_logged.pop_front();
        if (frame.width != shape.width || frame.height != shape.height) {
            m_problem = "its frames change in size";
            return false;
        }
        const std::int64_t wanted = m_index.ticks[m_position];
        if (m_index.keyFrames.empty() || frame.tick == wanted) {
            ++m_position;
            return true;
        }
        if (!frame.tick || frame.tick > wanted)
            return false;
    }
    return false;
}

std::string VideoDecoder::problem()
{
    readLog();
    return m_problem.empty() ? "ffmpeg gave no reason" : m_problem;
}

void VideoDecoder::readLog()
{
    static const QRegularExpression announcement(
        R"(^\[Parsed_showinfo_0 @ \w+\] \[info\] n: *\d+ +pts: *(\S+) .*? s:(\d+)x(\d+) )",
        QRegularExpression::MultilineOption);
    const std::string log = m_run.takeLog();
    if (m_problem.empty())
        m_problem = firstComplaintIn(log);
    for (const auto& found : announcement.globalMatch(QString::fromStdString(log))) {
        bool hasTime = false;
        const std::int64_t tick = found.captured(1).toLongLong(&hasTime);
        m_logged.push_back({hasTime ? std::optional(tick) : std::nullopt, found.captured(2).toInt(),
                            found.captured(3).toInt()});
    }
}

} // namespace slicewise
