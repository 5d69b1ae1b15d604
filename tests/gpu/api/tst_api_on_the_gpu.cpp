#include "gpu/cuda/handles.h"
#include "tests/gpu/api/api_test.h"
#include "tests/support/cupti_log.h"

#include <future>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// Keeps a stream busy until it is let go, or for five seconds.
class Obstacle {
public:
    explicit Obstacle(void* stream)
    {
        const auto block = [](void* self) {
            auto& obstacle = *static_cast<Obstacle*>(self);
            obstacle.m_hasTimedOut = obstacle.m_gone.get_future().wait_for(std::chrono::seconds(5))
                                     != std::future_status::ready;
        };
        cuda::check(cudaLaunchHostFunc(static_cast<cudaStream_t>(stream), block, this),
                    "block a stream");
    }

    // False if somebody has waited for it.
    bool letGo()
    {
        m_gone.set_value();
        cuda::check(cudaDeviceSynchronize(), "finish");
        return !m_hasTimedOut;
    }

private:
    std::promise<void> m_gone;
    std::atomic<bool> m_hasTimedOut = false;
};

} // namespace

class TestApiOnTheGpu : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device, Backend::Cuda);
        if (m_device)
            QVERIFY(startCupti({CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMORY2}));
    }

    void theDriverSeesNoCopyAndNoAllocation_data()
    {
        QTest::addColumn<int>("unused");
        for (const char* options :
             {"--scale 2 --edges magnitude", "--smooth 1 --stencil I(0,1)-I(1,0) --edges thin",
              "--size 99x77 --reduce mean"})
            QTest::newRow(options) << 0;
    }

    void theDriverSeesNoCopyAndNoAllocation()
    {
        const ApiPipeline pipeline = create(QTest::currentDataTag());
        const auto stream = m_device->queue();
        const Stack stack = noise({301, 200, 1, PixelType::Float32}, 3, 1);
        const CallerBuffer input(*m_device, Place::Device, stack, 5);
        slicewise_planes size{};
        VERIFY_OK(slicewise_output_size(pipeline.get(), &input.planes, 0, &size));
        CallerBuffer output(*m_device, Place::Device, shapeOf(size), size.count, 3);
        const auto runAt = [&](int width) {
            slicewise_planes part = input.planes;
            part.width = width;
            VERIFY_OK(
                slicewise_run(pipeline.get(), &part, &output.planes, 1, stream->nativeHandle()));
            stream->wait();
        };
        runAt(301);
        const CuptiLog first = takeCuptiLog(); // So such things are seen.
        QVERIFY(first.counts.allocations > 0 && first.counts.bytesUploaded > 0);

        runAt(150); // A new size brings its filter taps.
        const CuptiLog smaller = takeCuptiLog();
        QCOMPARE(smaller.counts.allocations + smaller.counts.bytesDownloaded
                     + smaller.bytesCopiedWithin,
                 0U);

        for (int i = 0; i < 100; ++i)
            runAt(i % 2 ? 301 : 150);
        const CuptiLog steady = takeCuptiLog();
        QCOMPARE(steady.counts.allocations + steady.counts.frees, 0U);
        QCOMPARE(steady.counts.bytesUploaded + steady.counts.bytesDownloaded
                     + steady.bytesCopiedWithin,
                 0U);
        QCOMPARE(countersOf(pipeline).bytes_uploaded + countersOf(pipeline).bytes_downloaded, 0U);
        VERIFY_NO(bitDifference(output.read(), run(*m_device, QTest::currentDataTag(), stack)));
    }

    void nothingWaitsAndStreamsStayInOrder()
    {
        const std::string options = "--size 3000x900 --edges magnitude --reduce sum";
        const ApiPipeline pipeline = create(options);
        const std::array streams{m_device->queue(), m_device->queue()};
        const std::array stacks{noise({400, 120, 1, PixelType::Float32}, 1, 1),
                                noise({384, 116, 1, PixelType::Float32}, 1, 2)};
        const CallerBuffer large(*m_device, Place::Device, stacks[0], 0);
        const CallerBuffer small(*m_device, Place::Device, stacks[1], 0);
        CallerBuffer output(*m_device, Place::Device, {3000, 900, 1, PixelType::Float32}, 1, 0);
        VERIFY_OK(slicewise_accumulate(pipeline.get(), &large.planes, nullptr));
        VERIFY_OK(slicewise_reset(pipeline.get()));

        Obstacle obstacle(streams[0]->nativeHandle());
        const std::array outcomes{
            slicewise_accumulate(pipeline.get(), &large.planes, streams[0]->nativeHandle()),
            slicewise_accumulate(pipeline.get(), &small.planes, streams[0]->nativeHandle()),
            slicewise_fetch(pipeline.get(), &output.planes, 1, streams[1]->nativeHandle())};
        const bool wasUntouched = !output.read(0, 0, 1).empty();
        QVERIFY(obstacle.letGo());
        QVERIFY(wasUntouched);
        QCOMPARE(std::ranges::count(outcomes, SLICEWISE_OK), 3);
        const Stack both{run(*m_device, options, stacks[0])[0],
                         run(*m_device, options, stacks[1])[0]};
        VERIFY_NO(bitDifference(output.read(), run(*m_device, "--reduce sum", both)));
    }

    void destroyingFreesAllThatWasItsOwnAndNothingElse()
    {
        CallerBuffer input(*m_device, Place::Device, {ramp(50, 40)}, 1);
        const auto useOnce = [&] {
            slicewise_planes lent{};
            lent.place = SLICEWISE_DEVICE;
            VERIFY_OK(slicewise_run(create("--scale 2 --edges thin").get(), &input.planes, &lent, 1,
                                    nullptr));
        };
        useOnce();
        takeCuptiLog();
        useOnce();
        const Counts counts = takeCuptiLog().counts;
        QVERIFY(counts.allocations > 0);
        QCOMPARE(counts.frees, counts.allocations);
        VERIFY_NO(bitDifference(input.read(), {ramp(50, 40)}));
    }
};

QTEST_GUILESS_MAIN(TestApiOnTheGpu)
#include "tst_api_on_the_gpu.moc"
