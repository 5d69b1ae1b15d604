// The short cuts that spare a card its float64 must give the answers of the float64 definitions.

#include "gpu/analysis/quick_bins.h"
#include "gpu/core/arithmetic.h"

#include <QTest>

#include "gpu/steps/gray/gray_value.h"
#include <random>

using namespace slicewise;
using enum PixelType;

Q_DECLARE_METATYPE(Bins)

namespace {

// Every colour of 8-bit types, and as many random ones of wider types.
template <class T>
int wrongGrays()
{
    std::mt19937_64 random(1);
    int wrong = 0;
    for (std::uint64_t i = 0; i < 1 << 24; ++i) {
        const std::uint64_t bits = sizeof(T) == 1 ? i : random();
        const std::array rgb{static_cast<T>(bits), static_cast<T>(bits >> 8 * sizeof(T)),
                             static_cast<T>(bits >> 16 * sizeof(T))};
        wrong += grayOf(rgb.data(), 3) != grayInDouble(rgb.data());
    }
    return wrong;
}

// The floats next to every edge, and the ends of float's range.
std::vector<float> hardValuesFor(const Bins& bins)
{
    std::vector<float> values{0.0F, -0.0F, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, -FLT_TRUE_MIN};
    for (int edge = -1; edge <= bins.count + 1; ++edge) {
        for (const float end : {-FLT_MAX, FLT_MAX}) {
            auto value = static_cast<float>(std::clamp<double>(bins.edge(edge), -FLT_MAX, FLT_MAX));
            for (int step = 0; step < 24; ++step, value = std::nextafter(value, end))
                values.push_back(value);
        }
    }
    return values;
}

} // namespace

class TestWithoutFloat64 : public QObject {
    Q_OBJECT

private slots:
    void grayIsThatOfTheDefinition()
    {
        QCOMPARE(wrongGrays<std::uint8_t>(), 0);
        QCOMPARE(wrongGrays<std::int8_t>(), 0);
        QCOMPARE(wrongGrays<std::uint16_t>(), 0);
        QCOMPARE(wrongGrays<std::int16_t>(), 0);
    }

    void integersInWholeBinsNeedNoFloat64_data()
    {
        QTest::addColumn<Bins>("bins");
        for (const Bins bins : {Bins{0, 1, 256}, Bins{0, 16, 4096}, Bins{-32768, 16, 4096},
                                Bins{1001, 7, 3000}, Bins{65535, 1, 1}, Bins{-5, 13, 4096}})
            QTest::addRow("from %g by %g", bins.low, bins.width) << bins;
    }

    void integersInWholeBinsNeedNoFloat64()
    {
        QFETCH(Bins, bins);
        const QuickBins quick(bins, UInt16);
        for (int value = -32768; value <= 65535; ++value)
            QCOMPARE(quick.slotInFloat(static_cast<float>(value)), bins.slotOf(value));
    }

    void floatsAtTheEdgesFindTheirBins()
    {
        std::vector<Bins> all{{0, 1.0 / 4095, 4096}, {-FLT_MAX, FLT_MAX / 2047.5, 4096},
                              {1e-320, 1e10, 9},     {0, 1e-44, 4096},
                              {1e9, 1e-3, 4096},     {3, 1, 1}};
        std::mt19937 random(1);
        const auto power = [&](double least, double most) {
            return std::exp2(std::uniform_real_distribution(least, most)(random));
        };
        for (int i = 0; i < 100; ++i) {
            const double width = power(-110, 110);
            all.push_back({(i % 2 ? -width : width) * power(-10, 36), width, Bins::most});
        }
        for (const Bins& bins : all) {
            const QuickBins quick(bins, Float32);
            for (const float value : hardValuesFor(bins))
                QCOMPARE(quick.slotOf(value), bins.slotOf(value));
        }
    }

    void fewOrdinaryFloatsNeedFloat64()
    {
        const QuickBins quick({-0.3, 1.7 / 4095, 4096}, Float32);
        std::mt19937 random(1);
        std::uniform_real_distribution values(-0.3F, 1.4F);
        int unsettled = 0;
        for (int i = 0; i < 1'000'000; ++i)
            unsettled += quick.slotInFloat(values(random)) == QuickBins::unsettled;
        QVERIFY2(unsettled < 3000, qPrintable(QString::number(unsettled)));
    }
};

QTEST_GUILESS_MAIN(TestWithoutFloat64)
#include "tst_without_float64.moc"
