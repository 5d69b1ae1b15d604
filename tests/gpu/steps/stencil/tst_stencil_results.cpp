#include "gpu/expression/parser.h"
#include "gpu/recipe/flags.h"
#include "tests/gpu/backends/accuracy.h"
#include "tests/support/environment.h"
#include "tests/support/stencil_cases.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/core/number_text.h"
#include "gpu/cuda/compiler.h"
#endif

using namespace slicewise;
using namespace slicewise::test;

class TestStencilResults : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void knownResults_data()
    {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* options, const char* input, const char* expected) {
            QTest::newRow(options) << input << expected;
        };
        row("--stencil '-2^2 + 2^3^2 + 2^-1'", "0", "60.5");
        row("--stencil '8/4/2 - 1 - 1 + --3*-2'", "0", "-7");
        row("--stencil '1 + 1 == 2 < 2'", "0", "1");
        row("--stencil '1 - (2 - I(0,0)) / (4 / 2)'", "4", "2");
        row("--stencil 'I(0,0)^3'", "-2 0.5", "-8 0.125");
        row("--stencil 'max(I(0,0), 1) + min(2, I(0,0))'", "nan 5", "3 7");
        row("--stencil '(I(0,0) ~= I(0,0)) + 2*(I(0,0) >= 0)'", "nan 5", "1 2");
        row("--stencil 'log(I(0,0))'", "0 -1 1 inf nan", "-inf nan 0 inf nan");
        row("--stencil 'exp(I(0,0))'", "-inf -1000 0 1000 nan", "0 0 1 inf nan");
        row("--stencil 'I(0,2)'", "1 2 3", "3 3 3");
        row("--stencil 'I(0,2)' --border mirror", "1 2 3", "3 3 2");
        row("--stencil 'I(0,-1000)' --border mirror", "1 2 3", "3 3 2");
        row("--stencil 'I(0,2)' --border zero", "1 2 3", "3 0 0");
        row("--stencil 'I(-1,1)' --border valid", "1 2 3; 4 5 6", "2 3");
        row("--stencil '(I(X,Y)/S + I(X-S,Y-S))/2' --param S=2 --border valid",
            "1 2 3; 4 5 6; 7 8 9", "2.75");
        row("--stencil '10*row + col + slice'", "0 0 0; 0 0 0", "0 1 2; 10 11 12");
        row("--stencil '10*row + col + 0*I(-1,-1)' --border valid", "0 0 0; 0 0 0", "11 12");
        row("--stencil 'row' --param row=7", "0; 0", "7; 7");
        row("--stencil 'round(I(0,0))'", "-2.5 -0.4 0.49999999999999994 2.5", "-3 0 0 3");
        row("--stencil 'floor(I(0,0)) + 10*ceil(I(0,0))'", "-1.5 2 2.5", "-12 22 32");
        row("--stencil 'sign(I(0,0))'", "-3 0 inf nan", "-1 0 1 nan");
        row("--stencil 'mod(I(0,0), 3)'", "-4 5.5 6 inf", "2 2.5 0 nan");
        row("--stencil 'mod(5, I(0,0))'", "-3 0 inf", "-1 5 5");
        row("--stencil 'mod(0.3, I(0,0))'", "0.1", "0");
        row("--stencil 'hypot(3e200, I(0,0)) / 1e200'", "4e200", "5");
        row("--stencil 'atan2(I(0,0), -1) / pi'", "1 -1 0", "0.75 -0.75 1");
        row("--stencil 'sin(I(0,0)*pi) + 2*cos(I(0,0)*pi) + tan(pi/4)'", "0 0.5 1 inf",
            "3 2 -1 nan");
        row("--stencil 'cos(I(0,0))'", "1e6", "0.9367521275331447");
        row("--stencil 'I(0,0) > 1 & I(0,0) < 3 | I(0,0) == 5'", "1 2 3 5", "0 1 0 1");
        row("--stencil '(1 | 0 & 0) + 2*(~I(0,0) + 1) - ~-1'", "0 7", "5 3");
        row("--reduce mean --pyramid 1", "1 2", "1 2");
    }

    void arraysAndTheSliceAreTheSameUnderEveryStrategy()
    {
        for (const int samples : {1, 3}) {
            const Stack planes = noise({72, 9, samples, PixelType::UInt8}, 7, 1);
            const Stack weights = noise({72, 9, 1, PixelType::Int16}, 1, 2);
            const Stack masks = noise({72, 9, samples, PixelType::Int8}, 7, 3);
            Stack expected = planes;
            for (int z = 0; z < 7; ++z) {
                expected[z].type = "float32";
                for (int i = 0; i < std::ssize(planes[z].values); ++i) {
                    const int x = i / samples % 72;
                    const int y = i / samples / 72;
                    expected[z].values[i] =
                        planes[z].values[i] * (x < 71 ? weights[0].at(x + 1, y) : 0)
                        + (y > 0 ? masks[z].at(x, y - 1, i % samples) : 0) + z + x;
                }
            }
            const Recipe recipe =
                recipeOf("stencil('I(0,0)*W(0,1) + M(-1,0) + slice + col', zero)");
            VERIFY_NO(differenceUnderAnyStrategy(
                *m_device, withArray(withArray(recipe, "W", weights), "M", masks), planes,
                expected));
        }
    }

    void adjustingAnOffsetCompilesNothingAndKeepsTheTotal()
    {
        Recipe recipe = recipeOf("stencil('I(0,S)*k', S=0, k=1) | reduce(sum)");
        const HostStack plane = hostStackOf({parseImage("1 2 4")});
        Pipeline pipeline(*m_device, recipe, {});
        Collector collector;
        pipeline.push(plane.batch(), collector);
#ifdef SLICEWISE_HAS_CUDA
        const long compilations = cuda::compilationCount();
#endif
        recipe.steps[0].setParameter("S", 1);
        pipeline.adjustRecipe(recipe);
        const ParameterValues tenfold{{"k", 10}};
        pipeline.push(Slices(plane.batch()).with({.parameters = &tenfold}), collector);
        pipeline.finish(collector);
        VERIFY_NO(bitDifference(collector.results, {parseImage("21 42 44")}));
#ifdef SLICEWISE_HAS_CUDA
        QCOMPARE(cuda::compilationCount(), compilations);
#endif
    }

    void anArrayDoesNotDecideTheResultsType()
    {
        const Recipe recipe =
            withArray(recipeOf("reduce(max) | stencil('I(0,0) + W(0,0) + slice')"), "W",
                      {parseImage("0.5 1")});
        VERIFY_NO(differenceUnderAnyStrategy(
            *m_device, recipe, {parseImage("1 4", "uint8"), parseImage("2 3", "uint8")},
            {parseImage("2.5 5", "float32")}));
    }

    void float32SinesAreWithinTheirBound()
    {
        const Image plane = noise({999, 1, 1, PixelType::Int16}, 1, 1)[0];
        Image expected(999, 1, 1, "float32");
        std::ranges::transform(plane.values, expected.values.begin(), [](double value) {
            return std::sin(value / 16) + std::cos(value / 64);
        });
        VERIFY_NO(differenceBeyond(
            1e-6, run(*m_device, "--stencil 'sin(I(0,0)/16) + cos(I(0,0)/64)'", {plane})[0],
            expected));
    }

    void knownResults()
    {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        const Stack result =
            run(*m_device, QTest::currentDataTag(), {parseImage(input.toStdString())});
        const Image wanted = parseImage(expected.toStdString());
        VERIFY_NO(differenceBeyond(1e-14, result.at(0), wanted));
        for (std::size_t i = 0; i < wanted.values.size(); ++i)
            QVERIFY(!std::isinf(wanted.values[i]) || wanted.values[i] == result[0].values[i]);
    }

    void doublingIsExactAsTheSizeChanges()
    {
        Pipeline pipeline(*m_device, parseRecipe("--stencil 2*I(0,0) --type same"),
                          strategyNamed("preallocated"));
        for (const int side : {5, 10}) {
            Image image = ramp(side, side, "int32");
            image.values[1] = 1'073'741'823;
            image.values[2] = -16'777'217;
            Collector result;
            pipeline.push(hostStackOf({image}).batch(), result);
            for (double& value : image.values)
                value *= 2;
            VERIFY_NO(bitDifference(result.results, {image}));
        }
    }

    // Widths on and off the packs of four, and planes smaller than the offsets.
    void everyFormulaMatchesAtEveryBorder()
    {
        std::size_t turn = 0;
        for (const StencilCase& formula : stencilCases) {
            for (const auto& border : borderNames.entries) {
                const PixelType type = pixelTypeNames.entries[(turn + turn / 8) % 8].value;
                const int samples = ++turn % 7 == 0 ? 3 : 1;
                for (const auto& [width, height] : {std::pair(300, 70), {131, 61}, {2, 3}}) {
                    if (border.value == Border::Valid && width < 100)
                        continue;
                    const double parameter = width == 300 ? 2 : -5;
                    const Recipe step = stencilRecipe(
                        parseStencil(formula.text, {{"S", parameter}, {"A", parameter}}),
                        border.value);
                    const Stack stack = noise({width, height, samples, type}, 2, turn);
                    const Stack result = run(*m_device, step, stack, "fastest");
                    const std::string problem =
                        inaccuracyOf(step, stack, result)
                        + bitDifference(run(*m_device, step, stack, "per-iteration+rows=packed"),
                                        result);
                    QVERIFY2(problem.empty(),
                             (optionText(step) + " on " + stack[0].type + ": " + problem).c_str());
                }
            }
        }
    }

    void smoothingIsImgaussfilt()
    {
        // exp(-2) and 1 are the taps of sigma 0.5, and the border repeats.
        const double side = std::exp(-2) / (1 + 2 * std::exp(-2));
        Image expected = parseImage("0 0 0 0");
        expected.values = {1 - side, side, 0, 0};
        VERIFY_NO(differenceBeyond(
            1e-15, run(*m_device, "--smooth 0.5", {parseImage("1 0 0 0")})[0], expected));
        for (const double sigma : {1e-300, 2.0, 33.3, 250.0}) {
            for (const PixelType type :
                 {PixelType::UInt16, PixelType::Float32, PixelType::Float64}) {
                const Stack stack =
                    noise({1100, 37, type == PixelType::UInt16 ? 2 : 1, type}, 1, 1);
                const Recipe step = recipeOf("smooth(" + exactText(sigma) + ")");
                VERIFY_NO(inaccuracyOf(step, stack, run(*m_device, step, stack)));
            }
        }
    }

    void moreRowsAndPlanesThanAGridHolds()
    {
        for (const auto& [height, planes] : {std::pair(1'100'000, 1), {1, 70'000}}) {
            const Stack stack = noise({1, height, 1, PixelType::Float32}, planes, 1);
            for (const Recipe& step :
                 {recipeOf("smooth(0.5)"), stencilRecipe(parseStencil(stencilCases[0].text))})
                VERIFY_NO(inaccuracyOf(step, stack, run(*m_device, step, stack, "fastest")));
        }
    }

    void movingAParameterCompilesNothing()
    {
#ifdef SLICEWISE_HAS_CUDA
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("Only CUDA compiles.");
        qputenv("SLICEWISE_KERNEL_CACHE", ""); // An earlier run may have left the kernel there.
        const auto device = openDevice(Backend::Cuda).device;
        const long before = cuda::compilationCount();
        for (int value = 1; value < 9; ++value)
            run(*device, "--border valid --stencil 7*S*I(S,-S) --param S=" + std::to_string(value),
                {ramp(9 + value, 20)});
        QCOMPARE(cuda::compilationCount(), before + 1);
#endif
    }
};

QTEST_GUILESS_MAIN(TestStencilResults)
#include "tst_stencil_results.moc"
