#include "app/io/host_slices.h"
#include "app/stream/device_cache.h"
#include "app/stream/file_export.h"
#include "app/stream/head_start.h"
#include "app/stream/plane_cache.h"
#include "gpu/core/lru.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <atomic>
#include <cstring>

using namespace slicewise;
using namespace slicewise::test;

namespace {

constexpr int damagedPlane = 77;

// Each plane is filled with its number.
class CountingSource final : public PlaneSource {
public:
    CountingSource(int side, int planes) : reads(planes) { info() = {"", {side, side}, planes}; }

    void read(int index, const Plane& destination) const override
    {
        ++reads[index];
        if (index == damagedPlane)
            throw InputError("Damaged.");
        std::memset(destination.data, index, destination.shape.bytes());
    }

    mutable std::vector<std::atomic<int>> reads;
};

// It finishes only once planes beyond its own are being read.
struct WaitingWriter final : PlaneWriter {
    void write(const Batch& planes) override
    {
        const int later = std::min(written + planes.count, source->info().planes - 1);
        for (int i = 0; i < 5000 && source->reads[later] == 0; ++i)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        overlaps = overlaps && source->reads[later] > 0;
        written += planes.count;
        readAhead = std::max<int>(readAhead, std::ranges::count_if(source->reads, [](auto& n) {
                                                 return n > 0;
                                             }) - written);
    }
    void commit() override { isCommitted = true; }

    std::shared_ptr<CountingSource> source;
    int written = 0;
    int readAhead = 0;
    bool overlaps = true;
    bool isCommitted = false;
};

} // namespace

class TestCaches : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void theLeastRecentlyUsedValueGoesFirst()
    {
        Lru<int, std::unique_ptr<char>> letters;
        for (int key = 0; key < 5; ++key)
            letters.put(key, std::make_unique<char>('a' + key));
        QCOMPARE(**letters.find(0), 'a');
        letters.put(1, std::make_unique<char>('B'));
        QVERIFY(letters.contains(2) && !letters.find(5));

        QCOMPARE(*letters.takeStalest([](int key) { return key != 2; }).value(), 'd');
        QVERIFY(!letters.takeStalest([](int) { return false; }));
        QCOMPARE(*letters.takeStalest().value(), 'c');
        letters.trimTo(2);
        QCOMPARE(*letters.takeStalest().value(), 'a');
        QCOMPARE(*letters.takeStalest().value(), 'B');
        QVERIFY(letters.size() == 0 && !letters.takeStalest());
    }

    void aClosedStackGivesItsMemoryBack()
    {
        if (isSanitized)
            QSKIP("A sanitizer holds on to what is freed.");
        const auto source = std::make_shared<CountingSource>(600, 70);
        readPlanesAlike(*source, 0, stackBytes(*source)); // From now on malloc keeps such blocks.
        const auto megabytesFreedBy = [](auto& holder) {
            const double before = residentMegabytes();
            holder.reset();
            return before - residentMegabytes();
        };
        const double most = 0.9e-6 * static_cast<double>(stackBytes(*source));

        std::optional<HostSlices> raced(std::in_place, *source, stackBytes(*source));
        QVERIFY(megabytesFreedBy(raced) > most);
        std::optional<PlaneCache> cache(std::in_place, source);
        for (int plane = 0; plane < source->info().planes; ++plane)
            cache->get(plane);
        QVERIFY(megabytesFreedBy(cache) > most);
    }

    void memoryForDownloadsLeavesNoHugePagesBehind()
    {
        if (backendUnderTest() != Backend::Cuda
            || !QFile::exists("/sys/kernel/mm/transparent_hugepage"))
            QSKIP("Nothing is downloaded into huge pages here.");
        const auto advisedRanges = [] { return contentsOf("/proc/self/smaps").count(" hg"); };
        const auto queue = m_device->queue();
        const auto memory = m_device->memory(MemoryKind::Pageable);
        const qsizetype before = advisedRanges();
        // malloc maps the first large blocks by themselves, and takes later ones from its heap.
        for (const std::size_t bytes : {20'000'000, 1, 2 << 20, 3'000'000}) {
            Buffer buffer(*memory, *queue, Place::Host, Lifetime::Long);
            std::memset(buffer.reserveBytes(bytes), 1, bytes);
            QCOMPARE(reinterpret_cast<std::uintptr_t>(buffer.data()) % (2 << 20), 0U);
            QCOMPARE(advisedRanges(), before + 1);
            buffer.release();
            QCOMPARE(advisedRanges(), before);
        }
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, memory->allocate(1ULL << 60, Lifetime::Long, *queue));
    }

    void planesAreReadAheadInTheDirectionOfTravel()
    {
        const auto source = std::make_shared<CountingSource>(10, 200);
        PlaneCache cache(source);
        cache.want(cache.pathFrom(2, -2));
        QTRY_VERIFY(cache.find(2) && cache.find(0) && cache.find(198) && cache.find(190));
        QCOMPARE(source->reads[1] + source->reads[4], 0);
        QCOMPARE(cache.get(198)->batch()[0].row<std::uint8_t>(9)[9], 198);
        QCOMPARE(source->reads[198], 1);
    }

    void theHostCacheKeepsTheLatestWithinItsBudget()
    {
        const auto source = std::make_shared<CountingSource>(10, 200);
        PlaneCache cache(source, 500);
        const SharedPlane held = cache.get(1);
        for (int plane = 2; plane < 50; ++plane) {
            QCOMPARE(cache.get(plane)->batch()[0].row<std::uint8_t>(0)[0], plane);
            cache.get(0);
            QVERIFY(cache.heldBytes() <= 500);
        }
        QCOMPARE(source->reads[0], 1);
        QVERIFY(cache.find(47) && !cache.find(40));
        QCOMPARE(held->batch()[0].row<std::uint8_t>(0)[0], 1);
        QVERIFY_THROWS_EXCEPTION(InputError, cache.get(damagedPlane));
        QVERIFY(cache.get(damagedPlane + 1));
    }

    void theDeviceCacheReplacesItsStalestPlane()
    {
        const auto source = std::make_shared<CountingSource>(10, 9000);
        DeviceCache cache(*m_device, source, 1);
        const HostStack plane(source->shape(0), 1);
        for (int i = 100; i <= 100 + cache.capacity(); ++i) {
            source->read(i, plane[0]);
            cache.put(i, plane.batch());
            QVERIFY(cache.find(100));
        }
        QVERIFY(!cache.holds(101));
        QCOMPARE(sumOf(run(*m_device, {}, strategyNamed("fastest"), *cache.find(102))),
                 102.0 * 100);
    }

    void anExportReadsWhileItWritesButNeverFarAhead()
    {
        for (const Recipe& recipe : {Recipe(), recipeOf("convert(uint16)")}) {
            WaitingWriter writer;
            writer.source = std::make_shared<CountingSource>(1500, 70);
            FileExport run(*m_device, writer.source, recipe, strategyNamed("fastest"), writer);
            while (!run.advance(std::chrono::milliseconds(5))) { }
            QVERIFY(writer.isCommitted && writer.overlaps);
            QCOMPARE(writer.written, 70);
            QVERIFY(writer.readAhead <= readersFor(*writer.source) + 6);
        }
    }

    void aHeadStartReadsEachPlaneOnceAndHoldsFew()
    {
        constexpr int side = 4096;
        const auto source = std::make_shared<CountingSource>(side, 40);
        HeadStart early(source);
        QTRY_COMPARE(source->reads[1].load(), 1);
        early.end();
        QCOMPARE(source->reads[HeadStart::mostBytes / side / side].load(), 0);
        const HostStack plane(source->info().shape, 1);
        for (const int index : {0, 1, 20}) {
            early.read(index, plane[0]);
            QCOMPARE(plane[0].row<std::uint8_t>(side - 1)[side - 1], index);
            QCOMPARE(source->reads[index].load(), 1);
        }
    }

    void aHeadStartReportsADamagedPlaneWhenItIsAskedFor()
    {
        const auto source = std::make_shared<CountingSource>(10, 100);
        const HeadStart early(source);
        QTRY_COMPARE(source->reads[99].load(), 1);
        QVERIFY_THROWS_EXCEPTION(InputError, early.read(damagedPlane, HostStack({10, 10}, 1)[0]));
    }

    void aDamagedPlaneStopsAnExportBeforeItsCommit()
    {
        WaitingWriter writer;
        writer.source = std::make_shared<CountingSource>(10, 100);
        FileExport run(*m_device, writer.source, {}, strategyNamed("fastest"), writer);
        QVERIFY_THROWS_EXCEPTION(InputError, run.advance(std::chrono::seconds(10)));
        QVERIFY(!writer.isCommitted);
    }
};

QTEST_GUILESS_MAIN(TestCaches)
#include "tst_caches.moc"
