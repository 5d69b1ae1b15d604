#include "app/io/output_record.h"

#include "gpu/core/plane.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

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

QJsonObject partJson(const PartRecord& part)
{
    const auto range = [](const IndexRange& ends) {
        return QJsonArray{indexJson(ends.begin), indexJson(ends.end)};
    };
    const Calibration& voxel = part.calibration;
    return {{"job", part.job.c_str()},
            {"whole", QJsonArray{part.whole.c, part.whole.z, part.whole.t}},
            {"channel", indexJson(part.cut.channel)},
            {"frames", range(part.cut.frames)},
            {"slices", range(part.cut.slices)},
            {"z", range(part.cut.z)},
            // The unit is the input's own text, and a NumPy header must be ASCII.
            {"voxel", QJsonArray{voxel.x, voxel.y, voxel.z,
                                 QByteArray(voxel.unit.c_str()).toPercentEncoding().constData(),
                                 voxel.seconds}},
            {"levels", part.levels},
            {"reduce", reductionNames.nameOf(part.reduction).c_str()},
            {"along", alongNames.nameOf(part.along).c_str()},
            {"fits_float32", part.fitsFloat32}};
}

std::optional<PartRecord> partFrom(const QJsonValue& json)
{
    const auto text = [&](const char* key) { return json[key].toString().toStdString(); };
    const auto range = [&](const char* key) {
        return IndexRange{indexFrom(json[key][0]), indexFrom(json[key][1])};
    };
    const QJsonValue voxel = json["voxel"];
    const Axes whole{json["whole"][0].toInt(), json["whole"][1].toInt(), json["whole"][2].toInt()};
    if (std::min({whole.c, whole.z, whole.t}) < 1
        || whole.product() > std::numeric_limits<int>::max())
        return std::nullopt;
    return {{text("job"),
             whole,
             {indexFrom(json["channel"]), range("frames"), range("slices"), range("z")},
             {voxel[0].toDouble(), voxel[1].toDouble(), voxel[2].toDouble(),
              QByteArray::fromPercentEncoding(voxel[3].toString().toUtf8()).toStdString(),
              voxel[4].toDouble()},
             std::max(1, json["levels"].toInt()),
             reductionNames.find(text("reduce")).value_or(Reduction::None),
             alongNames.find(text("along")).value_or(Along::Both),
             json["fits_float32"].toBool()}};
}

} // namespace

std::string recordText(const OutputRecord& record)
{
    QJsonObject json{
        {recordKey, 1}, {"source", record.source.c_str()}, {"samples", record.samples}};
    if (record.part)
        json["part"] = partJson(*record.part);
    return QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString();
}

std::optional<OutputRecord> parseRecord(std::string_view text)
{
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray(text.data(), std::ssize(text))).object();
    if (!json.contains(recordKey))
        return std::nullopt;
    return {{json["source"].toString().toStdString(),
             std::clamp(json["samples"].toInt(), 1, maxSamples), partFrom(json["part"])}};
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
