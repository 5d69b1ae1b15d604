#pragma once

#include <any>
#include <utility>
#include <vector>

namespace slicewise {

// The views' shares of a workspace. Each view has a type of its own, which nobody else need know.
class ViewParts {
public:
    template <class Part>
    void add(Part part)
    {
        m_parts.emplace_back(std::move(part));
    }

    // Null if there is no part of that type.
    template <class Part>
    const Part* find() const
    {
        for (const std::any& part : m_parts) {
            if (const auto* found = std::any_cast<Part>(&part))
                return found;
        }
        return nullptr;
    }

    template <class Part>
    Part* find()
    {
        return const_cast<Part*>(std::as_const(*this).find<Part>());
    }

private:
    std::vector<std::any> m_parts;
};

} // namespace slicewise
