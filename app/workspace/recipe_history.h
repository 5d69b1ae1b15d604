#pragma once

#include "gpu/core/reading.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

class RecipeHistory {
public:
    explicit RecipeHistory(const Recipe& first) : m_recipes{first} { }

    const Recipe& current() const { return m_recipes[m_place]; }

    // Changes of one number or text that follow each other closely, as in a drag, are undone
    // together. Returns false if the recipe is the current one.
    bool push(const Recipe& recipe)
    {
        if (recipe == current())
            return false;
        const auto change = soleChange(current(), recipe);
        const bool continues = m_place > 0 && secondsSince(m_pushedAt) < 0.8 && change
                               && change == soleChange(m_recipes[m_place - 1], current());
        m_recipes.resize(continues ? m_place : ++m_place);
        m_recipes.push_back(recipe);
        m_pushedAt = Clock::now();
        return true;
    }

    int place() const { return m_place; }
    // Drops what could be redone, and starts a new step with the next change.
    void cutHere()
    {
        m_recipes.erase(m_recipes.begin() + m_place + 1, m_recipes.end());
        m_pushedAt = {};
    }

    bool canUndo() const { return m_place > 0; }
    bool canRedo() const { return m_place + 1 < std::ssize(m_recipes); }
    // Each returns false if there is nothing to undo or redo.
    bool undo() { return canUndo() && moveTo(m_place - 1); }
    bool redo() { return canRedo() && moveTo(m_place + 1); }

private:
    bool moveTo(int place)
    {
        m_place = place;
        m_pushedAt = {};
        return true;
    }

    // The step and the argument, if the two differ in nothing but one that is typed or dragged.
    static std::optional<std::pair<std::size_t, const Argument*>> soleChange(const Recipe& before,
                                                                             const Recipe& after)
    {
        if (before.steps.size() != after.steps.size())
            return std::nullopt;
        const std::size_t index =
            std::ranges::mismatch(before.steps, after.steps).in1 - before.steps.begin();
        if (index == before.steps.size()
            || &before.steps[index].kind() != &after.steps[index].kind())
            return std::nullopt;
        for (const Argument& argument : after.steps[index].kind().arguments) {
            const Value& value = after.steps[index].value(argument.name);
            Recipe changed = before;
            changed.steps[index].set(argument.name, value);
            if (changed == after && value.index() != 0
                && !std::holds_alternative<std::string>(value))
                return std::pair(index, &argument);
        }
        return std::nullopt;
    }

    std::vector<Recipe> m_recipes;
    int m_place = 0;
    Clock::time_point m_pushedAt;
};

} // namespace slicewise
