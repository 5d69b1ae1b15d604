#pragma once

#include "gpu/core/words.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace slicewise {

// The words that stand for an enumeration's values in options, files and menus.
template <class Value, std::size_t Count>
struct Names {
    struct Entry {
        Value value;
        std::string_view name;
        std::array<std::string_view, 2> synonyms = {}; // They are understood, and never written.
    };
    std::array<Entry, Count> entries;

    std::string nameOf(Value value) const
    {
        for (const Entry& entry : entries) {
            if (entry.value == value)
                return std::string(entry.name);
        }
        return {};
    }

    // Letter case does not matter.
    std::optional<Value> find(std::string_view typed) const
    {
        for (const Entry& entry : entries) {
            if (isWord(typed, entry.name))
                return entry.value;
            for (const std::string_view synonym : entry.synonyms) {
                if (!synonym.empty() && isWord(typed, synonym))
                    return entry.value;
            }
        }
        return std::nullopt;
    }

    std::string joined(std::string_view separator) const
    {
        std::string text;
        for (const Entry& entry : entries)
            text.append(text.empty() ? "" : separator).append(entry.name);
        return text;
    }
};

} // namespace slicewise
