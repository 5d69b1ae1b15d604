#include "app/io/host_slices.h"
#include "gpu/lab/lane_picture.h"
#include "gpu/lab/race.h"
#include "gpu/lab/verdict.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/recording_device.h"
#include "tests/support/stacks.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/check.h"
#endif

#include "tests/gpu/backends/accuracy.h"
#include <set>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// In float64, each width has a pitch of its own. One size comes twice, and the largest is not
// first.
struct Grids {
    explicit Grids(PixelType type = PixelType::Float64, int samples = 1)
    {
        for (const int width : {65, 323, 17, 129, 257, 193}) {
            const Stack run =
                noise({width, 90 - width / 5, samples, type}, width == 129 ? 2 : 1, width);
            planes.insert(planes.end(), run.begin(), run.end());
            runs.push_back(stacks.emplace_back(hostStackOf(run)).batch());
        }
    }

    Slices slices() const { return Slices(runs); }

    Stack planes;
    std::vector<HostStack> stacks;
    std::vector<Batch> runs;
};

std::vector<Strategy> bothFamiliesOn(const Device& device)
{
    std::vector<Strategy> strategies = strategiesFor(device.capabilities());
    strategies.insert(strategies.end(), gridStrategies().begin(), gridStrategies().end());
    for (const char* name : {"streamed+result=host", "graph+input=host", "graph+batch=yes",
                             "grids-one-launch+rows=packed"})
        strategies.push_back(strategyNamed(name));
    std::erase_if(strategies, [&](const Strategy& any) {
        return !whyUnsupported(any, device.capabilities()).empty();
    });
    return strategies;
}

LaneResult laneTaking(const char* name, double microseconds)
{
    LaneResult lane;
    lane.strategy = strategyNamed(name);
    lane.samples = lane.timedSamples = leastSamples;
    lane.once = lane.wall = {microseconds * 1e-6, microseconds * 0.99e-6, microseconds * 1.01e-6};
    lane.digest = "same";
    lane.arrays = {{0, 0, 1000, 400, lane.strategy.layout == Layout::Pitched ? 500U : 400U}};
    return lane;
}

} // namespace

class TestRagged : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    // Plane by plane and level by level, with nothing that knows of ragged stacks or pyramids.
    Stack expectedOf(const Recipe& recipe, Stack planes)
    {
        for (const Recipe& step : stepsOf(recipe, hostStackOf({planes[0]}).shape())) {
            Stack results =
                step.reduces() ? run(*m_device, step, std::exchange(planes, {})) : Stack();
            for (const Image& plane : planes) {
                results.push_back(step.levels() > 1 ? plane : run(*m_device, step, {plane})[0]);
                for (int level = 1; level < step.levels(); ++level)
                    results.push_back(run(*m_device, "--scale 0.5", {results.back()})[0]);
            }
            planes = std::move(results);
        }
        return planes;
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void everyStrategyGivesEachPlanesOwnResult_data()
    {
        QTest::addColumn<int>("samples");
        for (const char* options :
             {"--type float64", "--scale 1.5 --edges thin",
              "--smooth 1 --stencil I(1,S)-I(0,0) --param S=1 --border valid --edges magnitude",
              "--pyramid 3", "--stencil 99*I(0,0) --pyramid 4 --type int16",
              "--size 100x70 --edges magnitude --reduce sum",
              "--size 50x200 --reduce mean --pyramid 3 --type float32"})
            QTest::newRow(options) << 1;
        QTest::newRow("--scale 0.3 --edges threshold") << 3;
    }

    void everyStrategyGivesEachPlanesOwnResult()
    {
        QFETCH(int, samples);
        const Grids grids(samples == 1 ? PixelType::Float64 : PixelType::UInt8, samples);
        const Recipe recipe = parseRecipe(QTest::currentDataTag());
        const Stack expected = expectedOf(recipe, grids.planes);
        for (const Strategy& strategy : bothFamiliesOn(*m_device)) {
            const auto loop = makeLoop(*m_device, recipe, strategy, grids.slices());
            loop->prepare();
            NullSink nowhere;
            loop->push(0, grids.slices().count(), nowhere);
            loop->restart();
            Collector collector;
            loop->push(0, 4, collector); // This ends inside a run.
            loop->push(4, 3, collector);
            loop->finish(collector);
            loop->drain();
            const std::string difference = bitDifference(collector.results, expected);
            QVERIFY2(difference.empty(), (strategy.name + ": " + difference).c_str());
        }
    }

    void aRaceHasEveryPlaneAndAllocatesOnlyWhereItSays()
    {
        const Grids grids;
        const Recipe recipe = parseRecipe("--scale 1.5 --pyramid 2");
        Race race(*m_device, recipe, bothFamiliesOn(*m_device), grids.slices());
        while (!race.isComplete())
            race.advance();
        const Comparison comparison = race.comparison();
        QCOMPARE(comparison.slices, 7);
        QVERIFY(judge(comparison).identical);
        for (const LaneResult& lane : comparison.lanes) {
            QVERIFY(lane.runs());
            QVERIFY2((lane.counts.allocations == 0)
                         == (lane.strategy.allocation == Allocation::Once),
                     lane.strategy.name.c_str());
            QCOMPARE(lane.arrays.size(), lane.strategy.holdsGrids() ? 21U : 0U);
        }
    }

    void manySizesNeedNoMoreMemoryThanTheLargest()
    {
        Meter meter(*m_device);
        const Recipe recipe = parseRecipe("--scale 1.7 --smooth 1");
        Pipeline pipeline(meter, recipe, strategyNamed("preallocated"));
        for (int width = 3000; width > 0; width -= 37) {
            const Stack plane = noise({width, 9, 1, PixelType::Float32}, 1, width);
            Collector result;
            pipeline.push(hostStackOf(plane).batch(), result);
            QCOMPARE(meter.takeReading().counts.allocations > 0, width == 3000);
            VERIFY_NO(bitDifference(result.results, run(*m_device, recipe, plane)));
        }
    }

    void planesOfDifferentSizesAreNotReduced()
    {
        const Grids grids;
        VERIFY_CONTAINS(messageFrom<UsageError>([&] {
                            Race(*m_device, parseRecipe("--reduce sum"), allStrategies(),
                                 grids.slices());
                        }),
                        "--size");
    }

    void eachLaneOfGridsDoesWhatItsNameSays_data()
    {
        QTest::addColumn<QString>("calls");
        QTest::addColumn<int>("blocks");
        const QString launches = "smooth edges smooth edges wait";
        QTest::newRow("grids-per-pass")
            << "allocate allocate allocate allocate " + launches + " free free free free" << 2;
        QTest::newRow("grids-once") << launches << 6;
        QTest::newRow("grids-table") << "smooth[1] edges[1] smooth[1] edges[1] wait" << 7;
        QTest::newRow("grids-one-launch")
            << "smooth[2] edges[2] wait" << 7; // One holds the tables.
        QTest::newRow("slab-padded") << launches << 1;
        QTest::newRow("slab-packed") << launches << 1;
    }

    void eachLaneOfGridsDoesWhatItsNameSays()
    {
        RecordingDevice device;
        const Grids grids;
        const auto loop =
            makeLoop(device, parseRecipe("--smooth 1 --edges magnitude"),
                     strategyNamed(QTest::currentDataTag()), grids.slices().part(0, 2));
        device.takeLog();
        NullSink nowhere;
        loop->push(0, loop->prepare(), nowhere);
        loop->drain();
        QTEST(QString::fromStdString(device.takeLog()), "calls");
        QTEST(static_cast<int>(device.liveBlocks.size()), "blocks");
    }

    void eachArrayOfTheSampleHasAPitchOfItsOwn()
    {
        const HostSlices sample(*openSource("sample:ragged"), SIZE_MAX);
        std::set<std::uint64_t> pitches;
        for (const GridArray& array :
             makeLoop(*m_device, {}, strategyNamed("grids-once"), sample.slices())->arrays()) {
            pitches.insert(array.pitch);
            QVERIFY(array.paddingBytes() > 0);
#ifdef SLICEWISE_HAS_CUDA
            if (backendUnderTest() == Backend::Cuda) {
                void* data = nullptr;
                std::size_t pitch = 0;
                cuda::check(cudaMallocPitch(&data, &pitch, array.rowBytes, array.rows), "allocate");
                cuda::check(cudaFree(data), "free");
                QCOMPARE(array.pitch, pitch);
            }
#endif
        }
        QCOMPARE(pitches.size(), 12U);
        QCOMPARE(
            totalsOf(
                makeLoop(*m_device, {}, strategyNamed("slab-packed"), sample.slices())->arrays())
                .paddingBytes,
            0U);
    }

    void theVerdictSaysWhatPaddingAndTheTableDid()
    {
        Comparison comparison;
        comparison.slices = 12;
        comparison.lanes = {laneTaking("grids-per-pass", 900), laneTaking("grids-once", 100),
                            laneTaking("grids-table", 110),    laneTaking("grids-one-launch", 40),
                            laneTaking("slab-padded", 100),    laneTaking("slab-packed", 101)};
        VERIFY_CONTAINS(judge(comparison).advice.c_str(),
                        "In a pass, allocating once saves 800 µs; the table "
                        "costs 10.0 µs; one launch saves 70.0 µs; "
                        "padding wastes 100 kB (20%) and makes no measurable difference.");
        comparison.lanes = {laneTaking("slab-padded", 100), laneTaking("slab-packed", 120)};
        VERIFY_CONTAINS(judge(comparison).advice.c_str(),
                        "In a pass, padding wastes 100 kB (20%) and saves 20.0 µs.");
    }

    void aPictureShowsOneLevel()
    {
        const Grids grids;
        const Recipe recipe = parseRecipe("--pyramid 3");
        for (const char* name : {"fastest", "slab-packed"}) {
            LanePicture picture(*m_device, recipe, strategyNamed(name), grids.slices());
            Collector shown;
            picture.advance(1);
            picture.show(shown, 2);
            VERIFY_NO(bitDifference(shown.results, {expectedOf(recipe, {grids.planes[1]})[2]}));
        }
    }
};

QTEST_GUILESS_MAIN(TestRagged)
#include "tst_ragged.moc"
