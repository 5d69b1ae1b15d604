#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <utility>

namespace slicewise {

// Values by key, in the order of their last use. The owner decides when there are too many, and
// does any locking. A value stays at its address until it is replaced or taken out.
template <class Key, class Value>
class Lru {
public:
    Lru() = default;
    Lru(const Lru&) = delete; // A copy's index would point into the original.
    Lru& operator=(const Lru&) = delete;

    std::size_t size() const { return m_index.size(); }

    // Asking whether a key is there does not count as a use.
    bool contains(const Key& key) const { return m_index.count(key) > 0; }

    // The key's value, which becomes the freshest, or null.
    Value* find(const Key& key)
    {
        const auto found = m_index.find(key);
        if (found == m_index.end())
            return nullptr;
        m_entries.splice(m_entries.end(), m_entries, found->second);
        return &found->second->second;
    }

    // The value becomes the freshest, and replaces any that the key had.
    Value& put(const Key& key, Value value)
    {
        if (Value* old = find(key))
            return *old = std::move(value);
        Entries added; // Apart from the others until the index has it, which may throw.
        added.emplace_back(key, std::move(value));
        m_index.emplace(key, added.begin());
        m_entries.splice(m_entries.end(), added);
        return m_entries.back().second;
    }

    // Takes out the stalest value whose key mayGo accepts, if there is one.
    template <class Predicate>
    std::optional<Value> takeStalest(Predicate mayGo)
    {
        const auto entry = std::find_if(m_entries.begin(), m_entries.end(),
                                        [&](const auto& each) { return mayGo(each.first); });
        if (entry == m_entries.end())
            return std::nullopt;
        std::optional<Value> value(std::move(entry->second));
        m_index.erase(entry->first);
        m_entries.erase(entry);
        return value;
    }

    std::optional<Value> takeStalest()
    {
        return takeStalest([](const Key&) { return true; });
    }

    // Drops each entry for whose key and value mustGo returns true.
    template <class Predicate>
    void eraseIf(Predicate mustGo)
    {
        m_entries.remove_if([&](const auto& entry) {
            return mustGo(entry.first, entry.second) && m_index.erase(entry.first) > 0;
        });
    }

    // Drops the stalest values until no more than `most` are left.
    void trimTo(std::size_t most)
    {
        while (size() > most)
            takeStalest();
    }

private:
    using Entries = std::list<std::pair<Key, Value>>;

    Entries m_entries; // The stalest first.
    std::map<Key, typename Entries::iterator> m_index;
};

} // namespace slicewise
