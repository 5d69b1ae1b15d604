#include "tests/support/cupti_log.h"
#include "tests/ui/window_test.h"

using namespace slicewise;
using namespace slicewise::test;

class TestDisplayCopies : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        std::unique_ptr<Device> device;
        openOrSkip(device, Backend::Cuda);
        if (device)
            QVERIFY(startCupti());
    }

    void onlyTheRangeOfEachFrameGoesToTheHost()
    {
        TestWindow window("sample:phantom", "--scale 2 --edges magnitude");
        QTRY_VERIFY_WITH_TIMEOUT(window.racer.report().comparison.isComplete(), patience);
        if (!window.worker.machine()->isDisplayShared && qgetenv("SLICEWISE_REQUIRE_GPU") != "1")
            QSKIP(window.worker.machine()->displayDetail.c_str());
        VERIFY_CONTAINS(window.text("display"), "shared with OpenGL");

        // The digests were made from real downloads, which shows that such copies are seen.
        QVERIFY(takeCuptiLog().counts.bytesDownloaded
                >= std::uint64_t(2) * 64 * 512 * 512 * sizeof(float));

        const std::uint64_t before = window.lanePicture(1)->frame()->serial;
        QTRY_VERIFY_WITH_TIMEOUT(window.lanePicture(1)->frame()->serial > before + 60, patience);
        QCOMPARE(takeCuptiLog().largestDownload, sizeof(Range<float>));

        // Explore also fetches its histograms, and scrubs without allocating.
        window.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(window.settles());
        const auto scrub = [&](int slices) {
            for (int i = 0; i < slices; ++i) {
                window.press(Qt::Key_Right);
                QVERIFY(window.settles());
            }
        };
        scrub(3); // Each pane has three textures.
        takeCuptiLog();
        scrub(10);
        const auto log = takeCuptiLog();
        QVERIFY(log.largestDownload <= sizeof(double) * (Bins::most + 2));
        QCOMPARE(log.counts.allocations, 0U);

        window.racer.setStrategies(
            {strategyNamed("preallocated+display=read-back"), strategyNamed("preallocated")});
        window.press(Qt::Key_1, Qt::ControlModifier);
        WAIT_FOR_VERDICT(window);
        takeCuptiLog();
        QVERIFY(QTest::qWaitFor(
            [] { return takeCuptiLog().largestDownload == sizeof(float) * 512 * 512; }));
        VERIFY_CONTAINS(window.laneText(0, "displayCost"), "host copy");
        VERIFY_CONTAINS(window.laneText(1, "displayCost"), "interop");
    }
};

WINDOW_TEST_MAIN(TestDisplayCopies)
#include "tst_display_copies.moc"
