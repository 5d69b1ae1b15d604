// Inputs that have broken other programs.

#include "gpu/recipe/flags.h"
#include "tests/gpu/backends/accuracy.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;

Q_DECLARE_METATYPE(Stack)

namespace {

Image step(const std::string& type, double low, double high)
{
    Image image(16, 8, 1, type);
    for (std::size_t i = 0; i < image.values.size(); ++i)
        image.values[i] = i % 16 < 8 ? low : high;
    return image;
}

} // namespace

class TestHardInputs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void matchTheReference_data()
    {
        QTest::addColumn<Stack>("stack");
        QTest::addColumn<QString>("options");
        const auto add = [](const char* name, const Stack& stack, const char* options) {
            QTest::addRow("%s %s", name, options) << stack << options;
        };
        using enum PixelType;
        for (const char* options : {"--scale 0.5 --edges magnitude", "--scale 2 --edges thin"}) {
            add("1x1", noise({1, 1, 1, Float32}, 1, 1), options);
            add("1x512", noise({1, 512, 1, UInt8}, 1, 1), options);
            add("900x1", noise({900, 1, 1, UInt16}, 1, 1), options);
            add("all NaN", {step("float32", NAN, NAN)}, options);
        }
        add("ramp", {ramp(500, 3)}, "--size 480x3 --method nearest");
        add("ramp", {ramp(500, 3)}, "--size 480x3 --method bilinear");
        add("uint8 step", {step("uint8", 0, 255)}, "--scale 3.3");
        add("uint16 step", {step("uint16", 0, 65535)}, "--edges magnitude");
        add("uint16 step", {step("uint16", 0, 65535)}, "--edges threshold --threshold 262000");
        add("tiny gradient", {step("float32", 0, 0x1p-51)}, "--edges magnitude");
        add("huge gradient", {step("float32", 0, 0x1p58)}, "--edges magnitude");
        add("tiny gradient", {step("float32", 0, 0x1p-51)}, "--edges thin");
        add("huge gradient", {step("float32", 0, 0x1p58)}, "--edges thin");
        add("over 1,000 taps", noise({3000, 40, 1, Float32}, 1, 1), "--size 1x1 --edges magnitude");
        add("over 1,000 taps", noise({9, 3000, 3, UInt16}, 1, 1), "--size 20x2 --method lanczos3");
        add("filter far wider than the plane", {ramp(7, 5)}, "--scale 0.0001");
        add("one pixel, enlarged", {ramp(1, 1, "int16")}, "--size 300x200");
        add("700,000 rows", noise({3, 700'000, 1, UInt8}, 1, 1), "--edges thin --type int16");
        add("2,200,000 rows", noise({1, 1'100'000, 1, Float32}, 1, 1),
            "--size 1x2200000 --edges magnitude");
        add("70,000 planes", noise({3, 2, 1, UInt8}, 70'000, 1), "--scale 2 --edges threshold");
        add("70,000 planes", noise({3, 2, 3, Float32}, 70'000, 1),
            "--scale 2 --edges magnitude --type uint8");
        add("70,000 planes", noise({3, 2, 1, Float32}, 70'000, 1),
            "--scale 2 --edges magnitude --reduce mean");
    }

    void matchTheReference()
    {
        QFETCH(Stack, stack);
        QFETCH(QString, options);
        const Recipe recipe = parseRecipe(options.toStdString());
        const Stack whole = run(*m_device, recipe, stack, "fastest");
        for (const Recipe& step : stepsOf(recipe, hostStackOf({stack[0]}).shape())) {
            Stack result = run(*m_device, step, stack, "fastest");
            VERIFY_NO(inaccuracyOf(step, stack, result));
            stack = std::move(result);
        }
        VERIFY_NO(bitDifference(whole, stack));
    }

    void constantPlaneHasNoEdges_data()
    {
        QTest::addColumn<QString>("options");
        for (const char* options : {"--edges magnitude", "--edges magnitude --border mirror",
                                    "--edges threshold", "--edges thin --threshold 0"})
            QTest::newRow(options) << options;
    }

    void constantPlaneHasNoEdges()
    {
        QFETCH(QString, options);
        for (const Image& plane : {step("float32", 0.1, 0.1), step("uint16", 65535, 65535)})
            QCOMPARE(sumOf(run(*m_device, options.toStdString(), {plane})), 0);
    }
};

QTEST_GUILESS_MAIN(TestHardInputs)
#include "tst_hard_inputs.moc"
