// Digits that could be lost between steps, or along a stack.

#include "gpu/core/number_text.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestPrecision : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    // The result that every strategy gives, or nothing if two differ.
    Stack underEveryStrategy(const std::string& options, const Stack& stack)
    {
        Stack first = run(*m_device, options, stack);
        for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
            if (!bitDifference(run(*m_device, options, stack, strategy.name.c_str()), first)
                     .empty())
                return {};
        }
        return first;
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aMeanOfAMillionPlanesIsThePlanesOwnValue_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("steps");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("float32") << "float32"
                                 << "" << 2e-7;
        QTest::newRow("float32, fused") << "float32"
                                        << "--scale 2 --edges magnitude" << 2e-7;
        QTest::newRow("uint16, fused") << "uint16"
                                       << "--scale 2 --edges magnitude" << 2e-7;
        QTest::newRow("float64") << "float64"
                                 << "" << 4e-16;
        QTest::newRow("float64, fused") << "float64"
                                        << "--scale 2 --edges magnitude" << 4e-16;
    }

    void aMeanOfAMillionPlanesIsThePlanesOwnValue()
    {
        QFETCH(QString, type);
        QFETCH(QString, steps);
        QFETCH(double, tolerance);
        const Image plane = parseImage("1000.1 3 777.7; 0.3 1234.5 99", type.toStdString());
        const Image expected = run(*m_device, steps.toStdString(), {plane})[0];
        const HostStack thousand = hostStackOf(Stack(1000, plane));
        Pipeline pipeline(*m_device, parseRecipe(steps.toStdString() + " --reduce mean"),
                          strategyNamed("fastest"));
        Collector mean;
        for (int i = 0; i < 1000; ++i)
            pipeline.push(thousand.batch(), mean);
        pipeline.finish(mean);
        for (std::size_t i = 0; i < expected.values.size(); ++i)
            QVERIFY(std::abs(mean.results.at(0).values[i] - expected.values[i])
                    <= tolerance * expected.values[i]);
    }

    void smallValuesStillCountAfterALargeOne()
    {
        Stack stack(601, parseImage("1", "float32"));
        stack[0].values[0] = 1 << 25;
        QCOMPARE(underEveryStrategy("--reduce sum", stack).at(0).values[0], (1 << 25) + 600.0);
    }

    void aLongFusedSumHasTheBitsOfTheSeparateSteps()
    {
        const Stack stack = noise({37, 21, 1, PixelType::Float32}, 600, 1);
        QCOMPARE(underEveryStrategy("--scale 2 --edges magnitude --reduce sum", stack).size(), 1U);
    }

    // The fused sum takes a second, careful pass over just the tiles that hold such a value.
    void oneOddPixelLeavesAFusedSumTheBitsOfTheSeparateSteps()
    {
        for (const PixelType type : {PixelType::Float32, PixelType::Float64}) {
            for (const double odd : {double(INFINITY), double(NAN), 1e30, 1e-30}) {
                Stack stack = noise({150, 21, 1, type}, 9, 1);
                for (Image& plane : stack)
                    std::fill_n(plane.values.begin(), 150 * 9, 0.0);
                stack[3].values[150 * 2 + 140] = static_cast<float>(odd);
                const Stack sum = underEveryStrategy(
                    "--scale 2 --method nearest --edges magnitude --reduce sum", stack);
                QCOMPARE(sum.size(), 1U);
                const double beside = sum[0].values[300 * 4 + 279];
                QVERIFY(std::isfinite(odd) ? std::abs(beside / odd - std::sqrt(10)) < 1e-5
                                           : !std::isfinite(beside));
            }
        }
    }

    void aNewSumInheritsNoCarry()
    {
        Pipeline pipeline(*m_device, parseRecipe("--reduce sum"), strategyNamed("fastest"));
        Collector sums;
        for (const char* first : {"1e9", "0"}) {
            const HostStack planes =
                hostStackOf({parseImage(first, "float32"), parseImage("1", "float32")});
            pipeline.restart();
            pipeline.push(planes.batch(), sums);
            pipeline.finish(sums);
        }
        QCOMPARE(sums.results.at(1).values[0], 1.0);
    }

    void infinitiesAndNansAddAsTheyAlwaysDo()
    {
        for (const char* type : {"float32", "float64"}) {
            const double large = type == std::string("float32") ? 0x1.8p127 : 0x1.8p1023;
            Stack stack(4, parseImage("0.1 0.1 0.1 0.1 0.1 0.1", type));
            stack[0].values = {0.1, 0.1, INFINITY, 0.1, large, -large};
            stack[1].values = {INFINITY, -INFINITY, -INFINITY, NAN, large, -large};
            Image expected = stack[0];
            expected.values = {INFINITY, -INFINITY, NAN, NAN, INFINITY, -INFINITY};
            VERIFY_NO(bitDifference(underEveryStrategy("--reduce sum", stack), {expected}));
            VERIFY_NO(bitDifference(underEveryStrategy("--reduce mean", stack), {expected}));
        }
    }

    void smoothingDoesNotRoundBeforeAStencilOrEdges_data()
    {
        QTest::addColumn<QString>("step");
        for (const char* step : {"--edges magnitude", "--edges threshold --threshold 0.3",
                                 "--edges thin", "--stencil I(0,1)-I(0,0)"})
            QTest::newRow(step) << step;
    }

    void smoothingDoesNotRoundBeforeAStencilOrEdges()
    {
        QFETCH(QString, step);
        const std::string options = "--smooth 4 " + step.toStdString();
        Stack dim = noise({70, 40, 1, PixelType::UInt8}, 2, 1);
        const auto as = [&dim](const char* type) {
            for (Image& plane : dim) {
                plane.type = type;
                for (double& value : plane.values)
                    value = std::fmod(value, 6);
            }
            return dim;
        };
        for (const auto& [integer, real] :
             {std::pair("uint8", "float32"), {"int16", "float32"}, {"uint32", "float64"}}) {
            const Stack expected = run(*m_device, options, as(real));
            QVERIFY(sumOf(expected) != 0);
            VERIFY_NO(bitDifference(underEveryStrategy(options, as(integer)), expected));
        }
    }

    void edgesHoldWhereSquaresLeaveFloat32_data()
    {
        QTest::addColumn<int>("exponent");
        for (const int exponent : {-100, -66, 62, 120})
            QTest::addRow("2^%d", exponent) << exponent;
    }

    // A power of two changes no digit, so the result is that of the plain planes.
    void edgesHoldWhereSquaresLeaveFloat32()
    {
        QFETCH(int, exponent);
        const auto scaled = [exponent](Stack stack) {
            for (Image& plane : stack) {
                for (double& value : plane.values)
                    value = std::ldexp(value, exponent);
            }
            return stack;
        };
        Stack plain = noise({132, 23, 1, PixelType::Float32}, 2, 1);
        for (Image& plane : plain) { // Few digits keep every comparison exact.
            for (double& value : plane.values)
                value = std::round(8 * value) / 8;
        }
        std::fill_n(plain[0].values.begin(), 500, 0.5);
        for (const std::string before : {"", "--scale 2 --method nearest ", "--border zero "}) {
            for (const char* step : {"--edges magnitude", "--edges magnitude --reduce sum"}) {
                const Image expected = scaled(run(*m_device, before + step, plain))[0];
                VERIFY_NO(differenceBeyond(1e-6 * largestFinite(expected),
                                           underEveryStrategy(before + step, scaled(plain)).at(0),
                                           expected));
            }
            for (const std::string step :
                 {"--edges threshold --threshold ", "--edges thin --threshold "}) {
                for (const double level : {0.0, 2.0, double(NAN)}) {
                    const auto options = [&](int power) {
                        return before + step
                               + (std::isnan(level) ? "auto" : exactText(std::ldexp(level, power)));
                    };
                    const Stack expected = run(*m_device, options(0), plain);
                    QVERIFY(sumOf(expected) > 0);
                    VERIFY_NO(bitDifference(underEveryStrategy(options(exponent), scaled(plain)),
                                            expected));
                }
            }
        }
    }

    void constantsAreMatlabs()
    {
        for (const char* type : {"float32", "float64"}) {
            const auto valueOf = [&](const std::string& text) {
                return run(*m_device, "--stencil '" + text + "'", {parseImage("12", type)})[0]
                    .values[0];
            };
            QVERIFY(valueOf("eps") == 0x1p-52);
            QVERIFY(valueOf("-Inf") == -INFINITY && valueOf("min(I(0,0), inf)") == 12);
            QVERIFY(std::isnan(valueOf("I(0,0) + NaN")) && valueOf("max(I(0,0), nan)") == 12);
        }
    }
};

QTEST_GUILESS_MAIN(TestPrecision)
#include "tst_precision.moc"
