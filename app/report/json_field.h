#pragma once

#include "gpu/core/names.h"

#include <QJsonValue>

#include <vector>

namespace slicewise {

// A value in a saved file, which knows its own place there. Letter case does not matter in keys.
// What is missing, of the wrong type or out of range throws an Error that names the place, and
// whose message completes "Could not read X: ".
class JsonField {
public:
    explicit JsonField(QJsonValue value, std::string place = {});

    bool isThere() const { return !m_value.isUndefined(); }
    bool isNull() const { return m_value.isNull(); }

    // What is not there has no members, so a part that may be left out needs no check of its own.
    JsonField operator[](std::string_view key) const;
    std::vector<std::string> keys() const;
    void refuseKeysBut(const std::vector<std::string_view>& known) const;

    std::vector<JsonField> items() const;
    std::vector<JsonField> items(std::size_t count) const; // There must be just so many.
    std::vector<JsonField> itemsIfThere() const;

    std::string text() const;
    bool flag() const;
    double number(double least, double most) const;
    int whole(int least, int most) const;

    template <class Value, std::size_t Count>
    Value choice(const Names<Value, Count>& names) const
    {
        if (const auto value = names.find(text()))
            return *value;
        fail("cannot be \"" + text() + "\". Choose from " + names.joined(", "));
    }

    [[noreturn]] void fail(const std::string& predicate) const;

private:
    void require(QJsonValue::Type type, const char* kind) const;

    QJsonValue m_value;
    std::string m_place;
};

} // namespace slicewise
