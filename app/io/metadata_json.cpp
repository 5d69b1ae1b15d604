#include "app/io/metadata_json.h"

#include <cmath>

namespace slicewise {

QJsonArray channelsJson(const Metadata& metadata, int count)
{
    const auto textOrNull = [](const std::string& text) {
        return text.empty() ? QJsonValue() : QString::fromStdString(text);
    };
    QJsonArray json;
    for (int i = 0; i < count; ++i) {
        const auto [name, colour] = metadata.channel(i);
        json.append(QJsonObject{{"name", textOrNull(name)},
                                {"colour", textOrNull(colour ? colourText(*colour) : "")}});
    }
    return json;
}

QJsonValue affineJson(const std::optional<Affine>& affine)
{
    if (!affine)
        return {};
    const auto& [x, y, z] = affine->sides;
    QJsonArray rows;
    for (int i = 0; i < 3; ++i)
        rows.append(QJsonArray{x[i], y[i], z[i], affine->origin[i]});
    rows.append(QJsonArray{0, 0, 0, 1});
    return rows;
}

QJsonArray numbersJson(std::span<const double> numbers)
{
    QJsonArray json;
    std::ranges::copy(numbers, std::back_inserter(json));
    return json;
}

QJsonObject metadataJson(const Metadata& metadata)
{
    QJsonObject json;
    if (!metadata.channels.empty())
        json["channels"] = channelsJson(metadata, static_cast<int>(metadata.channels.size()));
    if (metadata.affine) {
        json["affine"] = affineJson(metadata.affine);
        json["space"] = metadata.space;
    }
    if (metadata.origin != Affine::Vector())
        json["origin"] = numbersJson(metadata.origin);
    if (!metadata.times.empty())
        json["times"] = numbersJson(metadata.times);
    return json;
}

Metadata metadataFrom(const QJsonValue& json)
{
    Metadata metadata{.channels = channelsFrom(json["channels"]),
                      .space = json["space"].toInt(1),
                      .times = numbersFrom(json["times"])};
    Affine affine;
    for (int i = 0; i < 3; ++i) {
        metadata.origin[i] = json["origin"][i].toDouble();
        for (int axis = 0; axis < 3; ++axis)
            affine.sides[axis][i] = json["affine"][i][axis].toDouble();
        affine.origin[i] = json["affine"][i][3].toDouble();
    }
    if (affine.isSound())
        metadata.affine = affine;
    return metadata;
}

std::vector<Channel> channelsFrom(const QJsonValue& json)
{
    std::vector<Channel> channels;
    for (const QJsonValue channel : json.toArray()) {
        channels.push_back({channel["name"].toString().toStdString(),
                            parseColour(channel["colour"].toString().toStdString())});
    }
    return channels;
}

std::vector<double> numbersFrom(const QJsonValue& json)
{
    std::vector<double> numbers;
    for (const QJsonValue number : json.toArray())
        numbers.push_back(number.toDouble(NAN));
    return numbers;
}

} // namespace slicewise
