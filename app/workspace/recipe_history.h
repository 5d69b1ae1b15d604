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
        const bool continues = m_place > 0 && secondsSince(m_pushedAt) < 0.8
                               && differOnlyInOneNumber(m_recipes[m_place - 1], current(), recipe);
        m_recipes.resize(continues ? m_place : ++m_place);
        m_recipes.push_back(recipe);
        m_pushedAt = Clock::now();
        return true;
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

    static bool differOnlyInOneNumber(const Recipe& first, const Recipe& second,
                                      const Recipe& third)
    {
        const auto agreeBut = [&](auto field) {
            const auto with = [&](Recipe recipe) {
                recipe.*field = third.*field;
                return recipe;
            };
            return with(first) == third && with(second) == third;
        };
        return agreeBut(&Recipe::threshold) || agreeBut(&Recipe::smooth)
               || (agreeBut(&Recipe::stencil) && first.stencil && third.stencil)
               || (agreeBut(&Recipe::resize) && first.resize.index() == third.resize.index());
    }

    std::vector<Recipe> m_recipes;
    int m_place = 0;
    Clock::time_point m_pushedAt;
};

} // namespace slicewise
