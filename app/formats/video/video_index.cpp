#include "app/formats/video/video_index.h"

#include "app/formats/video/ffmpeg.h"
#include "app/io/input.h"
#include "gpu/core/number_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <set>

namespace slicewise {
namespace {

struct Probed {
    std::string output;
    std::string complaint;
};

// The stream V:0 is the first that is a video, and no cover picture.
Probed probe(const InputFile& file, const std::string& container, const char* entries,
             const char* style)
{
    std::vector<std::string> arguments{"-v",  "level+error",   "-threads", "0",   "-select_streams",
                                       "V:0", "-show_entries", entries,    "-of", style};
    std::ranges::copy(inputArguments(container), std::back_inserter(arguments));
    FfmpegRun run("ffprobe", arguments, file.descriptor(), FfmpegRun::Stream::FromOutput);
    const std::optional<std::string> output = run.receiveRest();
    if (!output)
        file.fail("ffprobe got stuck on it, so it is probably damaged");
    const bool hasSucceeded = run.finish();
    const std::string complaint = firstComplaintIn(run.takeLog());
    if (!hasSucceeded)
        file.fail("the video is damaged or cut off (" + complaint + ")");
    return {*output, complaint};
}

double fractionIn(const QJsonValue& json)
{
    const QStringList parts = json.toString().split('/');
    return parts.size() == 2 && parts[1].toDouble() > 0 ? parts[0].toDouble() / parts[1].toDouble()
                                                        : 0;
}

// ImageJ, for one, stores 8-bit grey so. ffmpeg writes a frame's palette after its indices.
bool hasGreyPalette(const InputFile& file, const std::string& container)
{
    constexpr std::size_t entries = 256;
    std::vector<std::string> arguments = inputArguments(container);
    for (const char* word : {"-map", "0:V:0", "-frames:v", "1", "-f", "rawvideo", "pipe:1"})
        arguments.emplace_back(word);
    const FfmpegRun run("ffmpeg", arguments, file.descriptor(), FfmpegRun::Stream::FromOutput);
    const std::string frame = run.receiveRest().value_or("");
    if (frame.size() < 4 * entries)
        return false;
    std::set<std::uint32_t> greys;
    for (std::size_t i = 1; i <= entries; ++i) {
        const std::uint32_t colour =
            numberAt<std::uint32_t>(frame, frame.size() - 4 * i) & 0xFFFFFF;
        if (colour == (colour & 0xFF) * 0x010101)
            greys.insert(colour);
    }
    return greys.size() == entries;
}

// Formats of more than 8 bits end in their byte order, but for the packed ones of 15 and 16.
void choosePixels(VideoIndex& index, const QString& stored)
{
    static const QRegularExpression grey("^(gray|mono|ya)");
    static const QRegularExpression alpha("^(yuva|gbrap|rgba|bgra|argb|abgr)");
    static const QRegularExpression deep(R"((?<!rgb444|bgr444|555|565)[lb]e$)");
    const bool wasGrey = index.record && index.record->samples == 1;
    const int samples = stored.contains(grey) || wasGrey ? 1 : stored.contains(alpha) ? 4 : 3;
    const bool isDeep = stored.contains(deep);
    index.shape.samples = samples;
    index.shape.type = isDeep ? PixelType::UInt16 : PixelType::UInt8;
    index.pixelFormat = samples == 3   ? (isDeep ? "rgb48le" : "rgb24")
                        : samples == 4 ? (isDeep ? "rgba64le" : "rgba")
                                       : (isDeep ? "gray16le" : "gray");
    // A camera's 10 or 12 bits of grey keep their values, where gray16 would stretch them.
    if (stored.contains(QRegularExpression(R"(^gray(9|10|12|14)[lb]e$)")))
        index.pixelFormat = stored.chopped(2).toStdString() + "le";
    if (stored.startsWith("grayf32"))
        std::tie(index.pixelFormat, index.shape.type) = std::pair("grayf32le", PixelType::Float32);
}

// Returns whether frames are stored in another order than they are shown.
bool describeStream(VideoIndex& index, const InputFile& file)
{
    const char* entries = "stream=codec_name,width,height,pix_fmt,time_base,r_frame_rate,"
                          "has_b_frames:stream_side_data=rotation:format_tags=comment";
    const QJsonDocument json =
        QJsonDocument::fromJson(probe(file, index.container, entries, "json").output.c_str());
    const QJsonValue stream = json["streams"][0];
    if (!stream.isObject())
        throw NoPicture(cannotRead(file.path(), "it holds no video"));
    if (!stream["pix_fmt"].isString()) {
        file.fail("it is damaged, or ffmpeg cannot decode its codec, "
                  + stream["codec_name"].toString("which is unknown").toStdString());
    }
    index.record = parseRecord(json["format"]["tags"]["comment"].toString().toStdString());
    index.hasPalette = stream["pix_fmt"] == "pal8";
    const bool isGrey = index.hasPalette && hasGreyPalette(file, index.container);
    choosePixels(index, isGrey ? "gray" : stream["pix_fmt"].toString());
    index.shape = file.checkedShape(stream["width"].toInt(), stream["height"].toInt(),
                                    index.shape.samples, index.shape.type);
    for (const QJsonValue extra : stream["side_data_list"].toArray()) {
        if (std::abs(extra["rotation"].toInt()) % 180 == 90)
            std::swap(index.shape.width, index.shape.height);
    }
    index.secondsPerTick = fractionIn(stream["time_base"]);
    const double rate = fractionIn(stream["r_frame_rate"]);
    index.statedInterval = rate > 0 ? 1 / rate : 0;
    return stream["has_b_frames"].toInt() > 0;
}

// Returns false unless each packet has a time of its own, from a key frame on.
bool indexPackets(VideoIndex& index, const InputFile& file, bool isReordered)
{
    const Probed probed = probe(file, index.container, "packet=pts,dts,flags", "csv=p=0");
    index.damage = probed.complaint;
    std::vector<std::int64_t> keys;
    std::optional<std::int64_t> start;
    for (const std::string_view line : splitText(probed.output, "\n")) {
        const auto fields = splitText(line, ",");
        if (fields.size() < 3)
            continue;
        const auto shown = parseNumber<std::int64_t>(fields[0]);
        const auto tick = shown || isReordered ? shown : parseNumber<std::int64_t>(fields[1]);
        const bool isKey = fields[2].starts_with('K');
        if (!tick || (!start && !isKey) || *tick < start.value_or(*tick))
            return false;
        start = start.value_or(*tick);
        if (isKey)
            keys.push_back(*tick);
        if (fields[2].find('D') == std::string_view::npos) // An edit list discards the others.
            index.ticks.push_back(*tick);
    }
    std::ranges::sort(index.ticks);
    std::ranges::sort(keys);
    index.keyFrames = {0};
    for (const std::int64_t key : keys) {
        const auto frame = std::ranges::lower_bound(index.ticks, key);
        if (frame != index.ticks.end() && frame != index.ticks.begin() && *frame == key)
            index.keyFrames.push_back(static_cast<int>(frame - index.ticks.begin()));
    }
    return std::ranges::adjacent_find(index.ticks) == index.ticks.end();
}

void indexDecodedFrames(VideoIndex& index, const InputFile& file)
{
    const double usual = index.secondsPerTick > 0 ? index.statedInterval / index.secondsPerTick : 1;
    index.keyFrames.clear();
    index.ticks.clear();
    const Probed probed =
        probe(file, index.container, "frame=best_effort_timestamp", "default=nw=1");
    for (const std::string_view line : splitText(probed.output, "\n")) {
        const auto fields = splitText(line, "=");
        if (fields.size() == 2 && fields[0] == "best_effort_timestamp") {
            index.ticks.push_back(parseNumber<std::int64_t>(fields[1]).value_or(
                index.ticks.empty() ? 0 : index.ticks.back() + std::llround(usual)));
        }
    }
}

// ffprobe does not complain of an AVI file that is cut off.
bool isShorterThanItSays(const InputFile& file, const std::string& container)
{
    return container == "avi"
           && numberAt<std::uint32_t>(file.textUpTo(0, 8), 4) + 8ULL > file.size()
           && numberAt<std::uint32_t>(file.textUpTo(0, 8), 4) != UINT32_MAX;
}

} // namespace

VideoIndex indexVideo(const InputFile& file, const std::string& container)
{
    VideoIndex index;
    index.container = container;
    const bool isReordered = describeStream(index, file);
    const bool hasTimes = indexPackets(index, file, isReordered);
    if (index.damage.empty() && isShorterThanItSays(file, container))
        index.damage = "the file ends early";
    if (!hasTimes || !index.damage.empty())
        indexDecodedFrames(index, file);
    // A palette comes with the first frame or a later one, and seeking would pass it by.
    if (index.hasPalette && !index.keyFrames.empty())
        index.keyFrames = {0};
    // The last frame of a file that is cut off may be partly made up.
    if (!index.damage.empty() && !index.ticks.empty())
        index.ticks.pop_back();
    if (index.ticks.empty())
        file.fail("none of its frames can be decoded");
    return index;
}

} // namespace slicewise
