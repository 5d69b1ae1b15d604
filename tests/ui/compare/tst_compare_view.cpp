#include "app/report/figures.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/compare/time_plot_layout.h"
#include "ui/widgets/segment_bar.h"

#include <QSignalSpy>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x12:uint16";
const std::string options = "--scale 2 --edges magnitude";

// True if the race neither reports nor shows anything for a while.
bool standsStill(TestWindow& window)
{
    QTest::qWait(500); // For what was already under way.
    const QSignalSpy reports(&window.racer, &Racer::reported);
    const auto serial = [&] { return window.racer.pane(1).peek()->serial; };
    const std::uint64_t before = serial();
    QTest::qWait(700);
    return reports.isEmpty() && serial() == before;
}

} // namespace

class TestCompareView : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void racesAsSoonAsItOpens()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        const bool isGpu = m_device->capabilities().place == Place::Device;
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
        VERIFY_CONTAINS(window.text("advice"), "% of each slice");
        VERIFY_CONTAINS(window.text("workload"), "A pass is 12 slices.");
        VERIFY_CONTAINS(window.text("device"), isGpu ? "CUDA back end" : "CPU back end");
        VERIFY_CONTAINS(window.text("pace"), "x slower");
        QCOMPARE(window.laneText(0, "counts").section(". Dropped", 0, 0),
                 isGpu ? "Each pass: 36 allocations, 36 frees, 28.8 kB up, 0 B down"
                       : "Each pass: 24 allocations, 24 frees, 0 B up, 0 B down");
        VERIFY_CONTAINS(window.laneText(1, "counts"), ": 0 allocations, 0 frees");

        const LaneResult& lane = window.racer.report().comparison.lanes[0];
        QCOMPARE(window.laneText(0, "time"), qt(durationText(lane.wall.median / 12)));
        QCOMPARE(window.text("standingName"), "per-iteration");
        QCOMPARE(window.text("onceTime"), qt(durationText(lane.once.median)));
        QVERIFY(!window.text("standing").isEmpty());
        VERIFY_CONTAINS(window.text("caveats"), isGpu ? "start from pool" : "no answer for a GPU");
        QCOMPARE(window.laneText(0, "free"), qt(durationText(lane.phases[Phase::Free] / 12)));
        QCOMPARE(window.laneText(1, "allocate"), "0");
        // The bars share a scale, on which only the longest phase is sure to be a pixel wide.
        std::tuple<double, int, Phase> longest;
        for (const int index : {0, 1}) {
            const auto& phases = window.racer.report().comparison.lanes[index].phases;
            for (const auto& phase : phaseNames.entries)
                longest = std::max(longest, std::tuple(phases[phase.value], index, phase.value));
        }
        const auto [seconds, index, phase] = longest;
        QVERIFY(contains(window.lane(index)->findChild<QWidget*>("phaseBar")->grab().toImage(),
                         phaseColour(phase)));
        window.press(Qt::Key_2, Qt::AltModifier);
        for (const int each : {0, 1})
            QTRY_VERIFY(contains(window.find("timePlot")->grab().toImage(), laneColour(each)));
    }

    void theStatusBarSaysHowPicturesReachTheScreen()
    {
        const TestWindow window(input, options);
        if (m_device->capabilities().place == Place::Host)
            QCOMPARE(window.text("display"),
                     "Display: host copy, as the CPU back end computes there");
        else if (window.worker.machine()->isDisplayShared)
            VERIFY_CONTAINS(window.text("display"), "shared with OpenGL");
        else
            VERIFY_CONTAINS(window.text("display"),
                            "host copy, as CUDA cannot share textures with");
    }

    void drawnPixelsAreTheComputedOnes()
    {
        TestWindow window(input, options);
        const Stack expected = run(*m_device, options, readStack(input));
        for (const int lane : {0, 1}) {
            const auto& frame = window.lanePicture(lane)->frame();
            QTRY_VERIFY_WITH_TIMEOUT(frame && frame->caption.lap + frame->caption.slice > 0,
                                     patience);
        }
        window.press(Qt::Key_Space);
        QVERIFY(standsStill(window));
        for (const int lane : {0, 1}) {
            const int slice = window.lanePicture(lane)->frame()->caption.slice;
            VERIFY_CONTAINS(window.laneText(lane, "position"),
                            QString("slice %1 of 12").arg(slice + 1));
            VERIFY_NO(drawnDifference(window.lanePicture(lane), expected[slice]));
        }
    }

    void oneSwitchHoldsTheLanesOnOneSlice()
    {
        TestWindow window(input, options + " --reduce sum");
        WAIT_FOR_VERDICT(window);
        Comparison uneven = window.comparison();
        uneven.lanes[0].wall.median = 7 * uneven.lanes[1].wall.median;
        const Folder folder;
        ComparisonFile(folder.path("uneven.json"), ComparisonFormat::Json).save(uneven);
        window.workspace.open(folder.path("uneven.json"));
        QTRY_VERIFY_WITH_TIMEOUT(window.racer.recording(), patience);
        const auto placeOf = [&](int lane) { return window.laneText(lane, "position"); };
        QTest::qWait(500);
        QTRY_VERIFY_WITH_TIMEOUT(placeOf(0) != placeOf(1), patience);
        window.press(Qt::Key_Space);
        window.press(Qt::Key_G, Qt::ControlModifier);
        QTRY_COMPARE(placeOf(0), placeOf(1));
        Stack soFar = readStack(input);
        soFar.erase(soFar.begin() + window.racer.pane(0).peek()->caption.slice + 1, soFar.end());
        const Image sum = run(*m_device, options + " --reduce sum", soFar).at(0);
        TRY_VERIFY_DRAWN(window.lanePicture(0), sum);
        TRY_VERIFY_DRAWN(window.lanePicture(1), sum);

        const QString paused = placeOf(0);
        window.press(Qt::Key_Space);
        QTRY_VERIFY(placeOf(0) != paused);
        window.press(Qt::Key_Space);
        QTRY_COMPARE(placeOf(0), placeOf(1));
    }

    void spacePausesAndControlRRestarts()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_Space);
        QCOMPARE(window.text("pace"), "Paused");
        QVERIFY(standsStill(window));
        window.press(Qt::Key_Space);
        QVERIFY(!standsStill(window));

        window.press(Qt::Key_Space);
        window.press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(window.text("headline"), "Measuring...");
        WAIT_FOR_VERDICT(window);
    }

    void stopsWhileHidden()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(standsStill(window));
        window.press(Qt::Key_1, Qt::ControlModifier);
        QVERIFY(!standsStill(window));
        window.window.hide();
        QVERIFY(standsStill(window));
        window.window.show();
        QVERIFY(!standsStill(window));
    }

    void aNewRecipeShowsAtOnceEvenWhilePaused()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_Space);
        window.choose(window.find<QComboBox>("mode"), "thin");
        QCOMPARE(window.laneText(0, "time"), "–"); // No figure of the old recipe stays.
        const Image expected = run(*m_device, "--scale 2 --edges thin", readStack(input))[0];
        TRY_VERIFY_DRAWN(window.lanePicture(0), expected);
        TRY_VERIFY_DRAWN(window.lanePicture(1), expected);
    }

    void aLaneCanRunAnotherStrategy()
    {
        TestWindow window(input, options);
        window.choose(window.lane(0)->findChild<QComboBox*>(), "fastest");
        WAIT_FOR_VERDICT(window);
        QCOMPARE(window.racer.report().comparison.lanes[0].strategy.name, "fastest");
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
    }

    void saysWhichPartOfALargeStackItUses()
    {
        const TestWindow window("sample:noise:8x8x5000:uint8", options);
        QTRY_VERIFY(window.text("workload").contains("the first 1,000 of 5,000 slices"));
    }

    void anImpossibleRecipeIsExplainedAndCanBeMended()
    {
        TestWindow window("sample:noise:2x2x3:uint8", "--edges magnitude --border valid");
        QTRY_VERIFY(window.find("banner")->isVisible());
        VERIFY_CONTAINS(window.text("bannerText"), "Edges need 3 x 3 pixels");
        QTRY_COMPARE(window.text("headline"), "The race has stopped.");
        window.racer.restartRace();
        QVERIFY(!window.find("banner")->isVisible());
        QTRY_VERIFY(window.find("banner")->isVisible());
        window.choose(window.find<QComboBox>("border"), "zero");
        WAIT_FOR_VERDICT(window);
        QVERIFY(!window.find("banner")->isVisible());
    }

    void thePlotScrolls()
    {
        Comparison comparison;
        comparison.slices = 1;
        comparison.lanes.emplace_back().wall.median = 3;
        comparison.lanes[0].history = {{20, 2}, {25, 4}};
        comparison.elapsed = 25;
        const QRectF area(0, 0, 100, 40);
        QCOMPARE(layOutTimePlot(comparison, area).lines[0],
                 QPolygonF() << QPointF(50, 20) << QPointF(100, 0));
        comparison.elapsed = 31;
        QCOMPARE(layOutTimePlot(comparison, area).lines[0], QPolygonF() << QPointF(40, 0));
    }
};

WINDOW_TEST_MAIN(TestCompareView)
#include "tst_compare_view.moc"
