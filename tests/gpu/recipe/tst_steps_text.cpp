#include "gpu/recipe/flags.h"
#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;

class TestStepsText : public QObject {
    Q_OBJECT

private slots:
    void asPeopleTypeIt_data()
    {
        QTest::addColumn<QString>("clean");
        const auto add = [](const char* typed, const char* clean) {
            QTest::newRow(typed) << clean;
        };
        add(" Grey()|RESIZE( 2x ,Lanczos3,No )", "gray | resize(2, method=lanczos3, antialias=no)");
        add("resize(64\u00D748)", "resize(size=64x48)");
        add("resize(Size = 64X48, linear)", "resize(size=64x48, method=bilinear)");
        add("resize(antialias=YES, 50%)", "resize(0.5)");
        add("\uFEFFsmooth(1.5px) # a | comment (\r\n\r\n# another\redges\n",
            "smooth(1.5) | edges(magnitude)");
        add("smooth(1) |\n  smooth(2)\n| gray", "smooth(1) | smooth(2) | gray");
        add("crop(\n 1, # left\n 2, height=4, 3\n)", "crop(1, 2, 3, 4)");
        add("edges(THIN, Stack, zeros)", "edges(thin, threshold=stack, border=zero)");
        add("convert(Double, \u22121 : 1e3)", "convert(float64, range=-1:1000)");
        add("reduce(average, TIME)", "reduce(mean, along=t)");
        add("OFF smooth(2)", "off smooth(2)");
        add("stencil(\u201Ca*A\u201D, A=2, a=1/2, Mirror)",
            "stencil(\"a*A\", border=mirror, a=0.5, A=2)");
        add("stencil('border*I(0,0)', border=0, border=valid)",
            "stencil(\"border*I(0,0)\", border=valid, border=0)");
        add("stencil('I(0,1)', border=0)", "stencil(\"I(0,1)\", border=zero)");
    }

    void asPeopleTypeIt()
    {
        QFETCH(QString, clean);
        QCOMPARE(stepsText(parseSteps(QTest::currentDataTag())).c_str(), clean);
    }

    void aMistakeIsShownAtItsPlace_data()
    {
        QTest::addColumn<QString>("marked");
        QTest::addColumn<QString>("sentence");
        const auto add = [](const char* text, const char* marked, const char* sentence) {
            QTest::newRow(text) << marked << sentence;
        };
        add("gray | smoth(2)", "smoth", "Did you mean smooth?");
        add("egdes", "egdes", "Did you mean edges?");
        add("fourier", "fourier", "\"fourier\". The steps are crop,");
        add("edges(mag)", "mag", "Did you mean magnitude?");
        add("edges(thin, treshold=3)", "treshold", "Did you mean threshold?");
        add("edges(thin, threshold=stak)", "stak", "Did you mean stack?");
        add("edges(threshold=3)", "3", "only if its mode is threshold or thin");
        add("resize(2, method=bicubik)", "bicubik", "Did you mean bicubic?");
        add("resize(scale=2, size=3x3)", "size", "has its scale already");
        add("resize", "resize", "needs its scale");
        add("resize3(10x10)", "10x10", "Or give its size");
        add("resize(10x10x5)", "10x10x5", "Did you mean resize3?");
        add("smooth(0.5um)", "0.5um", "Did you mean smooth3?");
        add("reduce()", "reduce", "needs its how: sum, mean, max or min");
        add("smooth(1,5)", "5", "write decimals with a point");
        add("smooth(251)", "251", "up to 250");
        add("smooth(2 | gray", "(", "never closed");
        add("smooth 2", "2", "put arguments in brackets");
        add("gray || gray", "|", "A step must stand here");
        add("gray |", "", "A step must follow");
        add("crop(1,,2,3)", ",", "A value must stand here");
        add("crop(0, 0, 2.5, 3)", "2.5", "a whole number from 1");
        add("convert(uint8, 5:5)", "5:5", "two different numbers");
        add("stencil(I(0,0))", "(", "must stand in quotes");
        add("stencil('I(0,0)", "'", "never closed");
        add("stencil('I(0,0) + k')", "k", "k");
        add("stencil('I(0,0)', K=2)", "K", "no argument or parameter \"K\"");
        add("stencil('I(0,0)', boarder=zero)", "boarder", "Did you mean border?");
        add("pyramid(2) | convert(uint8) | gray", "gray", "cannot follow pyramid");
    }

    void aMistakeIsShownAtItsPlace()
    {
        QFETCH(QString, marked);
        QFETCH(QString, sentence);
        const std::string text = QTest::currentDataTag();
        try {
            parseSteps(text, StepOrder::MustRun);
            QFAIL("It was accepted.");
        } catch (const Mistake& mistake) {
            VERIFY_CONTAINS(QString(mistake.what()), sentence);
            QCOMPARE(
                text.substr(mistake.place.begin, mistake.place.end - mistake.place.begin).c_str(),
                marked);
        }
    }

    void theMarksStandUnderTheMistakeInItsLine()
    {
        QCOMPARE(
            messageFrom<UsageError>(
                [] { parseRecipe("--steps 'gray\r\n# \u00B5m\r\nsmooth(\u00A0x)'"); }),
            "--steps has a mistake at line 3, character 9. sigma needs a number above 0 and up to "
            "250, such as 1.5, not \"x\".\n  smooth(\u00A0x)\n          ^");
    }

    void aRecipeHasAtMost64Steps()
    {
        std::string text;
        for (int i = 0; i < mostSteps; ++i)
            text += "gray\n";
        QCOMPARE(parseSteps(text).size(), 64U);
        VERIFY_CONTAINS(messageFrom<Mistake>([&] { parseSteps(text + "gray"); }), "64 steps");
    }

    void flagsAreTheShortForm_data()
    {
        QTest::addColumn<QString>("steps");
        const auto add = [](const char* flags, const char* steps) {
            QTest::newRow(flags) << steps;
        };
        add("--edges thin --threshold stack", "edges(thin, threshold=stack)");
        add("--edges magnitude --scale 2", "gray | resize(2) | edges(magnitude)");
        add("--smooth 2 --reduce max --along z",
            "smooth(2) | convert(same) | reduce(max, along=z)");
        add("--smooth 2 --stencil 1 --border zero", "smooth(2) | stencil(\"1\", border=zero)");
        add("--type int8 --pyramid 2 --edges none", "pyramid(2) | convert(int8)");
        add("--pyramid 1 --reduce none", "");
    }

    void flagsAreTheShortForm()
    {
        QFETCH(QString, steps);
        QCOMPARE(stepsText(parseRecipe(QTest::currentDataTag()).steps).c_str(), steps);
    }

    void flagsDoNotGoWithSteps()
    {
        VERIFY_CONTAINS(messageFrom<UsageError>([] { parseRecipe("--steps gray --smooth 2"); }),
                        "--smooth cannot go with --steps");
    }

    void aSavedRecipeNamesNoFile()
    {
        VERIFY_CONTAINS(messageFrom<UsageError>(
                            [] { parseRecipe("--steps @" FIXTURES "/fuzz/steps/seed-all.txt"); }),
                        "A step must stand here");
    }

    void everyExampleParses()
    {
        for (const StepKind* kind : allStepKinds()) {
            QCOMPARE(&exampleOf(*kind).kind(), kind);
            const Step step = exampleOf(*kind, Geometry{{7, 5}});
            const bool needsFile = step.kernel() || !step.arrayNames().empty();
            Recipe recipe{{step}};
            recipe.volumes = {.depth = 3};
            QVERIFY(needsFile || plan(recipe, Shape{7, 5}).outputBytes() > 0);
        }
    }
};

QTEST_GUILESS_MAIN(TestStepsText)
#include "tst_steps_text.moc"
