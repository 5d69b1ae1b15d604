#include "gpu/engine/meter.h"
#include "gpu/engine/staged_input.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/recording_device.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestPipeline : public QObject {
    Q_OBJECT

    const Recipe m_recipe = parseRecipe("--scale 2 --edges magnitude --reduce sum");
    const HostStack m_slices{{10, 10, 1, PixelType::Float64}, 20};
    NullSink m_nowhere;

    // The calls for one slice in the middle of the loop.
    std::string callsInLoop(RecordingDevice& device, const char* strategy)
    {
        StagedInput input(device, strategyNamed(strategy));
        Pipeline pipeline(device, m_recipe, strategyNamed(strategy));
        const Batch slices = input.stage(m_slices.batch());
        pipeline.push(slices.part(0, 5), m_nowhere);
        device.takeLog();
        pipeline.push(slices.part(5, 1), m_nowhere);
        return device.takeLog();
    }

private slots:
    void thePairDiffersOnlyInAllocation()
    {
        RecordingDevice device;
        const std::string work = "upload resize edges reduce wait";
        QCOMPARE(callsInLoop(device, "preallocated"), work);
        QCOMPARE(callsInLoop(device, "per-iteration"),
                 "allocate allocate allocate " + work + " free free free");
    }

    void eachStrategyDoesWhatItsNameSays_data()
    {
        QTest::addColumn<QString>("calls");
        QTest::newRow("round-trip")
            << "allocate allocate allocate upload resize edges reduce download wait free free free";
        QTest::newRow("pool") << "pool pool pool upload resize edges reduce free free free wait";
        QTest::newRow("streamed") << "after upload mark after resize edges reduce mark";
        QTest::newRow("resident") << "resize edges reduce";
        QTest::newRow("graph") << "[ resize edges reduce ] replay";
        QTest::newRow("fastest") << "resize+edges+reduce";
        QTest::newRow("preallocated+wait=no") << "upload resize edges reduce";
        QTest::newRow("pool+allocate=default-pool+fuse=yes")
            << "default-pool upload resize+edges+reduce free wait";
    }

    void eachStrategyDoesWhatItsNameSays()
    {
        QFETCH(QString, calls);
        RecordingDevice device;
        QCOMPARE(QString::fromStdString(callsInLoop(device, QTest::currentDataTag())), calls);
    }

    void aGraphIsBuiltDuringSetUp()
    {
        RecordingDevice device;
        StagedInput input(device, strategyNamed("graph"));
        Pipeline pipeline(device, m_recipe, strategyNamed("graph"));
        const Batch slices = input.stage(m_slices.batch());
        QCOMPARE(pipeline.prepare(slices), 20);
        QCOMPARE(std::ranges::count(device.log, "reduce"), 20);
        device.takeLog();
        pipeline.push(slices, m_nowhere);
        QCOMPARE(device.takeLog(), "replay");
    }

    void fastestStreamsWhatDoesNotFit()
    {
        RecordingDevice device;
        device.mostBytes = 20 * 800;
        QCOMPARE(StagedInput(device, strategyNamed("fastest")).stage(m_slices.batch()).first.place,
                 Place::Host);
        QCOMPARE(device.takeLog(), "pin free");
    }

    void turningAKnobNamesTheClosestStrategy()
    {
        const auto knob = [](std::string_view name) {
            return *std::ranges::find(allKnobs(), name, &Knob::name);
        };
        const Strategy pinned = turned(strategyNamed("preallocated"), knob("host"), 1);
        QCOMPARE(pinned.name, "preallocated+host=pinned");
        QCOMPARE(pinned.summary, "Allocates once, before the loop; pinned memory");
        QVERIFY(strategyNamed(pinned.name) == pinned);
        QCOMPARE(turned(strategyNamed("preallocated"), knob("allocate"), 0).name, "per-iteration");
        QCOMPARE(turned(strategyNamed("preallocated"), knob("allocate"), 2).name,
                 "pool+allocate=default-pool");
        VERIFY_CONTAINS(messageFrom<UsageError>([] { strategyNamed("pool+rows=wide"); }),
                        "packed, pitched");
    }

    void preallocatedAllocatesNothingInTheLoop()
    {
        RecordingDevice device;
        Pipeline pipeline(device, parseRecipe("--scale 2 --edges thin --reduce mean --type same"),
                          strategyNamed("preallocated"));
        pipeline.prepare(m_slices.shape(), m_slices.count(), Place::Host);
        QCOMPARE(device.takeLog(), "allocate allocate allocate allocate allocate");
        for (int pass = 0; pass < 3; ++pass) {
            pipeline.restart();
            pipeline.push(m_slices.batch(), m_nowhere);
            pipeline.finish(m_nowhere);
        }
        QCOMPARE(std::ranges::count(device.log, "upload"), 60);
        QCOMPARE(std::ranges::count(device.log, "clear"), 3);
        QCOMPARE(std::ranges::count(device.log, "allocate"), 0);
        QCOMPARE(std::ranges::count(device.log, "free"), 0);
    }

    void perIterationFreesAllItAllocates()
    {
        RecordingDevice device;
        Pipeline pipeline(device, parseRecipe("--scale 2 --edges magnitude"),
                          strategyNamed("per-iteration"));
        for (int i = 0; i < m_slices.count(); ++i) {
            pipeline.push(m_slices.batch().part(i, 1), m_nowhere);
            QVERIFY(device.liveBlocks.empty());
        }
        QCOMPARE(std::ranges::count(device.log, "allocate"), 60);
        QCOMPARE(std::ranges::count(device.log, "free"), 60);
        QCOMPARE(device.badFrees, 0);
    }

    void fastestFusesWhatTheDeviceCanAndBatches()
    {
        for (const bool fuses : {true, false}) {
            RecordingDevice device;
            device.fuses = fuses;
            Pipeline pipeline(device, m_recipe, strategyNamed("fastest+in-flight=1"));
            pipeline.prepare(m_slices.shape(), m_slices.count(), Place::Host);
            device.takeLog();
            pipeline.push(m_slices.batch(), m_nowhere);
            pipeline.drain();
            QCOMPARE(device.takeLog(), fuses ? "upload clear resize+edges+reduce wait"
                                             : "upload clear resize edges reduce wait");
        }
    }

    void batchesStayWithinTheDevicesBudget()
    {
        RecordingDevice device;
        Meter meter(device);
        Pipeline pipeline(meter, parseRecipe("--scale 20"), strategyNamed("fastest"));
        pipeline.push(m_slices.batch(), m_nowhere);
        QVERIFY(meter.peakBytes() <= device.capabilities().batchBytes);
        QCOMPARE(std::ranges::count(device.log, "resize"), 7); // Three planes fit at a time.
    }

    void batchesShrinkWhenMemoryIsShort()
    {
        RecordingDevice device;
        device.mostBytes = 3 * 3200;
        Pipeline pipeline(device, parseRecipe("--scale 2"), strategyNamed("fastest"));
        QCOMPARE(pipeline.prepare(m_slices.batch()), 2);
        pipeline.push(m_slices.batch(), m_nowhere);
        QCOMPARE(std::ranges::count(device.log, "resize"), 10);
    }

    void residentInputIsNotUploaded()
    {
        RecordingDevice device;
        Batch resident = m_slices.batch();
        resident.first.place = Place::Device;
        Pipeline(device, m_recipe, strategyNamed("preallocated")).push(resident, m_nowhere);
        QCOMPARE(std::ranges::count(device.log, "resize"), 20);
        QCOMPARE(std::ranges::count(device.log, "upload"), 0);
    }

    void buffersGrowToTheLargestPlaneAndAreThenReused()
    {
        RecordingDevice device;
        Pipeline pipeline(device, parseRecipe("--scale 2"), strategyNamed("preallocated"));
        const auto allocationsFor = [&](int side) {
            device.takeLog();
            pipeline.push(HostStack({side, side, 1, PixelType::UInt8}, 1).batch(), m_nowhere);
            return std::ranges::count(device.log, "allocate");
        };
        QCOMPARE(allocationsFor(8), 2);
        QCOMPARE(allocationsFor(16), 2);
        QCOMPARE(allocationsFor(8), 0);
        QCOMPARE(allocationsFor(16), 0);
    }

    void theMeterCountsAlwaysAndMarksOnlyWhenTiming()
    {
        RecordingDevice device;
        Meter meter(device);
        Pipeline pipeline(meter, parseRecipe("--scale 2"), strategyNamed("per-iteration"));
        pipeline.push(m_slices.batch(), m_nowhere);
        const Counts counts = meter.takeReading().counts;
        QCOMPARE(counts.allocations, 40U);
        QCOMPARE(counts.frees, 40U);
        QCOMPARE(counts.bytesUploaded, 20U * 800);
        QCOMPARE(counts.bytesDownloaded, 0U);
        QCOMPARE(meter.peakBytes(), 800U + 3200);
        QCOMPARE(std::ranges::count(device.log, "mark"), 0);

        meter.startTiming();
        device.takeLog();
        pipeline.push(m_slices.batch().part(0, 1), m_nowhere);
        QCOMPARE(device.takeLog(),
                 "allocate allocate mark upload mark mark resize mark wait free free");
    }

    void tooLargeAResultIsRefusedBeforeAnyWork()
    {
        RecordingDevice device;
        Pipeline pipeline(device, parseRecipe("--size 100000x100000"), strategyNamed("fastest"));
        VERIFY_CONTAINS(
            messageFrom<OutOfMemory>([&] { pipeline.push(m_slices.batch(), m_nowhere); }),
            "80000 MB");
        QVERIFY(device.log.empty());
    }
};

QTEST_GUILESS_MAIN(TestPipeline)
#include "tst_pipeline.moc"
