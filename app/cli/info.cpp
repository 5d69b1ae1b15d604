#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/io/metadata_json.h"
#include "app/report/figures.h"

#include <QJsonArray>
#include <QJsonObject>
#include <fmt/core.h>

namespace slicewise {
namespace {

constexpr int mostChannelsListed = 65536;

QJsonValue text(const std::string& utf8)
{
    return QString::fromStdString(utf8);
}

QJsonValue known(double value)
{
    return value > 0 ? QJsonValue(value) : QJsonValue();
}

QJsonObject infoJson(const StackInfo& info)
{
    const Calibration& voxel = info.calibration;
    QJsonArray warnings;
    for (const std::string& warning : info.warnings)
        warnings.append(text(warning));
    QJsonObject json{
        {"format", text(info.format)},
        {"width", info.shape.width},
        {"height", info.shape.height},
        {"planes", info.planes},
        {"samples", info.shape.samples},
        {"dtype", text(pixelTypeNames.nameOf(info.shape.type))},
        {"axes", QJsonObject{{"c", info.axes.c}, {"z", info.axes.z}, {"t", info.axes.t}}},
        {"ragged", info.isRagged},
        {"warnings", warnings},
        {"complete", info.missing.empty()},
        {"voxel_size", voxel.hasSize() ? QJsonObject{{"x", known(voxel.x)},
                                                     {"y", known(voxel.y)},
                                                     {"z", known(voxel.z)},
                                                     {"unit", text(voxel.unit)}}
                                       : QJsonValue()},
        {"frame_interval_s", known(voxel.seconds)},
        {"channels", channelsJson(info.metadata, std::min(info.axes.c, mostChannelsListed))},
        {"affine", affineJson(info.metadata.affine)},
        {"levels", std::max(1, static_cast<int>(info.levels.size()))},
    };
    if (!info.levels.empty()) {
        QJsonArray sizes;
        for (const auto& [width, height, depth] : info.levels)
            sizes.append(QJsonObject{{"width", width}, {"height", height}, {"z", depth}});
        json["level_sizes"] = sizes;
    }
    if (!info.metadata.times.empty())
        json["frame_times_s"] = numbersJson(info.metadata.times);
    if (info.record && !info.record->version.empty()) {
        json["made_by"] = QJsonObject{{"version", text(info.record->version)},
                                      {"recipe", text(info.record->recipe)}};
    }
    if (info.array) {
        QJsonArray shape;
        for (const std::uint64_t length : info.array->lengths)
            shape.append(static_cast<qint64>(length));
        json["array"] = QJsonObject{{"shape", shape},
                                    {"axes", text(info.array->letters)},
                                    {"guessed", info.array->isGuess}};
    }
    if (!info.choices.empty()) {
        QJsonArray variables;
        for (const Choice& choice : info.choices)
            variables.append(QJsonObject{{"name", text(choice.name)},
                                         {"description", text(choice.description)}});
        json["variable"] = text(info.chosen);
        json["variables"] = variables;
    }
    return json;
}

// A file's own text must not steer the terminal.
std::string printable(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char code) { return code < ' '; }, ' ');
    return text;
}

std::string infoText(const Input& input, const PlaneSource& source)
{
    const StackInfo& info = source.info();
    std::string lines;
    const auto add = [&](const char* label, const std::string& value) {
        if (!value.empty())
            lines += fmt::format("{:<9}{}\n", label, value);
    };
    add("Input", input.name());
    add("Format", info.format);
    for (const Choice& choice : info.choices) {
        const bool isChosen = choice.name == info.chosen;
        add(&choice == info.choices.data() ? "Holds" : "",
            fmt::format("{}  {}{}", printable(choice.name), printable(choice.description),
                        isChosen && info.choices.size() > 1 ? "  (read)" : ""));
    }
    if (info.array)
        add("Array",
            describe(*info.array) + (info.array->isGuess ? ", a guess that --axes overrides" : ""));
    add("Size", fmt::format("{} x {}{}", info.shape.width, info.shape.height,
                            info.isRagged ? " at first; the planes differ" : ""));
    add("Planes",
        fmt::format("{} (c {}, z {}, t {})", info.planes, info.axes.c, info.axes.z, info.axes.t));
    for (int i = 0; const auto& [name, colour] : info.metadata.channels) {
        add(i == 0 ? "Channels" : "",
            fmt::format("{}  {:<7}  {}", i, colour ? colourText(*colour) : "", printable(name)));
        ++i;
    }
    for (int i = 0; const auto& [width, height, depth] : info.levels) {
        add(i == 0 ? "Levels" : "", fmt::format("{}  {} x {} x {}{}", i, width, height, depth,
                                                i == input.options.level ? "  (read)" : ""));
        ++i;
    }
    add("Samples", std::to_string(info.shape.samples));
    add("Type", pixelTypeNames.nameOf(info.shape.type));
    add("Voxel", voxelText(info.calibration));
    add("Interval", info.calibration.seconds > 0 ? durationText(info.calibration.seconds) : "");
    add("Facing", info.metadata.affine ? facingOf(*info.metadata.affine) + ", for x, y and z" : "");
    if (const auto& record = info.record; record && !record->version.empty()) {
        add("Made by", printable(fmt::format("slicewise {}{}{}", record->version,
                                             record->recipe.empty() ? "" : ": ", record->recipe)));
    }
    add("Pixels", bytesText(stackBytes(source)));
    return lines;
}

} // namespace

int runInfo(const Arguments& arguments)
{
    // Asking for CUDA fails in every command where there is none.
    if (arguments.device.backend == Backend::Cuda)
        openDevice(arguments.device);
    const SourcePointer source = openSource(arguments.input);
    printWarnings(source->info());
    if (arguments.json)
        printResult(infoJson(source->info()));
    else
        printResult(infoText(arguments.input, *source));
    return 0;
}

} // namespace slicewise
