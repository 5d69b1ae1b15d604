#include "gpu/engine/staged_input.h"
#include "gpu/lab/budget.h"
#include "gpu/lab/lane_picture.h"
#include "gpu/lab/sweep.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/recording_device.h"
#include "tests/support/stacks.h"

#include <sys/resource.h>

#include <random>
#include <thread>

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
        for (const char* edges : {"none", "magnitude", "threshold", "thin"}) {
            for (const auto& reduction : reductionNames.entries) {
                const std::string options = "--scale 2 --edges " + std::string(edges) + " --reduce "
                                            + std::string(reduction.name);
                QTest::newRow(options.c_str()) << options.c_str();
            }
        }
    }

    void lanesReportTheirRealOutputAndCounts()
    {
        QFETCH(QString, options);
        const Recipe recipe = parseRecipe(options.toStdString());
        const Stack stack = noise({50, 40, 1, PixelType::UInt16}, 12, 1);
        const HostStack slices = hostStackOf(stack);
        const std::vector<Strategy> strategies = strategiesFor(m_device->capabilities());
        Race race(*m_device, recipe, strategies, slices.batch());
        while (!race.isComplete())
            race.advance(Seconds(0)); // The shortest slots, so that every pass is cut into pieces.

        const bool isGpu = m_device->capabilities().place == Place::Device;
        const std::string expected = digestOf(run(*m_device, recipe, stack));
        const Comparison comparison = race.comparison();
        QCOMPARE(comparison.lanes.size(), isGpu ? 8U : 3U);
        for (const LaneResult& lane : comparison.lanes) {
            const bool allocates = lane.strategy.allocation != Allocation::Once;
            const bool uploads = isGpu && lane.strategy.input == Residence::Host;
            const unsigned buffers = uploads + 1 + !options.contains("--edges none");
            QCOMPARE(lane.digest, expected);
            QVERIFY(lane.samples >= leastSamples);
            QVERIFY(0 < lane.wall.low && lane.wall.low <= lane.wall.median
                    && lane.wall.median <= lane.wall.high);
            QVERIFY(lane.onceSamples >= leastSamples && lane.once.median > lane.setupSeconds);
            QCOMPARE(lane.droppedSamples, 0);
            QVERIFY(allocates ? lane.counts.allocations >= 12U * buffers
                              : lane.counts.allocations == 0);
            QCOMPARE(lane.counts.frees, lane.counts.allocations);
            QCOMPARE(lane.counts.bytesUploaded, uploads ? 12U * 50 * 40 * 2 : 0U);
            QCOMPARE(lane.counts.bytesDownloaded > 0, lane.strategy.downloads);
            QCOMPARE(lane.phases[Phase::Allocate] > 0, allocates);
            QCOMPARE(lane.phases[Phase::Free] > 0, allocates);
            QCOMPARE(lane.phases[Phase::Upload] > 0, uploads);
            QVERIFY(lane.phases[Phase::Compute] > 0);
            QCOMPARE(memoryOverTime(*lane.trace).size(), 1 + 2 * lane.counts.allocations);
        }
    }

    // Large enough planes that a missing wait between two queues would show.
    void noSettingOfTheKnobsChangesTheResult()
    {
        const HostStack slices = hostStackOf(noise({600, 500, 1, PixelType::Float32}, 9, 1));
        const auto digestUnder = [&](const Recipe& recipe, const Strategy& strategy) {
            StagedInput input(*m_device, strategy);
            Pipeline pipeline(*m_device, recipe, strategy);
            const Batch staged = input.stage(slices.batch());
            Digest digest;
            NullSink nowhere;
            pipeline.push(staged, nowhere);
            pipeline.push(staged, digest);
            pipeline.finish(digest);
            pipeline.drain();
            return digest.text();
        };
        std::mt19937 random(1);
        for (const char* options :
             {"", "--scale 1.5 --edges thin", "--scale 1.5 --edges magnitude --reduce sum"}) {
            const std::string expected = digestUnder(parseRecipe(options), {});
            for (int tried = 0; tried < 30;) {
                Strategy strategy;
                for (const Knob& knob : allKnobs())
                    strategy =
                        turned(strategy, knob, static_cast<int>(random() % knob.settings.size()));
                if (!whyUnsupported(strategy, m_device->capabilities()).empty())
                    continue;
                ++tried;
                QVERIFY2(digestUnder(parseRecipe(options), strategy) == expected,
                         (strategy.name + " " + options).c_str());
            }
        }
    }

    void aLaneThatDoesNotFitSaysSoAndTheOthersRunOn()
    {
        RecordingDevice device;
        device.mostBytes = 4000;
        const HostStack slices({10, 10, 1, PixelType::Float64}, 20);
        const std::array strategies{strategyNamed("resident"), strategyNamed("graph+allocate=pool"),
                                    strategyNamed("preallocated")};
        Race race(device, parseRecipe("--scale 2"), strategies, slices.batch());
        while (!race.isComplete())
            race.advance();
        const Comparison comparison = race.comparison();
        QCOMPARE(comparison.lanes[0].problem, "The recorder is full.");
        VERIFY_CONTAINS(comparison.lanes[1].problem.c_str(), "must allocate once");
        QVERIFY(comparison.lanes[2].samples >= leastSamples);
    }

    void lanesHoldMemoryOnlyInTurn()
    {
        RecordingDevice device;
        const HostStack slices({10, 10, 1, PixelType::Float64}, 20);
        const std::array strategies{strategyNamed("resident"), strategyNamed("fastest")};
        Race race(device, parseRecipe("--scale 2"), strategies, slices.batch());
        device.mostBytes = 20'000; // fastest would stream, were it to choose only now.
        int idleSteps = 0;
        while (!race.isComplete()) {
            race.advance(Seconds(0));
            idleSteps += device.liveBlocks.empty();
        }
        QCOMPARE(idleSteps, 2 * race.rounds());
        QCOMPARE(race.comparison().lanes[1].counts.bytesUploaded, 0U);
    }

    void pageFaultsCountAsAllocation()
    {
        if (m_device->capabilities().place != Place::Host)
            QSKIP("A GPU's memory is mapped when it is allocated.");
        const auto faults = [] {
            rusage usage{};
            getrusage(RUSAGE_SELF, &usage);
            return usage.ru_minflt;
        };
        constexpr std::size_t bytes = 64 << 20;
        Meter meter(*m_device);
        const auto queue = meter.queue();
        const auto memory = meter.memory(MemoryKind::Plain);
        const auto faultsOfFirstUse = [&] {
            Buffer buffer(*memory, *queue, Place::Host, Lifetime::Brief);
            std::byte* const data = buffer.reserveBytes(bytes);
            const long before = faults();
            for (std::size_t at = 0; at < bytes; at += 4096)
                static_cast<volatile std::byte*>(data)[at] = {};
            return faults() - before;
        };
        const long plain = faultsOfFirstUse();
        meter.startTiming();
        QVERIFY(4 * faultsOfFirstUse() < plain);
    }

    void aWindowDropsAStalledPassWholeAndCountsIt()
    {
        RecordingDevice device;
        const HostStack slices({4, 4, 1, PixelType::Float32}, 10);
        const Recipe recipe = parseRecipe("--smooth 1");
        for (const Venue venue : {Venue::Window, Venue::Command}) {
            int launches = 0;
            // The fifth slice of every pass stalls.
            device.onLaunch = [&] {
                std::this_thread::sleep_for(
                    std::chrono::milliseconds(++launches % 10 == 5 ? 3 : 0));
            };
            Lane lane(device, recipe, strategyNamed("preallocated"), slices.batch(), venue);
            while (!lane.isComplete())
                lane.runSlot(slotLength, 0);
            QCOMPARE(lane.result().droppedSamples >= leastSamples, venue == Venue::Window);
            QVERIFY(lane.result().wall.low >= 0.003); // What is kept has not been adjusted.
        }
    }

    void aBudgetTakesFewerSlicesOnlyIfItMust()
    {
        const HostStack slices = hostStackOf(noise({20, 20, 1, PixelType::UInt8}, 40, 1));
        const auto countWithin = [&](double seconds) {
            return slicesWithin(Seconds(seconds), *m_device, parseRecipe("--scale 2"),
                                allStrategies().last(1), slices.batch())
                .count();
        };
        QCOMPARE(countWithin(1e6), 40);
        QCOMPARE(countWithin(1e-9), 1);
    }

    void aSweepRacesAtEachPoint()
    {
        const HostStack slices = hostStackOf(noise({20, 20, 1, PixelType::UInt8}, 6, 1));
        Sweeper sweeper(*m_device, parseRecipe("--scale 2"),
                        {strategyNamed("per-iteration"), strategyNamed("fastest")}, slices.batch(),
                        SweepAxis::SliceCount);
        while (!sweeper.sweep().isComplete)
            sweeper.advance();
        std::vector<int> counts;
        for (const SweepPoint& point : sweeper.sweep().points) {
            counts.push_back(point.at);
            QVERIFY(point.perSlice.at(0).median > 0 && point.perSlice.at(1).median > 0);
        }
        QCOMPARE(counts, std::vector({1, 2, 4, 6}));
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
        LanePicture picture(*m_device, recipeOf("reduce(sum)"), {}, slices.batch());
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
