#pragma once

// Random stacks and recipes for property tests.

#include "gpu/expression/parser.h"
#include "gpu/recipe/flags.h"
#include "tests/support/stacks.h"
#include "tests/support/stencil_cases.h"

#include <rapidcheck.h>

#include <QTest>

namespace slicewise::test {

inline int between(int low, int high)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <class T>
T oneOf(std::initializer_list<T> values)
{
    return values.begin()[between(0, static_cast<int>(values.size()) - 1)];
}

template <class Value, std::size_t Count>
Value anyOf(const Names<Value, Count>& names)
{
    return names.entries[between(0, Count - 1)].value;
}

// Mostly small, and sometimes wide or tall enough to span several of any kernel's tiles.
inline int anySide()
{
    return between(1, oneOf({4, 20, 70, 70, 300}));
}

struct Case {
    Shape shape{anySide(), anySide(), oneOf({1, 1, 1, 1, 2, 3, 4}), anyOf(pixelTypeNames)};
    Stack stack = noise(shape, oneOf({1, 2, 3, 9}), between(0, 1 << 20));
    Recipe recipe;

    Case()
    {
        if (!isInteger(shape.type) && between(0, 2) == 2) {
            for (const double odd : {NAN, INFINITY, -INFINITY, -0.0F}) {
                Image& image = stack[between(0, static_cast<int>(stack.size()) - 1)];
                image.values[between(0, static_cast<int>(image.values.size()) - 1)] = odd;
            }
        }
        recipe.gray = between(0, 3) == 3;
        chooseResize();
        chooseEdges();
        chooseFilters();
        recipe.reduce = oneOf({Reduction::None, Reduction::Sum, anyOf(reductionNames)});
        if (const int choice = between(0, 5); choice == 5)
            recipe.convert = InputType();
        else if (choice == 4)
            recipe.convert = anyOf(pixelTypeNames);
        RC_LOG() << stack.size() << " of " << describe(shape) << ": " << optionText(recipe) << "\n";
    }

private:
    void chooseResize()
    {
        if (const int choice = between(0, 4); choice == 1)
            recipe.resize = Scale{oneOf({2.0, 0.5, 1.0, 3.0, 1.0 / 3, 1.1, 0.1})};
        else if (choice == 2)
            recipe.resize = Scale{between(20, 2500) / 1000.0};
        else if (choice > 2)
            recipe.resize = Size{oneOf({anySide(), anySide(), shape.width}), anySide()};
        recipe.method = oneOf({Method::Bicubic, anyOf(methodNames), anyOf(methodNames)});
        recipe.antialias = between(0, 3) < 3;
    }

    // Few kinds of stencil, since a GPU compiles each for every type and border.
    void chooseFilters()
    {
        if (between(0, 4) == 4)
            recipe.smooth = between(1, oneOf({20, 200})) / 10.0;
        if (between(0, 9) == 9 && recipe.border != Border::Valid)
            recipe.stencil =
                parseStencil(stencilCases[oneOf({0, 5})].text, {{"S", oneOf({1, -3})}});
    }

    void chooseEdges()
    {
        const Shape resized = plan(recipe, shape).output;
        recipe.edges = oneOf({EdgeMode::Magnitude, anyOf(edgeModeNames), anyOf(edgeModeNames)});
        recipe.border = anyOf(borderNames);
        if (recipe.border == Border::Valid && std::min(resized.width, resized.height) < 3)
            recipe.border = Border::Replicate;
        if (between(0, 2) > 0)
            recipe.threshold = largestFinite(stack[0]) * between(0, 200) / 100;
    }
};

// The seed is fixed, so a failure repeats. Set RC_PARAMS to try others.
template <class Property>
bool holds(Property property)
{
    if (qEnvironmentVariableIsEmpty("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=1000 noshrink=1");
    return rc::check(property);
}

} // namespace slicewise::test
