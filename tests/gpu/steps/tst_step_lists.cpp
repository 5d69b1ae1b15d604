// Properties of random lists of steps. The lists are drawn from the steps' descriptions, so a new
// step takes part without a line here.

#include "gpu/lab/loop.h"
#include "gpu/recipe/steps_text.h"
#include "tests/gpu/backends/accuracy.h"
#include "tests/gpu/backends/cases.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

Value anyValue(const Argument& argument, const Shape& shape)
{
    const auto words = static_cast<int>(argument.words.size());
    const bool isOnlyWords =
        argument.type == ArgumentType::Choice || argument.type == ArgumentType::Switch;
    if (isOnlyWords || (words > 0 && between(0, 1) == 0))
        return std::string(argument.words[between(0, words - 1)].name);
    switch (argument.type) {
    case ArgumentType::Number:
        return oneOf({2.0, 0.5, between(20, 300) / 100.0});
    case ArgumentType::Level:
        return oneOf({0.5, 40.0, 1e4});
    case ArgumentType::Whole:
        return std::min(argument.bounds.most,
                        argument.bounds.least
                            + between(0, std::min(shape.width, shape.height) / 2));
    case ArgumentType::Size:
        return Size{anySide(), anySide()};
    case ArgumentType::Range:
        return Interval{oneOf({0.0, -0.7, 300.0}), oneOf({1.0, 255.0, 4e4})};
    default:
        return anyStencil();
    }
}

Step anyStep(const Shape& shape)
{
    const std::span kinds = allStepKinds();
    Step step(*kinds[between(0, static_cast<int>(kinds.size()) - 1)]);
    for (const Argument& argument : step.kind().arguments) {
        const bool isNeeded = !argument.fallback && !argument.isAlternative;
        if (isNeeded || between(0, 2) > 0)
            step.set(argument.name, anyValue(argument, shape));
    }
    step.isOn = between(0, 9) > 0;
    return step;
}

// Steps that do not fit the planes are left out. The planes are slices along Z.
Recipe anyList(const Shape& input, int planes)
{
    constexpr std::size_t mostElements = 200'000;
    Recipe recipe{.planesInFirstFold = planes};
    for (int tries = between(1, 8); tries > 0; --tries) {
        Recipe longer = recipe;
        const Step& step = longer.steps.emplace_back(anyStep(plan(recipe, input).output()));
        try {
            if (step.traits().along != Along::T
                && plan(longer, input).output().elements() <= mostElements)
                recipe = longer;
        } catch (const UnfitStep& unfit) {
            RC_ASSERT(unfit.step == std::ssize(recipe.steps));
        }
    }
    RC_LOG() << planes << " of " << describe(input) << ": " << stepsText(recipe.steps) << "\n";
    return recipe;
}

} // namespace

class TestStepLists : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    // The planes may differ in size.
    Stack runAsLane(const Recipe& recipe, const Strategy& strategy, const Stack& planes,
                    bool areAlike)
    {
        std::vector<HostStack> held;
        std::vector<Batch> runs;
        runs.reserve(planes.size());
        for (std::size_t i = 0; i < (areAlike ? 1 : planes.size()); ++i)
            runs.push_back(
                held.emplace_back(hostStackOf(areAlike ? planes : Stack{planes[i]})).batch());
        const Slices slices(runs);
        const auto loop = makeLoop(*m_device, recipe, strategy, slices);
        Collector collector;
        for (int begin = 0, count = loop->prepare(); begin < slices.count(); begin += count)
            loop->push(begin, std::min(count, slices.count() - begin), collector);
        loop->finish(collector);
        loop->drain();
        return std::move(collector.results);
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aListGivesTheBitsOfItsStepsOneAtATimeUnderEveryStrategy()
    {
        std::vector<Strategy> strategies = strategiesFor(m_device->capabilities());
        for (const Strategy& grids : gridStrategies()) {
            if (whyUnsupported(grids, m_device->capabilities()).empty())
                strategies.push_back(grids);
        }
        QVERIFY(holds([&] {
            const AnyStack input;
            const Recipe recipe = anyList(input.shape, static_cast<int>(input.stack.size()));
            Stack oneAtATime = input.stack;
            for (const Recipe& step : stepsOf(recipe, input.shape))
                oneAtATime = runAsLane(step, strategyNamed("preallocated"), oneAtATime, false);
            const int other = between(0, static_cast<int>(strategies.size()) - 1);
            for (const Strategy& strategy : {strategyNamed("fastest"), strategies[other]}) {
                RC_LOG() << strategy.name << "\n";
                RC_ASSERT(bitDifference(runAsLane(recipe, strategy, input.stack, true), oneAtATime)
                          == "");
            }
        }));
    }

    void aPrintedListParsesAsTheSameList()
    {
        QVERIFY(holds([] {
            Recipe recipe;
            for (int count = between(0, 8); count > 0; --count)
                recipe.steps.push_back(anyStep({90, 90}));
            RC_LOG() << stepsText(recipe.steps);
            RC_ASSERT(parseSteps(stepsText(recipe.steps)) == recipe.steps);
            RC_ASSERT(parseSteps(stepsText(recipe.steps, "\r\n")) == recipe.steps);
            RC_ASSERT(parseRecipe(optionText(recipe)) == recipe);
        }));
    }

    void flagsPrintAsFlags()
    {
        QVERIFY(holds([] {
            const Recipe recipe = Case().recipe;
            RC_ASSERT(!optionText(recipe).starts_with("--steps"));
            RC_ASSERT(parseRecipe(optionText(recipe)) == recipe);
        }));
    }

    void aBoxOfOutputDependsOnlyOnTheInputThatThePlanNames()
    {
        QVERIFY(holds([this] {
            const Shape shape{between(1, 70), between(1, 70), 1, PixelType::Float32};
            const Recipe recipe = anyList(shape, 1);
            RC_PRE(!recipe.needsWholeStack());
            const Plan planned = plan(recipe, shape);
            const int x = between(0, planned.output().width - 1);
            const int y = between(0, planned.output().height - 1);
            const PixelBox needed = planned.inputFor({x, y, 1, 1});
            const Image first = noise(shape, 1, 1)[0];
            Image second = noise(shape, 1, 2)[0];
            for (int row = needed.top; row < needed.top + needed.height; ++row) {
                for (int column = needed.left; column < needed.left + needed.width; ++column)
                    second.at(column, row) = first.at(column, row);
            }
            RC_ASSERT(run(*m_device, recipe, {first})[0].at(x, y)
                      == run(*m_device, recipe, {second})[0].at(x, y));
        }));
    }
};

QTEST_GUILESS_MAIN(TestStepLists)
#include "tst_step_lists.moc"
