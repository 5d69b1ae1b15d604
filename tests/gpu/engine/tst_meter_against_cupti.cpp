#include "gpu/engine/meter.h"
#include "gpu/engine/staged_input.h"
#include "gpu/lab/statistics.h"
#include "gpu/lab/trace.h"
#include "gpu/recipe/flags.h"
#include "tests/support/cupti_log.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

#include <dlfcn.h>

using namespace slicewise;
using namespace slicewise::test;

class TestMeterAgainstCupti : public QObject {
    Q_OBJECT

    struct Pass {
        Reading ours;
        CuptiLog theirs;
    };

    std::unique_ptr<Device> m_device;

    // CUPTI is slow just after a flush, so each timed pass follows a plain one. Counts are of both.
    std::vector<Pass> measure(const char* input, const char* options, const Strategy& strategy,
                              int passes)
    {
        const HostStack stack = readFirstPlanes(*openSource(input), 1 << 30);
        Meter meter(*m_device);
        StagedInput staged(meter, strategy);
        Pipeline pipeline(meter, parseRecipe(options), strategy);
        const Batch slices = staged.stage(stack.batch());
        NullSink nowhere;
        std::vector<Pass> measured;
        for (int i = 0; i <= passes; ++i) {
            for (const bool isTimed : {false, true}) {
                if (isTimed)
                    meter.startTiming();
                pipeline.push(slices, nowhere);
                pipeline.drain();
            }
            measured.push_back({meter.takeReading(), takeCuptiLog()});
        }
        return {measured.begin() + 1, measured.end()}; // The first has the set-up in it.
    }

    void addStrategies()
    {
        QTest::addColumn<QString>("strategy");
        for (const Strategy& strategy : allStrategies())
            QTest::newRow(strategy.name.c_str()) << strategy.name.c_str();
    }

private slots:
    void initTestCase()
    {
        // NVTX reports to whichever library this names, as it does to Nsight Systems.
        Dl_info cupti{};
        QVERIFY(dladdr(dlsym(RTLD_DEFAULT, "cuptiActivityEnable"), &cupti) != 0);
        qputenv("NVTX_INJECTION64_PATH", cupti.dli_fname);
        openOrSkip(m_device, Backend::Cuda);
        if (m_device) {
            QVERIFY(
                startCupti({CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMORY2,
                            CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MARKER}));
        }
    }

    void countsAgreeExactly_data()
    {
        addStrategies();
        for (const char* custom : {"pool+allocate=default-pool", "streamed+result=host+graph=yes"})
            QTest::newRow(custom) << custom;
    }

    void countsAgreeExactly()
    {
        QFETCH(QString, strategy);
        for (const char* input :
             {"sample:noise:130x70x20:uint16", "sample:noise:301x300x20:float32"}) {
            const Pass pass = measure(input, "--scale 2 --edges thin",
                                      strategyNamed(strategy.toStdString()), 1)[0];
            QVERIFY(!pass.theirs.kernelSeconds.empty());
            QCOMPARE(pass.ours.counts.allocations, pass.theirs.counts.allocations);
            QCOMPARE(pass.ours.counts.frees, pass.theirs.counts.frees);
            QCOMPARE(pass.ours.counts.bytesUploaded, pass.theirs.counts.bytesUploaded);
            QCOMPARE(pass.ours.counts.bytesDownloaded, pass.theirs.counts.bytesDownloaded);
        }
    }

    void computeTimeAgreesWithinATenth_data() { addStrategies(); }

    // Both clocks time the very same kernels, so the card's speed does not matter.
    void computeTimeAgreesWithinATenth()
    {
        QFETCH(QString, strategy);
        std::vector<double> ratios;
        double kernelSeconds = 0;
        for (const Pass& pass : measure("sample:noise:1024x1024x4:float32", "--scale 10",
                                        strategyNamed(strategy.toStdString()), 5)) {
            const auto& kernels = pass.theirs.kernelSeconds;
            double theirs = 0;
            for (auto kernel = std::next(kernels.begin(), std::ssize(kernels) / 2);
                 kernel != kernels.end(); ++kernel)
                theirs += kernelSeconds = kernel->second;
            ratios.push_back(accountFor(pass.ours.spans, 0).phases[Phase::Compute] / theirs);
        }
        const double ratio = estimateMedian(ratios).median;
        qInfo("%.3f of CUPTI's time, for kernels of %.0f us", ratio, kernelSeconds * 1e6);
        QVERIFY(std::abs(ratio - 1) <= 0.1);
    }

    void aProfilerSeesThePhases()
    {
        const Pass pass =
            measure("sample:noise:64x64x2:uint8", "--scale 2", strategyNamed("round-trip"), 1)[0];
        QCOMPARE(pass.theirs.ranges, std::set<std::string>({"allocate", "upload", "compute",
                                                            "download", "wait", "free"}));
    }
};

QTEST_GUILESS_MAIN(TestMeterAgainstCupti)
#include "tst_meter_against_cupti.moc"
