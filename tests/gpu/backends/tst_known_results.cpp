#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestKnownResults : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    // Published results of MATLAB's imresize.
    void imresize_data()
    {
        QTest::addColumn<int>("rampSide");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<double>("lastDigit");
        QTest::newRow("two to three") << 0 << "--size 3x1"
                                      << "10.27778 8 5.72222" << 1e-5;
        QTest::newRow("bilinear") << 4 << "--scale 0.5 --method bilinear"
                                  << "3.125 4.875; 10.125 11.875" << 1e-12;
        QTest::newRow("no antialias") << 4 << "--scale 0.5 --method bilinear --no-antialias"
                                      << "2.5 4.5; 10.5 12.5" << 1e-12;
        QTest::newRow("four to three")
            << 4 << "--size 3x3"
            << "0.75055187638 2.1004415011 3.45033112583; 6.15011037528 7.5 8.84988962472; "
               "11.5496688742 12.8995584989 14.2494481236"
            << 1e-10;
        QTest::newRow("eight to two")
            << 8 << "--size 2x2"
            << "12.3837890625 16.6318359375; 46.3681640625 50.6162109375" << 1e-12;
        QTest::newRow("fifteen to three")
            << 15 << "--size 3x3"
            << "29.1072 34.288 39.4688; 106.8192 112 117.1808; 184.5312 189.712 194.8928" << 1e-11;
    }

    void imresize()
    {
        QFETCH(int, rampSide);
        QFETCH(QString, options);
        QFETCH(QString, expected);
        QFETCH(double, lastDigit);
        const Image input = rampSide > 0 ? ramp(rampSide, rampSide) : parseImage("10 6");
        VERIFY_NO(differenceBeyond(lastDigit, run(*m_device, options.toStdString(), {input})[0],
                                   parseImage(expected.toStdString())));
    }

    void integersAreRoundedAfterEachAxis()
    {
        const Image result = run(*m_device, "--scale 2", {parseImage("0 255; 255 0", "uint8")})[0];
        QCOMPARE(std::vector(result.values.begin(), result.values.begin() + 4),
                 std::vector<double>({0, 52, 203, 255}));
    }

    void thinKeepsOneColumnOfAStep()
    {
        Image step(16, 16);
        Image expected(16, 16, 1, "uint8");
        for (int y = 0; y < 16; ++y) {
            std::fill_n(&step.at(8, y), 8, 1);
            expected.at(8, y) = 255;
        }
        VERIFY_NO(bitDifference(run(*m_device, "--edges thin", {step}), {expected}));
    }

    void byHand_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("resultType");
        QTest::addColumn<QString>("expected");
        QTest::newRow("half away from zero") << "float32"
                                             << "0.5 -0.5 1.5 2.5 0.49999997 -0.3"
                                             << "--type int8"
                                             << "int8"
                                             << "1 -1 2 3 0 0";
        QTest::newRow("saturation and NaN") << "float32"
                                            << "3e9 -3e9 nan inf -inf"
                                            << "--type int32"
                                            << "int32"
                                            << "2147483647 -2147483648 0 2147483647 -2147483648";
        QTest::newRow("32-bit integers keep every digit")
            << "uint32"
            << "4294967295 16777217"
            << "--scale 2 --method nearest"
            << "uint32"
            << "4294967295 4294967295 16777217 16777217; "
               "4294967295 4294967295 16777217 16777217";
        QTest::newRow("a tie takes the higher index") << "uint8"
                                                      << "1 2 3 4"
                                                      << "--size 2x1 --method nearest"
                                                      << "uint8"
                                                      << "2 4";
        QTest::newRow("a gradient equal to the threshold is no edge")
            << "uint8"
            << "0 0 15 15 31 31"
            << "--edges threshold --threshold 60"
            << "uint8"
            << "0 0 0 255 255 0";
        QTest::newRow("zero border") << "uint8"
                                     << "1 1 1"
                                     << "--edges threshold --threshold 1 --border zero"
                                     << "uint8"
                                     << "255 0 255";
    }

    void byHand()
    {
        QFETCH(QString, type);
        QFETCH(QString, input);
        QFETCH(QString, options);
        QFETCH(QString, resultType);
        QFETCH(QString, expected);
        VERIFY_NO(bitDifference(run(*m_device, options.toStdString(),
                                    {parseImage(input.toStdString(), type.toStdString())}),
                                {parseImage(expected.toStdString(), resultType.toStdString())}));
    }

    void maxAndMinSkipNan()
    {
        const Stack stack{parseImage("nan 1 nan"), parseImage("-2 nan nan"),
                          parseImage("-3 5 nan")};
        VERIFY_NO(bitDifference(run(*m_device, "--reduce max", stack), {parseImage("-2 5 nan")}));
        VERIFY_NO(bitDifference(run(*m_device, "--reduce min", stack), {parseImage("-3 1 nan")}));
    }

    void meanIsConvertedAfterTheDivision()
    {
        const Stack stack{parseImage("255 1", "uint8"), parseImage("255 2", "uint8")};
        VERIFY_NO(bitDifference(run(*m_device, "--reduce mean --type same", stack),
                                {parseImage("255 2", "uint8")}));
    }
};

QTEST_GUILESS_MAIN(TestKnownResults)
#include "tst_known_results.moc"
