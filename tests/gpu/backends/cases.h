#pragma once

// Random stacks and recipes for property tests.

#include "gpu/expression/parser.h"
#include "gpu/recipe/flags.h"
#include "tests/support/stacks.h"
#include "tests/support/stencil_cases.h"

#include <rapidcheck.h>

#include "gpu/recipe/short_form.h"
#include "gpu/steps/edges/edges.h"
#include "gpu/steps/resize/method.h"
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

template <class Enum, std::size_t Count>
Enum anyOf(const Names<Enum, Count>& names)
{
    return names.entries[between(0, Count - 1)].value;
}

template <class Enum, std::size_t Count>
std::string anyWord(const Names<Enum, Count>& names)
{
    return names.nameOf(anyOf(names));
}

inline Stencil anyStencil()
{
    return parseStencil(stencilCases[oneOf({0, 5})].text, {{"S", oneOf({1, -3})}});
}

// Mostly small, and sometimes wide or tall enough to span several of any kernel's tiles.
inline int anySide()
{
    return between(1, oneOf({4, 20, 70, 70, 300}));
}

struct AnyStack {
    Shape shape{anySide(), anySide(), oneOf({1, 1, 1, 1, 2, 3, 4}), anyOf(pixelTypeNames)};
    Stack stack = noise(shape, oneOf({1, 2, 3, 9}), between(0, 1 << 20));

    AnyStack()
    {
        if (!isInteger(shape.type) && between(0, 2) == 2) {
            for (const double odd : {NAN, INFINITY, -INFINITY, -0.0F}) {
                Image& image = stack[between(0, static_cast<int>(stack.size()) - 1)];
                image.values[between(0, static_cast<int>(image.values.size()) - 1)] = odd;
            }
        }
    }
};

// A recipe that the flags give. Those are the ones that have fused kernels.
struct Case : AnyStack {
    Recipe recipe;

    Case()
    {
        if (between(0, 3) == 3)
            m_flags["--gray"] = {};
        chooseResize();
        chooseEdges();
        chooseFilters();
        if (const Reduction how = oneOf({Reduction::None, Reduction::Sum, anyOf(reductionNames)});
            how != Reduction::None)
            m_flags["--reduce"] = reductionNames.nameOf(how);
        if (const int choice = between(0, 5); choice >= 4)
            m_flags["--type"] = choice == 5 ? "same" : anyWord(pixelTypeNames);
        recipe.steps = stepsFor(m_flags);
        RC_LOG() << stack.size() << " of " << describe(shape) << ": " << optionText(recipe) << "\n";
    }

private:
    void chooseResize()
    {
        if (const int choice = between(0, 4); choice == 1)
            m_flags["--scale"] = oneOf({2.0, 0.5, 1.0, 3.0, 1.0 / 3, 1.1, 0.1});
        else if (choice == 2)
            m_flags["--scale"] = between(20, 2500) / 1000.0;
        else if (choice > 2)
            m_flags["--size"] = Size{oneOf({anySide(), anySide(), shape.width}), anySide()};
        m_flags["--method"] = between(0, 2) == 0 ? "bicubic" : anyWord(methodNames);
        m_flags["--no-antialias"] = between(0, 3) < 3 ? "yes" : "no";
    }

    // Few kinds of stencil, since a GPU compiles each for every type and border.
    void chooseFilters()
    {
        if (between(0, 4) == 4)
            m_flags["--smooth"] = between(1, oneOf({20, 200})) / 10.0;
        if (between(0, 9) == 9 && m_flags["--border"] != Value("valid"))
            m_flags["--stencil"] = anyStencil();
    }

    void chooseEdges()
    {
        const Shape resized = plan({stepsFor(m_flags)}, shape).output();
        if (const int choice = between(0, 5); choice > 0)
            m_flags["--edges"] = choice < 3 ? "magnitude" : anyWord(edgeModeNames);
        m_flags["--border"] = anyWord(borderNames);
        if (m_flags["--border"] == Value("valid") && std::min(resized.width, resized.height) < 3)
            m_flags["--border"] = "replicate";
        if (between(0, 2) > 0)
            m_flags["--threshold"] = largestFinite(stack[0]) * between(0, 200) / 100;
    }

    ShortForm m_flags;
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
