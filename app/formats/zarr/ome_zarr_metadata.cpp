#include "app/formats/zarr/ome_zarr_metadata.h"

#include "app/formats/arrays/numpy_type.h"
#include "app/formats/common/output_bytes.h"
#include "app/formats/common/units.h"
#include "app/formats/zarr/ome_zarr.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

QJsonObject arrayJson(const ZarrImageLayout& layout, std::size_t level)
{
    const Axes& axes = layout.stack.axes;
    const Shape& plane = layout.levels[level];
    const Shape chunk = layout.chunkOf(level);
    return {{"zarr_format", 2},
            {"shape", QJsonArray{axes.t, layout.channels(), axes.z, plane.height, plane.width}},
            {"chunks", QJsonArray{1, 1, 1, chunk.height, chunk.width}},
            {"dtype", numpyNameOf(chunk.type).c_str()},
            {"compressor", QJsonObject{{"id", "blosc"},
                                       {"cname", layout.compressor()},
                                       {"clevel", 5},
                                       {"shuffle", 1},
                                       {"blocksize", 0}}},
            {"fill_value", 0},
            {"filters", QJsonValue()},
            {"order", "C"},
            {"dimension_separator", "/"}};
}

QJsonArray axesJson(const Calibration& voxel)
{
    const auto axis = [](const char* name, const char* type, const std::string& unit) {
        QJsonObject json{{"name", name}, {"type", type}};
        if (!unit.empty())
            json["unit"] = unit.c_str();
        return json;
    };
    const auto inSpace = [&](const char* name, double side) {
        return axis(name, "space", side > 0 ? speltOut(voxel.unit) : "");
    };
    return {axis("t", "time", voxel.seconds > 0 ? "second" : ""), axis("c", "channel", ""),
            inSpace("z", voxel.z), inSpace("y", voxel.y), inSpace("x", voxel.x)};
}

// A translation is that of a voxel's centre, so it moves as voxels grow.
QJsonObject datasetJson(const StackInfo& stack, std::size_t level)
{
    const auto orOne = [](double side) { return side > 0 ? side : 1; };
    const Calibration& voxel = stack.calibration;
    const Affine::Vector& origin = stack.metadata.origin;
    const double factor = std::exp2(level);
    const double x = orOne(voxel.x);
    const double y = orOne(voxel.y);
    const QJsonArray scale{orOne(voxel.seconds), 1, orOne(voxel.z), y * factor, x * factor};
    const std::vector<double>& times = stack.metadata.times;
    const QJsonArray shift{voxel.seconds > 0 && !times.empty() ? times[0] : 0, 0,
                           voxel.z > 0 ? origin[2] : 0, origin[1] + y * (factor - 1) / 2,
                           origin[0] + x * (factor - 1) / 2};
    return {{"path", QString::number(level)},
            {"coordinateTransformations",
             QJsonArray{QJsonObject{{"type", "scale"}, {"scale", scale}},
                        QJsonObject{{"type", "translation"}, {"translation", shift}}}}};
}

// The format wants a colour and a window for every channel.
QJsonArray omeroChannels(const ZarrImageLayout& layout, const ChannelRanges& ranges)
{
    constexpr std::array<std::uint32_t, 3> primaries{0xFF0000, 0x00FF00, 0x0000FF};
    const StackInfo& stack = layout.stack;
    const int samples = stack.shape.samples;
    QJsonArray channels;
    for (int i = 0; i < layout.channels(); ++i) {
        const int sample = i % samples;
        const std::string name = stack.metadata.channel(i / samples).name;
        const std::uint32_t colour = samples >= 3 && sample < 3
                                         ? primaries[sample]
                                         : stack.metadata.colourOf(i / samples, stack.axes.c);
        const auto [low, high] = ranges[i].low <= ranges[i].high ? ranges[i] : Range<double>{0, 1};
        QJsonObject json{
            {"active", true},
            {"color", colourText(colour).substr(1).c_str()},
            {"inverted", stack.showsInverted},
            {"window", QJsonObject{{"min", low}, {"max", high}, {"start", low}, {"end", high}}}};
        if (!name.empty())
            json["label"] = name.c_str();
        channels.append(json);
    }
    return channels;
}

} // namespace

void writeOmeZarrMetadata(const ZarrImageLayout& layout, const ChannelRanges& ranges,
                          const ChunkWriter::Put& put)
{
    const auto putJson = [&](const std::string& name, const QJsonObject& json) {
        put(name, bytesOf(QJsonDocument(json).toJson().toStdString()));
    };
    const StackInfo& stack = layout.stack;
    QJsonArray datasets;
    for (std::size_t level = 0; level < layout.levels.size(); ++level) {
        putJson(fmt::format("{}/.zarray", level), arrayJson(layout, level));
        datasets.append(datasetJson(stack, level));
    }
    OutputRecord record = stack.record.value_or(OutputRecord());
    record.samples = stack.shape.samples;
    const QJsonObject multiscale{{"version", "0.4"},
                                 {"axes", axesJson(stack.calibration)},
                                 {"datasets", datasets},
                                 {"type", layout.areLevelsGiven ? "gaussian"
                                          : stack.noData        ? "nearest"
                                                                : "mean"}};
    putJson(
        ".zattrs",
        {{"multiscales", QJsonArray{multiscale}},
         {"omero", QJsonObject{{"version", "0.4"}, {"channels", omeroChannels(layout, ranges)}}},
         {zarrRecordKey, QJsonDocument::fromJson(recordText(record).c_str()).object()}});
    putJson(".zgroup", {{"zarr_format", 2}});
}

} // namespace slicewise
