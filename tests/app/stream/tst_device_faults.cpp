#include "app/stream/file_export.h"
#include "gpu/lab/race.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"
#include "tests/support/recording_device.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

void exportTo(const std::string& path, Device& device, const Input& input, const Recipe& recipe,
              const Strategy& strategy)
{
    const SourcePointer source = openSource(input);
    OutputRequest request = planOutput(source, recipe);
    request.path = path;
    request.replaces = true;
    const auto writer = openWriter(request);
    for (FileExport run(device, source, recipe, strategy, *writer);
         !run.advance(std::chrono::milliseconds(50));) { }
}

// Leaves about so many bytes of the GPU free.
class Hog {
public:
    Hog(Device& device, std::size_t spared)
        : m_queue(device.queue()), m_memory(device.memory(MemoryKind::Plain))
    {
        for (std::size_t piece = std::size_t(1) << 34; piece >= 2 << 20;) {
            if (device.freeBytes() < spared + piece
                || !messageFrom<OutOfMemory>([&] {
                        m_pieces.emplace_back(*m_memory, *m_queue, Place::Device, Lifetime::Long)
                            .reserveBytes(piece);
                    }).isEmpty())
                piece /= 2;
        }
    }

private:
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    std::vector<Buffer> m_pieces;
};

} // namespace

class TestDeviceFaults : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void eachCallFailsInTurn_data()
    {
        QTest::addColumn<QString>("strategy");
        QTest::addColumn<QString>("options");
        for (const auto family : {allStrategies(), gridStrategies()}) {
            for (const Strategy& strategy : family) {
                for (const char* options :
                     {"--scale 2 --edges thin --pyramid 2", "--scale 2 --reduce mean"})
                    QTest::addRow("%s %s", strategy.name.c_str(), options)
                        << strategy.name.c_str() << options;
            }
        }
    }

    void eachCallFailsInTurn()
    {
        QFETCH(QString, strategy);
        QFETCH(QString, options);
        const Strategy chosen = strategyNamed(strategy.toStdString());
        const Recipe recipe = parseRecipe(options.toStdString());
        const HostStack slices({6, 5, 1, PixelType::Float32}, 2);
        const Folder folder;
        std::vector<std::function<void(Device&)>> jobs{[&](Device& device) {
            Lane lane(device, recipe, chosen, slices.batch());
            for (int rounds = 0; rounds < 2;) // They have each kind of pass.
                rounds += lane.runSlot(Seconds(0), 0);
        }};
        if (!chosen.holdsGrids())
            jobs.emplace_back([&](Device& device) {
                exportTo(folder.path("out.tif"), device, "sample:noise:6x5x2:float32", recipe,
                         chosen);
            });
        for (const auto& job : jobs) {
            RecordingDevice device;
            for (int call = 0;; ++call) {
                folder.write("out.tif", "precious");
                device.callsUntilFailure = call;
                const QString message = messageFrom<DeviceError>([&] { job(device); });
                QVERIFY(device.liveBlocks.empty());
                QCOMPARE(device.badFrees, 0);
                if (std::exchange(device.callsUntilFailure, -1) >= 0) { // The job has fewer calls.
                    QVERIFY(call > 10 && message.isEmpty());
                    break;
                }
                VERIFY_CONTAINS(message, "on demand");
                QCOMPARE(folder.names(), QStringList{"out.tif"});
                QCOMPARE(contentsOf(folder.path("out.tif")), "precious");
                job(device);
            }
        }
    }

    void withLittleMemoryBatchesShrink()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("Only a GPU's memory can be filled safely.");
        const HostStack slices = readFirstPlanes(*openSource("sample:phantom"), SIZE_MAX);
        const auto raceOnce = [&] {
            Race race(*m_device, parseRecipe("--scale 8 --edges thin --reduce max"),
                      allStrategies().last(1), slices.batch());
            while (!race.isComplete())
                race.advance();
            return race.comparison().lanes[0];
        };
        const LaneResult roomy = raceOnce();
        constexpr std::size_t spared = 200'000'000;
        const Hog hog(*m_device, spared);
        const LaneResult tight = raceOnce();
        QVERIFY(roomy.peakBytes > spared && tight.peakBytes < spared);
        QCOMPARE(tight.digest, roomy.digest);
    }

    void withNoMemoryTheCauseIsSaidAndTheNextJobWorks()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("Only a GPU's memory can be filled safely.");
        const Recipe recipe = parseRecipe("--scale 16 --reduce max");
        const HostStack slices = readFirstPlanes(*openSource("sample:phantom"), 1'000'000);
        const Folder folder;
        const auto exportOnce = [&] {
            exportTo(folder.path("out.npy"), *m_device, "sample:phantom", recipe,
                     strategyNamed("fastest"));
        };
        const std::array lanes{strategyNamed("per-iteration"), strategyNamed("preallocated")};
        Race race(*m_device, recipe, lanes, slices.batch());
        while (!race.isComplete())
            race.advance();
        {
            const Hog hog(*m_device, 0);
            const auto raceOn = [&] {
                for (const int last = race.rounds() + 2; race.rounds() < last;)
                    race.advance();
            };
            VERIFY_CONTAINS(messageFrom<DeviceError>(raceOn), "out of memory");
            VERIFY_CONTAINS(messageFrom<OutOfMemory>(exportOnce), "Lower the output size");
            QVERIFY(folder.names().isEmpty());
        }
        exportOnce();
        QCOMPARE(openSource(folder.path("out.npy"))->info().shape.width, 4096);
    }
};

QTEST_GUILESS_MAIN(TestDeviceFaults)
#include "tst_device_faults.moc"
