// Properties of random lists of steps. The lists are drawn from the steps' descriptions, so a new
// step takes part without a line here.

#include "gpu/lab/loop.h"
#include "gpu/recipe/locality.h"
#include "gpu/recipe/steps_text.h"
#include "tests/gpu/backends/accuracy.h"
#include "tests/gpu/backends/cases.h"
#include "tests/support/choosy_device.h"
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
                            + between(0, std::min(shape.width, shape.height) / 2)
                                  * (argument.bounds.isOdd ? 2 : 1));
    case ArgumentType::Array:
        return argument.name;
    case ArgumentType::Kernel: // It has not been allowed, so it is only ever printed.
        return KernelFile{oneOf({"a.cu", "it's \"a\" \\x41 #|, (b).cu"}), {{"k", -0.5}}};
    case ArgumentType::Size:
        return Size{anySide(), anySide()};
    case ArgumentType::VolumeSize:
        return Size{anySide(), anySide(), between(1, 20)};
    case ArgumentType::Length:
        return oneOf<Value>({0.5, 2.0, between(20, 300) / 100.0, Length{0.7, "µm"}});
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

Stack anyCoordinates(int planes)
{
    Stack stack =
        noise({37, 11, 1, oneOf({PixelType::Float32, PixelType::Float64})}, planes, between(0, 99));
    for (Image& image : stack) {
        for (double& value : image.values)
            value = static_cast<float>(6 + 6 * value);
    }
    return stack;
}

// Steps that do not fit the planes are left out. The planes are slices along Z.
Recipe anyList(const Shape& input, int planes)
{
    constexpr std::size_t mostElements = 200'000;
    Recipe recipe{.planesInFirstFold = planes};
    for (int tries = between(1, 8); tries > 0; --tries) {
        Recipe longer = recipe;
        const Step step = longer.steps.emplace_back(anyStep(plan(recipe, input).output()));
        if (longer.readsAlongZ())
            longer.volumes = {.depth = planes, .voxel = {{500, 700, 1100}, "nm"}};
        for (const std::string& name : step.arrayNames()) {
            if (!longer.arrays.contains(name))
                longer = withArray(longer, name,
                                   anyCoordinates(recipe.reduces() ? 1 : oneOf({1, planes})));
        }
        try {
            const Geometry made = plan(longer, input).geometry;
            if (step.traits().along != Along::T && made.shape.elements() <= mostElements
                && made.shape.elements() * made.axes.z <= 9 * mostElements)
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

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        m_device = generatingSeldom(std::move(m_device));
    }

    void aListGivesTheBitsOfItsStepsOneAtATimeUnderEveryStrategy()
    {
        const std::vector<Strategy> strategies = everyStrategyFor(*m_device);
        QVERIFY(holds([&] {
            const AnyStack input;
            const Recipe recipe = anyList(input.shape, static_cast<int>(input.stack.size()));
            Stack oneAtATime = input.stack;
            const Geometry inVoxels{input.shape, {}, {{{500, 0, 0}, {0, 700, 0}, {0, 0, 1100}}}};
            for (int done = 0; Recipe step : stepsOf(recipe, input.shape)) {
                step.arrays = recipe.arrays;
                if (step.volumes) { // It gets the voxel that the steps before have left.
                    const Geometry before = plan(recipe.upTo(done), inVoxels).geometry;
                    step.volumes->voxel.sides = {before.voxelLength(0), before.voxelLength(1),
                                                 before.voxelLength(2)};
                }
                done +=
                    step.steps[0].kind().name == std::string_view(recipe.steps[done].kind().name);
                oneAtATime = runAsLane(*m_device, step, strategyNamed("preallocated"), oneAtATime);
            }
            const int other = between(0, static_cast<int>(strategies.size()) - 1);
            for (const Strategy& strategy : {strategyNamed("fastest"), strategies[other]}) {
                RC_LOG() << strategy.name << "\n";
                if (!whyDeclined(strategy, recipe).empty())
                    continue;
                RC_ASSERT(
                    bitDifference(runAsLane(*m_device, recipe, strategy, input.stack), oneAtATime)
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
            const double one = runAsLane(*m_device, recipe, {}, {first})[0].at(x, y);
            const double other = runAsLane(*m_device, recipe, {}, {second})[0].at(x, y);
            RC_ASSERT(one == other || (std::isnan(one) && std::isnan(other)));
        }));
    }

    void theResultOfAnExcerptIsThatPartOfTheWholeResult()
    {
        QVERIFY(holds([this] {
            const Shape shape{130, 12, 1, PixelType::Float32};
            Recipe recipe = anyList(shape, 1);
            while (const auto step = localityOf(recipe, shape).wholePlaneStep)
                recipe.steps.resize(*step, recipe.steps[0]);
            const auto [grid, halo, none] = localityOf(recipe, shape);
            const int left = roundUp(between(1, 30), grid);
            RC_PRE(left + halo < shape.width);
            const Image plane = noise(shape, 1, 1)[0];
            Image excerpt(shape.width - left, shape.height, 1, "float32");
            for (int i = 0; i < std::ssize(excerpt.values); ++i)
                excerpt.values[i] = plane.at(left + i % excerpt.width, i / excerpt.width);
            const Image whole = runAsLane(*m_device, recipe, {}, {plane})[0];
            const Image part = runAsLane(*m_device, recipe, {}, {excerpt})[0];
            const int shift = qRound(left / plan(recipe, Geometry{shape}).geometry.voxelLength(0));
            const double largest = largestFinite(whole);
            for (int x = divideUp(halo * shift, left);
                 x < std::min(part.width, whole.width - shift); ++x) {
                const double one = part.at(x, part.height / 2);
                const double other = whole.at(x + shift, part.height / 2);
                RC_ASSERT(one == other || std::abs(one - other) <= 1e-5 * largest
                          || (std::isnan(one) && std::isnan(other)));
            }
        }));
    }
};

QTEST_GUILESS_MAIN(TestStepLists)
#include "tst_step_lists.moc"
