#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;
using enum PixelType;

Q_DECLARE_METATYPE(Shape)

class TestPlan : public QObject {
    Q_OBJECT

private slots:
    void output_data()
    {
        QTest::addColumn<Shape>("input");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("expected");
        const auto add = [](Shape input, const char* options, const char* expected) {
            QTest::addRow("%s %s", describe(input).c_str(), options)
                << input << options << expected;
        };
        add({5, 7, 3, UInt16}, "", "5 x 7 x 3 uint16");
        add({5, 7, 1, UInt8}, "--scale 0.5", "3 x 4 uint8");
        add({100, 1, 1, UInt8}, "--scale 1.1", "111 x 2 uint8");
        add({1, 512, 1, UInt8}, "--scale 0.5", "1 x 256 uint8");
        add({5, 7, 3, UInt16}, "--edges magnitude", "5 x 7 float32");
        add({5, 7, 1, Int32}, "--edges magnitude --border valid", "3 x 5 float64");
        add({5, 7, 1, Float64}, "--edges thin", "5 x 7 uint8");
        add({5, 7, 3, UInt8}, "--reduce sum", "5 x 7 x 3 float64");
        add({5, 7, 1, UInt8}, "--edges magnitude --reduce mean", "5 x 7 float32");
        add({5, 7, 1, Int16}, "--smooth 1", "5 x 7 int16");
        add({5, 7, 1, Int16}, "--smooth 1 --edges magnitude --type same", "5 x 7 int16");
        add({5, 7, 1, Int16}, "--reduce max", "5 x 7 int16");
        add({5, 7, 1, Int16}, "--edges magnitude --reduce sum --type same", "5 x 7 int16");
    }

    void output()
    {
        QFETCH(Shape, input);
        QFETCH(QString, options);
        QFETCH(QString, expected);
        QCOMPARE(describe(plan(parseRecipe(options.toStdString()), input).output()).c_str(),
                 expected);
    }

    void geometryFollowsTheSteps()
    {
        const Geometry input{
            {100, 80}, {2, 5, 7}, {{{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 3}}}, {10, 20, 0}, 9};
        const Plan planned = plan(
            recipeOf(
                "crop(8, 4, 40, 40) | resize(size=80x20) | edges(border=valid) | reduce(max, t)"),
            input);
        const Geometry& result = planned.geometry;
        QVERIFY(result.axes == Axes({2, 5, 1}) && result.frameSeconds == 0);
        QCOMPARE(result.toWorld({0, 0, 0}), Geometry::Vector({14.25, 23, 0}));
        QCOMPARE(result.toWorld({4, 4, 1}), Geometry::Vector({15.25, 27, 3}));
        QVERIFY(plan(recipeOf("crop(8, 4, 40, 40) | smooth(1)"), input).inputFor({0, 10, 5, 5})
                == PixelBox({8, 12, 7, 9}));
    }

    void refusals_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* options, const char* cause) {
            QTest::newRow(options) << options << cause;
        };
        add("--scale 1e9", "Each side");
        add("--scale 1e-9", "at least 1e-6");
        add("--scale 0", "--scale");
        add("--scale nan", "--scale");
        add("--scale 1,500", "ambiguous");
        add("--size 0x0", "--size");
        add("--size 10", "--size");
        add("--size 4x4 --scale 2", "excludes");
        add("--method spline", "bicubic");
        add("--threshold=-1", "--threshold");
        add("--type float16", "float32");
        add("--edges magnitude --border valid", "3 x 3");
    }

    void refusals()
    {
        QFETCH(QString, options);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(messageFrom<UsageError>([&] {
                            plan(parseRecipe(options.toStdString()), Shape{100, 2, 1, UInt8});
                        }),
                        cause);
    }

    void optionTextReadsBackAsTheSameRecipe()
    {
        for (const char* text :
             {"", "--gray --scale 0.30000000000000004 --method box --no-antialias --type same",
              "--size 3x4 --method bicubic --edges thin --threshold auto --border zero --reduce "
              "min",
              "--edges threshold --threshold 1e-07 --type int8"})
            QCOMPARE(optionText(parseRecipe(text)), text);
    }
};

QTEST_GUILESS_MAIN(TestPlan)
#include "tst_plan.moc"
