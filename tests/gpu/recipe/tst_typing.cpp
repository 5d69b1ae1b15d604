#include "app/io/input_text.h"
#include "gpu/core/number_text.h"
#include "gpu/engine/strategy.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;

class TestTyping : public QObject {
    Q_OBJECT

private slots:
    void aRecipeMeansTheSame_data()
    {
        QTest::addColumn<QString>("plain");
        const auto row = [](const char* typed, const char* plain) {
            QTest::newRow(typed) << plain;
        };
        row("--SCALE 2 --Method Bilinear --No-Antialias",
            "--scale 2 --method bilinear --no-antialias");
        row("--grey --reduce MAX --along T", "--gray --reduce max --along t");
        row("--scale 2x --method cubic --type Same", "--scale 2 --type same");
        row("--scale 0,5 --method triangle", "--scale 0.5 --method bilinear");
        row("--scale 0,125 --method linear", "--scale 0.125 --method bilinear");
        row("--scale 50% --type single", "--scale 0.5 --type float32");
        row("--scale '0,7 %' --type DOUBLE", "--scale 0.007 --type float64");
        row("--scale ' 1 / 2 ' --smooth 1,5", "--scale 0.5 --smooth 1.5");
        row("--size 16×8", "--size 16x8");
        row("--size '1e3 X 8' --pyramid ' 3 '", "--size 1000x8 --pyramid 3");
        row("--edges Thin --threshold AUTO --border symmetric", "--edges thin --border mirror");
        row("--edges thin --threshold 1234,567", "--edges thin --threshold 1234.567");
        row("--stencil S --param 'S = −1,5'", "--stencil S --param S=-1.5");
        row("--scale 2\r\n--edges thin\r\n", "--scale 2 --edges thin");
        row("--smooth 2 --border replicate", "--smooth 2");
    }

    void aRecipeMeansTheSame()
    {
        QFETCH(QString, plain);
        QVERIFY(parseRecipe(QTest::currentDataTag()) == parseRecipe(plain.toStdString()));
    }

    void aRecipeIsRefused_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("--scale 1,000") << "ambiguous. Type 1000 or 1.";
        QTest::newRow("--edges thin --threshold 12,500") << "Type 12500 or 12.5";
        QTest::newRow("--stencil S --param S=-1,000") << "ambiguous";
        QTest::newRow("--size 1,024x768") << "ambiguous";
        QTest::newRow("--size 1.024x768") << "ambiguous";
        QTest::newRow("--size 2,5x8") << "--size";
        QTest::newRow("--scale 1/0") << "--scale";
        QTest::newRow("--scale 1,5,0") << "--scale";
        QTest::newRow("--edges thin --threshold 50%") << "--threshold";
        QTest::newRow("--edges thin --border reflect") << "Choose from";
        QTest::newRow("--threshold 60") << "--threshold does nothing";
        QTest::newRow("--edges magnitude --threshold 60") << "--threshold does nothing";
        QTest::newRow("--threshold auto") << "--threshold does nothing";
        QTest::newRow("--along both") << "--along does nothing";
        QTest::newRow("--method bicubic") << "--method does nothing";
        QTest::newRow("--reduce none --along z") << "--along does nothing";
        QTest::newRow("--pyramid 3 --method nearest") << "--method does nothing";
        QTest::newRow("--no-antialias") << "--no-antialias does nothing";
        QTest::newRow("--smooth 2 --border zero") << "--border does nothing";
    }

    void aRecipeIsRefused()
    {
        QFETCH(QString, cause);
        VERIFY_CONTAINS(messageFrom<UsageError>([] { parseRecipe(QTest::currentDataTag()); }),
                        cause);
    }

    void anInputOptionMeansTheSame_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("plain");
        QTest::newRow("--raw") << " 4 × 5 X 2 : Single : 1e3 : BE "
                               << "4x5x2:float32:1000:be";
        QTest::newRow("--join") << " T\r"
                                << "t";
        QTest::newRow("--axes") << "TZyx "
                                << "tzyx";
        QTest::newRow("--channel") << "\t+1 "
                                   << "1";
        QTest::newRow("--slices") << " 2 :\u00A01e2"
                                  << "2:100";
        QTest::newRow("--frames") << " : 3\r\n"
                                  << ":3";
    }

    void anInputOptionMeansTheSame()
    {
        QFETCH(QString, typed);
        Input input;
        setInputOption(input, QTest::currentDataTag(), typed.toStdString());
        QTEST(QString::fromStdString(inputOptionsOf(input).at(0).second), "plain");
    }

    void aStrategyGetsItsOwnSpelling()
    {
        QCOMPARE(strategyNamed(" Preallocated + HOST=Pinned").name, "preallocated+host=pinned");
        QVERIFY(strategyNamed("FASTEST") == strategyNamed("fastest"));
    }

    void numbersInFilesStayStrict()
    {
        for (const char* text : {"0,5", "50%", "1/2", " 1", "−1"})
            QVERIFY2(typedNumber(text) && !parseNumber<double>(text), text);
    }
};

QTEST_GUILESS_MAIN(TestTyping)
#include "tst_typing.moc"
