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
        row("--reduce mean --pyramid 1", "1 2", "1 2");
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
        const long before = cuda::compilationCount();
        for (int value = 1; value < 9; ++value)
            run(*m_device,
                "--border valid --stencil 7*S*I(S,-S) --param S=" + std::to_string(value),
                {ramp(9 + value, 20)});
        QCOMPARE(cuda::compilationCount(), before + 1);
#endif
    }
};

QTEST_GUILESS_MAIN(TestStencilResults)
#include "tst_stencil_results.moc"
