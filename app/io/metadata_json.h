#pragma once

#include "app/io/metadata.h"

#include <QJsonArray>
#include <QJsonObject>

#include <span>

namespace slicewise {

// An entry for each of so many channels, with null for what is not stated.
QJsonArray channelsJson(const Metadata& metadata, int count);
// Four rows of four, or null.
QJsonValue affineJson(const std::optional<Affine>& affine);
QJsonArray numbersJson(std::span<const double> numbers);

// It has only the keys that say something.
QJsonObject metadataJson(const Metadata& metadata);
Metadata metadataFrom(const QJsonValue& json);

std::vector<Channel> channelsFrom(const QJsonValue& json);
// NaN stands for whatever is no number.
std::vector<double> numbersFrom(const QJsonValue& json);

} // namespace slicewise
