// Steps whose right result can be written down.

#include "gpu/lab/step_timer.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestKnownSteps : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    Stack apply(const std::string& steps, const Stack& planes)
    {
        return run(*m_device, recipeOf(steps), planes, "fastest");
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void cropKeepsItsBox()
    {
        for (const auto& type : pixelTypeNames.entries) {
            const Stack planes = noise({300, 41, 3, type.value}, 2, 1);
            const Stack boxes = apply("crop(7, 30, 293, 9)", planes);
            QCOMPARE(boxes.size(), 2U);
            Image expected(293, 9, 3, planes[1].type);
            for (int y = 0; y < 9; ++y)
                std::copy_n(&planes[1].values[planes[1].index(7, 30 + y, 0)], 293 * 3,
                            &expected.at(0, y));
            VERIFY_NO(bitDifference({boxes[1]}, {expected}));
        }
        VERIFY_CONTAINS(messageFrom<UsageError>([&] { apply("crop(1, 0, 4, 2)", {ramp(4, 2)}); }),
                        "leaves the plane, which is 4 x 2 float64");
    }

    void aRangeMapsToTheEndsOfTheType_data()
    {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("type");
        const auto add = [](const char* steps, const char* input, const char* expected,
                            const char* type) {
            QTest::newRow(steps) << input << expected << type;
        };
        add("convert(uint8, range=0:510)", "-9 0 1 3 509 510 600 nan", "0 0 1 2 255 255 255 0",
            "uint8");
        add("convert(int16, range=10:20)", "10 15 20", "-32768 -1 32767", "int16");
        add("convert(uint32, range=0:3)", "0 1 3", "0 1431655765 4294967295", "uint32");
        add("convert(float32, range=2:6)", "0 2 3 6 10", "-0.5 0 0.25 1 2", "float32");
        add("convert(uint8, range=255:0)", "0 5 255", "255 250 0", "uint8");
        add("convert(same, range=-1.5e308:1.5e308)", "-1.5e308 0 1.5e308", "0 0.5 1", "float64");
        add("convert(uint8, range=auto)", "4 inf 6 nan -inf 14", "0 255 51 0 0 255", "uint8");
        add("convert(int8, range=auto)", "7 7", "-128 -128", "int8");
    }

    void aRangeMapsToTheEndsOfTheType()
    {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        QFETCH(QString, type);
        VERIFY_NO(bitDifference(apply(QTest::currentDataTag(), {parseImage(input.toStdString())}),
                                {parseImage(expected.toStdString(), type.toStdString())}));
    }

    void anAutomaticRangeIsThatOfTheWholeStack()
    {
        VERIFY_NO(bitDifference(
            apply("convert(float64, range=auto)", {parseImage("2 4"), parseImage("6 10")}),
            {parseImage("0 0.25"), parseImage("0.5 1")}));
    }

    void anAutomaticRangeLeavesOutAlpha()
    {
        Image picture(2, 1, 4, "uint8");
        picture.values = {0, 10, 20, 255, 51, 1, 2, 0};
        QCOMPARE(apply("convert(uint8, auto)", {picture})[0].values,
                 std::vector<double>({0, 50, 100, 255, 255, 5, 10, 0}));
    }

    void aStackThresholdIsTheAutomaticRuleOverAllPlanes()
    {
        Stack planes = noise({70, 50, 1, PixelType::UInt8}, 3, 1);
        for (double& value : planes[1].values)
            value = std::floor(value / 4);
        double squares = 0;
        for (const Image& plane : planes) {
            for (const double magnitude :
                 reference::edges(plane, "magnitude", "zero", {}).result.values)
                squares += std::round(magnitude * magnitude);
        }
        const double threshold = 2 * std::sqrt(squares / (3 * 70 * 50));
        Stack expected;
        for (const Image& plane : planes)
            expected.push_back(reference::edges(plane, "thin", "zero", threshold).result);
        QVERIFY(sumOf({expected[0]}) > 0 && sumOf({expected[1]}) == 0);
        VERIFY_NO(bitDifference(apply("edges(thin, stack, zero)", planes), expected));
        VERIFY_NO(bitDifference(apply("edges(thin, stack)", {planes[1]}),
                                apply("edges(thin, auto)", {planes[1]})));
    }

    void slicesCannotBePushedThroughAStepThatNeedsThemAll()
    {
        Pipeline pipeline(*m_device, recipeOf("gray | convert(uint8, range=auto)"), {});
        NullSink nowhere;
        VERIFY_CONTAINS(messageFrom<UsageError>(
                            [&] { pipeline.push(hostStackOf({ramp(2, 2)}).batch(), nowhere); }),
                        "convert with range=auto needs the whole stack");
    }

    void twoReductionsFoldTwoAxesUnderEveryStrategy()
    {
        Recipe recipe =
            recipeOf("reduce(max, z) | stencil('2*I(0,0)') | reduce(sum, z) | reduce(mean, t)");
        recipe.planesInFirstFold = 3;
        Stack planes;
        for (const char* row : {"1 9", "5 2", "3 3", "7 0", "0 1", "2 4"})
            planes.push_back(parseImage(row));
        for (const Strategy& strategy : strategiesFor(m_device->capabilities()))
            VERIFY_NO(bitDifference(run(*m_device, recipe, planes, strategy.name.c_str()),
                                    {parseImage("12 13")}));
    }

    void aLongListNeedsOnlyTwoBuffersBetweenItsSteps()
    {
        const auto bytesFor = [&](int count) {
            const Recipe recipe{std::vector(count, recipeOf("smooth(1)").steps[0])};
            return Pipeline(*m_device, recipe, {}).memoryFor({512, 512}, 1, Place::Host).onDevice;
        };
        QCOMPARE(bytesFor(mostSteps), bytesFor(3));
    }

    void eachStepThatDoesSomethingHasATime()
    {
        const Recipe recipe =
            recipeOf("gray | smooth(30) | off resize(2) | reduce(mean) | crop(0, 0, 4, 4)"
                     "| pyramid(2) | convert(uint8, range=auto)");
        StepTimer timer(*m_device, recipe, hostStackOf(noise({900, 900}, 1, 1)).batch());
        while (!timer.advance()) { }
        QString timed;
        for (const std::optional<double>& seconds : timer.seconds())
            timed += seconds > 0.0 ? 'T' : '-';
        QCOMPARE(timed, "-T-TTTT");
    }
};

QTEST_GUILESS_MAIN(TestKnownSteps)
#include "tst_known_steps.moc"
