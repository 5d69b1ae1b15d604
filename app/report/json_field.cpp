#include "app/report/json_field.h"

#include "gpu/core/error.h"
#include "gpu/core/number_text.h"

#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>
#include <cmath>

namespace slicewise {

JsonField::JsonField(QJsonValue value, std::string place)
    : m_value(std::move(value)), m_place(std::move(place))
{
}

JsonField JsonField::operator[](std::string_view key) const
{
    JsonField member(QJsonValue::Undefined,
                     m_place + (m_place.empty() ? "" : ".") + std::string(key));
    for (const std::string& own : keys()) {
        if (!isWord(own, key))
            continue;
        if (member.isThere())
            member.fail("is there twice");
        member.m_value = m_value[QString::fromStdString(own)];
    }
    return member;
}

std::vector<std::string> JsonField::keys() const
{
    std::vector<std::string> own;
    if (isThere())
        require(QJsonValue::Object, "an object in braces");
    for (const QString& key : m_value.toObject().keys())
        own.push_back(key.toStdString());
    return own;
}

void JsonField::refuseKeysBut(const std::vector<std::string_view>& known) const
{
    for (const std::string& key : keys()) {
        if (std::ranges::none_of(known, [&](std::string_view any) { return isWord(key, any); }))
            (*this)[key].fail("is nothing that this version knows");
    }
}

std::vector<JsonField> JsonField::items() const
{
    require(QJsonValue::Array, "a list");
    std::vector<JsonField> all;
    for (const QJsonValue item : m_value.toArray())
        all.emplace_back(item, m_place + "[" + std::to_string(all.size()) + "]");
    return all;
}

std::vector<JsonField> JsonField::items(std::size_t count) const
{
    std::vector<JsonField> all = items();
    if (all.size() != count)
        fail("must be a list of " + std::to_string(count));
    return all;
}

std::vector<JsonField> JsonField::itemsIfThere() const
{
    return isThere() ? items() : std::vector<JsonField>();
}

std::string JsonField::text() const
{
    require(QJsonValue::String, "text in quotes");
    return m_value.toString().toStdString();
}

bool JsonField::flag() const
{
    require(QJsonValue::Bool, "true or false");
    return m_value.toBool();
}

double JsonField::number(double least, double most) const
{
    require(QJsonValue::Double, "a number");
    const double value = m_value.toDouble();
    if (value < least || value > most)
        fail("is out of range. It must be from " + exactText(least) + " to " + exactText(most));
    return value;
}

int JsonField::whole(int least, int most) const
{
    const double value = number(least, most);
    if (value != std::trunc(value))
        fail("must be a whole number");
    return static_cast<int>(value);
}

void JsonField::fail(const std::string& predicate) const
{
    throw Error("its \"" + m_place + "\" " + predicate);
}

void JsonField::require(QJsonValue::Type type, const char* kind) const
{
    if (m_value.type() != type)
        fail(isThere() ? std::string("must be ") + kind : "is missing");
}

} // namespace slicewise
