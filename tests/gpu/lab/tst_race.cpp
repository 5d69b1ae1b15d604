#include "gpu/lab/lane_picture.h"
#include "gpu/lab/race.h"
#include "gpu/options/recipe_options.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestRace : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    std::string digestOf(const Stack& stack)
    {
        Digest digest;
        Pipeline(*m_device, {}, {}).push(hostStackOf(stack).batch(), digest);
        return digest.text();
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void lanesReportTheirRealOutputAndCounts_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("each slice") << "--scale 2 --edges magnitude";
        QTest::newRow("reduced") << "--scale 2 --edges magnitude --reduce mean";
    }

    void lanesReportTheirRealOutputAndCounts()
    {
        QFETCH(QString, options);
        const Recipe recipe = parseRecipe(options.toStdString());
        const Stack stack = noise({50, 40, 1, PixelType::UInt16}, 12, 1);
        const HostStack slices = hostStackOf(stack);
        Race race(*m_device, recipe, allStrategies(), slices.batch());
        while (!race.isComplete())
            race.step(Seconds(0)); // The shortest slots, so that every pass is cut into pieces.

        const bool uploads = m_device->capabilities().place == Place::Device;
        const std::string expected = digestOf(run(*m_device, recipe, stack));
        const Comparison comparison = race.comparison();
        QCOMPARE(comparison.lanes.size(), allStrategies().size());
        for (const LaneResult& lane : comparison.lanes) {
            const bool allocates = lane.strategy.allocation == Allocation::EveryIteration;
            QCOMPARE(lane.digest, expected);
            QVERIFY(lane.samples >= leastSamples);
            QVERIFY(0 < lane.wall.low && lane.wall.low <= lane.wall.median
                    && lane.wall.median <= lane.wall.high);
            QCOMPARE(lane.counts.allocations, allocates ? 12U * (uploads ? 3 : 2) : 0U);
            QCOMPARE(lane.counts.frees, lane.counts.allocations);
            QCOMPARE(lane.counts.bytesUploaded, uploads ? 12U * 50 * 40 * 2 : 0U);
            QCOMPARE(lane.counts.bytesDownloaded, 0U);
            QCOMPARE(lane.phases[Phase::Allocate] > 0, allocates);
            QCOMPARE(lane.phases[Phase::Free] > 0, allocates);
            QCOMPARE(lane.phases[Phase::Upload] > 0, uploads);
            QVERIFY(lane.phases[Phase::Compute] > 0);
        }
    }

    void aDigestSeesEveryBitButThoseOfNan()
    {
        QCOMPARE(digestOf({parseImage("1 nan")}), digestOf({parseImage("1 -nan")}));
        QVERIFY(digestOf({parseImage("1 2")}) != digestOf({parseImage("1 2.0000000000000004")}));
        QVERIFY(digestOf({parseImage("1 2")}) != digestOf({parseImage("1; 2")}));
    }

    void aPictureShowsItsLapsSumSoFar()
    {
        const HostStack slices =
            hostStackOf({parseImage("1"), parseImage("10"), parseImage("100")});
        LanePicture picture(*m_device, {.reduce = Reduction::Sum}, {}, slices.batch());
        Collector shown;
        for (const double step : {0.0, 0.5, 1.5, 2.0}) {
            picture.advance(step);
            picture.show(shown);
        }
        VERIFY_NO(bitDifference(shown.results, {parseImage("1"), parseImage("1"), parseImage("111"),
                                                parseImage("11")}));
        QCOMPARE(picture.lap(), 1);
        QCOMPARE(picture.slice(), 1);
    }

    void slowdownGivesThirtySlicesASecond()
    {
        QCOMPARE(slowdownFor(29e-6, 2), 1100);
        QCOMPARE(slowdownFor(1, 2), 4);
    }
};

QTEST_GUILESS_MAIN(TestRace)
#include "tst_race.moc"
