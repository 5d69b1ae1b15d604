#include "app/io/output_record.h"

#include "app/io/metadata_json.h"
#include "gpu/core/plane.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <fmt/core.h>

#include <cmath>
#include <filesystem>

namespace slicewise {
namespace {

constexpr const char* recordKey = "slicewise";

QJsonValue indexJson(std::optional<int> index)
{
    return index ? QJsonValue(*index) : QJsonValue();
}

std::optional<int> indexFrom(const QJsonValue& json)
{
    return json.isDouble() ? std::optional(std::max(0, json.toInt())) : std::nullopt;
}

QJsonArray calibrationJson(const Calibration& voxel)
{
    return {voxel.x, voxel.y, voxel.z,
            QByteArray(voxel.unit.c_str()).toPercentEncoding().constData(), voxel.seconds};
}

Calibration calibrationFrom(const QJsonValue& json)
{
    return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble(),
            QByteArray::fromPercentEncoding(json[3].toString().toUtf8()).toStdString(),
            json[4].toDouble()};
}

QJsonObject partJson(const PartRecord& part)
{
    const auto range = [](const IndexRange& ends) {
        return QJsonArray{indexJson(ends.begin), indexJson(ends.end)};
    };
    QJsonObject json{{"job", part.job.c_str()},
                     {"whole", QJsonArray{part.whole.c, part.whole.z, part.whole.t}},
                     {"channel", indexJson(part.cut.channel)},
                     {"frames", range(part.cut.frames)},
                     {"slices", range(part.cut.slices)},
                     {"z", range(part.cut.z)},
                     {"voxel", calibrationJson(part.calibration)},
                     {"levels", part.levels},
                     {"reduce", reductionNames.nameOf(part.reduction).c_str()},
                     {"along", alongNames.nameOf(part.along).c_str()},
                     {"fits_float32", part.fitsFloat32},
                     {"metadata", metadataJson(part.metadata)}};
    if (part.number)
        json["number"] = QJsonArray{part.number->index, part.number->count};
    return json;
}

std::optional<PartRecord> partFrom(const QJsonValue& json)
{
    const auto text = [&](const char* key) { return json[key].toString().toStdString(); };
    const auto range = [&](const char* key) {
        return IndexRange{indexFrom(json[key][0]), indexFrom(json[key][1])};
    };
    const Axes whole{json["whole"][0].toInt(), json["whole"][1].toInt(), json["whole"][2].toInt()};
    if (std::min({whole.c, whole.z, whole.t}) < 1
        || whole.product() > std::numeric_limits<int>::max())
        return std::nullopt;
    const PartNumber number{json["number"][0].toInt(), json["number"][1].toInt()};
    return {{text("job"),
             whole,
             {indexFrom(json["channel"]), range("frames"), range("slices"), range("z")},
             calibrationFrom(json["voxel"]),
             std::max(1, json["levels"].toInt()),
             reductionNames.find(text("reduce")).value_or(Reduction::None),
             alongNames.find(text("along")).value_or(Along::Both),
             json["fits_float32"].toBool(),
             number.count > 0 ? std::optional(number) : std::nullopt,
             metadataFrom(json["metadata"])}};
}

QJsonObject stackJson(const StackRecord& stack)
{
    QJsonObject json = metadataJson(stack.metadata);
    json["size"] = QJsonArray{stack.size[0], stack.size[1], stack.size[2]};
    json["voxel"] = calibrationJson(stack.calibration);
    json["orientation"] = stack.orientation;
    json["inverted"] = stack.showsInverted;
    if (stack.noData && std::isfinite(*stack.noData))
        json["no_data"] = *stack.noData;
    return json;
}

std::optional<StackRecord> stackFrom(const QJsonValue& json)
{
    constexpr int lastOrientation = 8;
    const QJsonValue size = json["size"];
    if (!size.isArray())
        return std::nullopt;
    return {
        {{size[0].toInt(), size[1].toInt(), size[2].toInt()},
         calibrationFrom(json["voxel"]),
         metadataFrom(json),
         std::clamp(json["orientation"].toInt(), 1, lastOrientation),
         json["inverted"].toBool(),
         json["no_data"].isDouble() ? std::optional(json["no_data"].toDouble()) : std::nullopt}};
}

std::string wholeTextOf(const OutputRecord& record)
{
    QJsonObject json{{recordKey, 1},
                     {"source", record.source.c_str()},
                     {"samples", record.samples},
                     {"version", record.version.c_str()},
                     {"recipe", record.recipe.c_str()}};
    if (record.part)
        json["part"] = partJson(*record.part);
    if (record.stack)
        json["stack"] = stackJson(*record.stack);
    if (!record.job.empty())
        json["job"] = record.job.c_str();
    if (record.parts > 0)
        json["parts"] = record.parts;
    // A TIFF's tags and a NumPy header must be ASCII.
    std::string ascii;
    for (const QChar code : QString(QJsonDocument(json).toJson(QJsonDocument::Compact))) {
        ascii += code.unicode() < 0x7F ? std::string(1, code.toLatin1())
                                       : fmt::format("\\u{:04x}", unsigned(code.unicode()));
    }
    return ascii;
}

} // namespace

std::string recordText(OutputRecord record, std::size_t mostBytes)
{
    if (std::string text = wholeTextOf(record); text.size() <= mostBytes)
        return text;
    record.stack.reset();
    record.recipe.clear();
    if (record.part)
        record.part->metadata = {};
    return wholeTextOf(record);
}

std::optional<OutputRecord> parseRecord(std::string_view text)
{
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray(text.data(), std::ssize(text))).object();
    if (!json.contains(recordKey))
        return std::nullopt;
    const auto textAt = [&](const char* key) { return json[key].toString().toStdString(); };
    return {{textAt("source"), std::clamp(json["samples"].toInt(), 1, maxSamples),
             partFrom(json["part"]), textAt("version"), textAt("recipe"), stackFrom(json["stack"]),
             textAt("job"), json["parts"].toInt()}};
}

std::string fingerprintOfFile(const std::string& path)
{
    std::error_code unknown;
    return fingerprintOf(std::filesystem::path(path).filename().string() + "/"
                         + std::to_string(std::filesystem::file_size(path, unknown)));
}

std::string fingerprintOf(const std::string& text)
{
    constexpr int keptBytes = 8;
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256)
        .first(keptBytes)
        .toHex()
        .toStdString();
}

} // namespace slicewise
