#include "app/formats/video/ffmpeg.h"
#include "app/formats/video/video_format.h"
#include "app/io/output_file.h"

#include <fmt/format.h>

#include <algorithm>

namespace slicewise {
namespace {

constexpr double usualRate = 10; // For slices, and frames of no known interval.

// What players take: H.264 with 4:2:0 colour, whose sides must be even.
struct MoviePlan {
    explicit MoviePlan(const OutputRequest& request)
        : stack(request.stack), frames(stack.planes / stack.axes.c)
    {
        const std::vector<double>& times = stack.metadata.times;
        const double interval = stack.calibration.seconds > 0 || times.size() < 2
                                    ? stack.calibration.seconds
                                    : (times.back() - times.front()) / double(times.size() - 1);
        const bool followsTime = stack.axes.z == 1 && interval > 0;
        rate = request.framesPerSecond.value_or(followsTime ? std::clamp(1 / interval, 1e-3, 1e4)
                                                            : usualRate);
        isColour = stack.shape.samples >= 3 || stack.axes.c > 1;
        std::tie(width, height) = std::pair(stack.shape.width, stack.shape.height);
        if (stack.orientation > 4)
            std::swap(width, height);
    }

    bool isPadded() const { return width % 2 != 0 || height % 2 != 0; }

    std::string filters() const
    {
        constexpr std::array turns{"null",        "hflip",       "hflip,vflip", "vflip",
                                   "transpose=0", "transpose=1", "transpose=3", "transpose=2"};
        return fmt::format(
            "{},{}pad={}:{},fillborders=right={}:bottom={}:mode=smear,"
            "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int",
            turns[std::clamp(stack.orientation, 1, 8) - 1], stack.showsInverted ? "negate," : "",
            roundUp(width, 2), roundUp(height, 2), width % 2, height % 2);
    }

    // As the movie is when it is read again.
    std::string recordOfMovie() const
    {
        constexpr std::size_t longestArgument = 100'000;
        OutputRecord record = stack.record.value_or(OutputRecord());
        record.samples = isColour ? 3 : 1;
        if (record.stack) {
            record.stack->size = {roundUp(width, 2), roundUp(height, 2), frames};
            Calibration& voxel = record.stack->calibration;
            voxel.z = 0;
            voxel.seconds = stack.axes.z == 1 ? voxel.seconds : 0;
            record.stack->metadata = {.times = stack.axes.z == 1 ? stack.metadata.times
                                                                 : std::vector<double>()};
        }
        return recordText(record, longestArgument);
    }

    std::vector<std::string> arguments() const
    {
        // clang-format off
        return {"-nostats", "-v", "level+error", "-y",
                "-f", "rawvideo", "-pix_fmt", isColour ? "rgb24" : "gray",
                "-s", fmt::format("{}x{}", stack.shape.width, stack.shape.height),
                "-framerate", fmt::format("{}", rate), "-i", "pipe:0",
                "-vf", filters(), "-c:v", "libx264", "-crf", "14", "-pix_fmt", "yuv420p",
                "-colorspace", "bt709", "-color_range", "tv",
                "-metadata", "comment=" + recordOfMovie(),
                "-movflags", "+faststart", "-f", "mp4", handedFile};
        // clang-format on
    }

    StackInfo stack;
    int frames;
    double rate = usualRate;
    bool isColour = false;
    int width = 0; // These two are upright.
    int height = 0;
};

class Mp4Writer final : public PlaneWriter {
public:
    explicit Mp4Writer(const OutputRequest& request)
        : m_file(request.path, request.replaces),
          m_movie(request),
          m_run("ffmpeg", m_movie.arguments(), m_file.descriptor(), FfmpegRun::Stream::ToInput),
          m_frame(std::size_t(m_movie.width) * m_movie.height * (m_movie.isColour ? 3 : 1))
    {
    }

    void write(const Batch& planes) override
    {
        for (int i = 0; i < planes.count; ++i) {
            addToFrame(planes[i]);
            if (m_channel = (m_channel + 1) % m_movie.stack.axes.c; m_channel > 0)
                continue;
            if (!m_run.send(m_frame.data(), m_frame.size()))
                fail();
            std::ranges::fill(m_frame, 0);
        }
    }

    // The encoder holds dozens of frames back, and encodes them only now.
    void complete(const std::stop_token& stop) override { m_run.awaitEnd(stop); }

    // ffmpeg may exit with 0 though the disk was full.
    void commit() override
    {
        const bool hasSucceeded = m_run.finish();
        if (const std::string complaint = firstComplaintIn(m_run.takeLog());
            !hasSucceeded || !complaint.empty())
            fail(complaint);
        m_file.commit();
    }

private:
    // Channels are added up in their colours, and alpha is left out.
    void addToFrame(const Plane& plane)
    {
        const int samples = plane.shape.samples;
        const int colours = m_movie.isColour ? 3 : 1;
        const std::uint32_t tint =
            samples >= 3 || !m_movie.isColour
                ? 0xFFFFFF
                : m_movie.stack.metadata.tintOf(m_channel, m_movie.stack.axes.c);
        const auto* from = plane.row<std::uint8_t>(0);
        for (std::size_t at = 0; at < m_frame.size(); from += samples) {
            for (int colour = 0; colour < colours; ++colour, ++at) {
                const unsigned share = tint >> (16 - 8 * colour) & 0xFF;
                const unsigned added = (from[samples >= 3 ? colour : 0] * share + 127) / 255;
                m_frame[at] = static_cast<std::uint8_t>(std::min(m_frame[at] + added, 255U));
            }
        }
    }

    [[noreturn]] void fail(std::string complaint = {})
    {
        complaint = complaint.empty() ? firstComplaintIn(m_run.takeLog()) : complaint;
        m_file.fail("ffmpeg stopped" + (complaint.empty() ? "" : " (" + complaint + ")"));
    }

    OutputFile m_file;
    MoviePlan m_movie;
    FfmpegRun m_run;
    std::vector<std::uint8_t> m_frame;
    int m_channel = 0;
};

std::unique_ptr<PlaneWriter> openMp4Writer(const OutputRequest& request)
{
    constexpr int longestSide = 16384;
    const Shape& shape = request.stack.shape;
    if (shape.type != PixelType::UInt8 || std::max(shape.width, shape.height) > longestSide) {
        throw UsageError(fmt::format(
            "A movie holds uint8 frames of up to {} pixels a side, and these are {}. Resize them.",
            longestSide, describe(shape)));
    }
    try {
        return std::make_unique<Mp4Writer>(request);
    } catch (const FfmpegMissing& missing) {
        failToWrite(request.path, missing.what());
    }
}

std::string mp4Note(const OutputRequest& request)
{
    const MoviePlan movie(request);
    const StackInfo& stack = request.stack;
    std::vector<std::string> notes{"A movie is for looking at: its compression changes values."};
    if (stack.axes.c > 1)
        notes.emplace_back("Its channels are laid over each other in their colours.");
    if (movie.isPadded())
        notes.emplace_back("Players need even sides, so the last row or column is repeated.");
    if (stack.calibration.seconds == 0 && !stack.metadata.times.empty())
        notes.emplace_back("Its frames play at even intervals, and its record has their times.");
    if (movie.rate < 1 && !request.framesPerSecond) {
        notes.push_back(fmt::format("It plays in real time, a frame every {:.3g} s. --fps 10 plays "
                                    "it faster.",
                                    1 / movie.rate));
    }
    return fmt::format("{}", fmt::join(notes, " "));
}

} // namespace

Writer mp4Writer()
{
    return {.title = "MP4 movie",
            .endings = {".mp4"},
            .alwaysCompresses = true,
            .keepsChannelsApart = true,
            .turnsUpright = true,
            .isMovie = true,
            .parts = PartsGo::Nowhere,
            .open = openMp4Writer,
            .note = mp4Note,
            .copiesHeld = [](const OutputRequest&) { return 3; }};
}

} // namespace slicewise
