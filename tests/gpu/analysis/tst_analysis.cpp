#include "gpu/analysis/levels.h"
#include "gpu/engine/staged_input.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

#include <numeric>

using namespace slicewise;
using namespace slicewise::test;

class TestAnalysis : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    struct Placed {
        Placed(Device& device, const Image& image)
            : host(hostStackOf({image})),
              input(device, strategyNamed("resident")),
              plane(input.stage(host.batch()).first)
        {
        }

        HostStack host;
        StagedInput input;
        Plane plane;
    };

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void percentilesAreThoseOfTheSortedValues_data()
    {
        QTest::addColumn<QString>("type");
        for (const auto& type : pixelTypeNames.entries)
            QTest::newRow(std::string(type.name).c_str()) << std::string(type.name).c_str();
    }

    // One stray value lies far beyond the others, and the fourth sample is alpha.
    void percentilesAreThoseOfTheSortedValues()
    {
        QFETCH(QString, type);
        const PixelType pixels = *pixelTypeNames.find(type.toStdString());
        Image image = noise({777, 601, 4, PixelType::UInt8}, 1, 1)[0];
        image.type = type.toStdString();
        std::vector<double> sorted;
        for (std::size_t i = 0; i < image.values.size(); ++i) {
            image.values[i] = i % 4 == 3 ? 0
                              : i == 5   ? std::min(1e9, integerRange<double>(pixels).high)
                                         : 10 + std::floor(image.values[i] / 3);
            if (i % 4 != 3)
                sorted.push_back(image.values[i]);
        }
        std::ranges::sort(sorted);
        const Placed placed(*m_device, image);
        Analyst analyst(*m_device);
        const Levels levels =
            levelsOf(analyst, placed.plane, colourSamplesOf(placed.plane.shape), 5);
        const double tolerance = isInteger(pixels) ? 0 : 0.1;
        QVERIFY(std::abs(levels.limits.low - sorted[sorted.size() / 20]) <= tolerance);
        QVERIFY(std::abs(levels.limits.high - sorted[sorted.size() - 1 - sorted.size() / 20])
                <= tolerance);
        QCOMPARE(levels.tally.high, sorted.back());
        QCOMPARE(levels.tally.count, double(sorted.size()));
        QCOMPARE(std::accumulate(levels.counts.begin(), levels.counts.end(), 0.0),
                 double(sorted.size()));
    }

    void countsAreThoseOfTheDefinition_data() { percentilesAreThoseOfTheSortedValues_data(); }

    void countsAreThoseOfTheDefinition()
    {
        QFETCH(QString, type);
        const Image image =
            noise({1031, 517, 1, *pixelTypeNames.find(type.toStdString())}, 1, 2)[0];
        const Placed placed(*m_device, image);
        Analyst analyst(*m_device);
        const Levels levels = levelsOf(analyst, placed.plane, {}, 0);
        Tally tally;
        std::vector<double> counts(levels.bins.count + 2);
        for (const double value : image.values) {
            tally.add(value);
            ++counts[levels.bins.slotOf(value)];
        }
        QCOMPARE(levels.counts, counts);
        QCOMPARE(std::pair(levels.tally.low, levels.tally.high), std::pair(tally.low, tally.high));
        QCOMPARE(levels.tally.rms(), tally.rms());
    }

    void aSparsePlaneKeepsItsWholeRange()
    {
        Image image(100, 100, 1, "float32");
        image.values[7] = 9;
        image.values[8] = NAN;
        image.values[9] = INFINITY;
        Analyst analyst(*m_device);
        const Levels levels = levelsOf(analyst, Placed(*m_device, image).plane, {}, 1);
        QCOMPARE(std::pair(levels.limits.low, levels.limits.high), std::pair(0.0, 9.0));
        QCOMPARE(levels.tally.count, 9998.0);
    }

    void differencesAndLinesAreOfTrueValues()
    {
        const Placed first(*m_device, parseImage("1 2 3; 4 5 4000000001", "uint32"));
        const Placed second(*m_device, parseImage("2 2 2; 2 2 255", "uint8"));
        Analyst analyst(*m_device);
        QCOMPARE(analyst.values(analyst.difference(first.plane, second.plane), {0, 0, 3, 2}),
                 std::vector<double>({-1, 0, 1, 2, 3, 3999999746}));
        const std::vector<double> line = analyst.line(first.plane, {0.5, 0.1, 1, 0.5}, 4);
        QCOMPARE(std::vector(line.begin(), line.end() - 1),
                 std::vector<double>({1, 2, 4000000001}));
        QVERIFY(std::isnan(line[3]));
    }
};

QTEST_GUILESS_MAIN(TestAnalysis)
#include "tst_analysis.moc"
