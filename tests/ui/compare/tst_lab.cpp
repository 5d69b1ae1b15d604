#include "app/compare/experiments.h"
#include "app/report/figures.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/plots/timeline.h"

#include <QDialog>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableWidget>
#include <QTextBlock>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x12:uint16";
const std::string options = "--scale 2 --edges magnitude";

void openKnobs(TestWindow& window, int lane)
{
    auto* menu = window.lane(lane)->findChild<QMenu*>("knobs");
    menu->popup({});
    menu->close();
    window.activate();
}

} // namespace

class TestLab : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    bool isGpu() const { return m_device->capabilities().place == Place::Device; }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void twoToFourLanesRaceWithPictures()
    {
        TestWindow window(input, options);
        window.press(Qt::Key_Space);
        for (int i = 0; i < 3; ++i)
            window.press(Qt::Key_L, Qt::ControlModifier);
        QCOMPARE(window.racer.strategies().size(), 4U);
        QCOMPARE(window.racer.strategies()[2].name, isGpu() ? "streamed" : "fastest");
        const Image first = run(*m_device, options, readStack(input))[0];
        for (int lane = 0; lane < 4; ++lane)
            TRY_VERIFY_DRAWN(window.lanePicture(lane), first);
        window.press(Qt::Key_Space);
        WAIT_FOR_VERDICT(window);
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");

        openKnobs(window, 0);
        window.trigger("Remove This Lane", window.lane(0));
        QVERIFY(!window.lane(3)->isVisible());
        QCOMPARE(window.lane(0)->findChild<QComboBox*>()->currentText(), "preallocated");
    }

    void aKnobMakesACustomLane()
    {
        TestWindow window(input, options);
        openKnobs(window, 1);
        window.trigger("packed rows", window.lane(1));
        QCOMPARE(window.lane(1)->findChild<QComboBox*>()->currentText(),
                 "preallocated+rows=packed");
        WAIT_FOR_VERDICT(window);
        QCOMPARE(window.comparison().lanes[1].strategy.layout, Layout::Packed);
    }

    void theKnobsCloseWhenTheirLaneGoes()
    {
        TestWindow window(input, options);
        const std::vector<Strategy> pair = window.racer.strategies();
        window.racer.addLane();
        auto* menu = window.lane(2)->findChild<QMenu*>("knobs");
        menu->popup({});
        QVERIFY(menu->isVisible());
        window.racer.setStrategies(pair);
        QVERIFY(!menu->isVisible());
    }

    void aLaneThatCannotRunSaysWhy()
    {
        TestWindow window(input, options);
        window.racer.setStrategies(
            {strategyNamed("graph+allocate=pool"), strategyNamed("fastest")});
        WAIT_FOR_VERDICT(window);
        VERIFY_CONTAINS(window.laneText(0, "notice"),
                        isGpu() ? "allocate once" : "needs a CUDA device");
        QVERIFY(!window.lanePicture(0)->isVisible() && window.lanePicture(1)->isVisible());
    }

    void theTimelineZoomsPansAndExplains()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_Space);
        QTest::qWait(300); // For a report that was already under way.
        auto* timeline = window.find<Timeline>("timeline");
        const TimeAxis before = timeline->axis();
        const Span& span = window.comparison().lanes[0].trace->spans.at(0);
        const auto middle = [&] {
            return QPointF(timeline->axis().toPixel((span.start + span.end) / 2),
                           1.7 * timeline->fontMetrics().height());
        };
        for (int turn = 0;
             turn < 40
             && timeline->axis().length > std::min(before.length / 5, 10 * (span.end - span.start));
             ++turn) {
            QWheelEvent wheel(middle(), {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(timeline, &wheel);
        }
        QVERIFY(timeline->axis().length < before.length / 4);
        VERIFY_CONTAINS(
            timeline->describe(middle()),
            qt("allocate: " + durationText(span.end - span.start) + ", " + bytesText(span.bytes)));

        const double start = timeline->axis().start;
        QTest::mousePress(timeline, Qt::LeftButton, {}, {500, 50});
        QTest::mouseMove(timeline, {400, 50});
        QTest::mouseRelease(timeline, Qt::LeftButton, {}, {400, 50});
        QCOMPARE(qRound(timeline->axis().toPixel(start) - before.left), -100);
        QTest::mouseDClick(timeline, Qt::LeftButton);
        QCOMPARE(timeline->axis().length, before.length);
    }

    void aHundredThousandSpansFoldIntoFewBars()
    {
        Trace trace;
        for (int i = 0; i < 100'000; ++i)
            trace.spans.push_back(
                {double(i), i + 0.5, 10, 1, i % 2 ? Phase::Free : Phase::Allocate});
        const TimelineRow row(trace, 0);
        const std::vector<Bar> bars = row.layOut({0, 100'000, 0, 900});
        int spans = 0;
        double freeing = 0;
        for (const Bar& bar : bars) {
            spans += bar.spanCount;
            freeing += bar.seconds[Phase::Free];
        }
        QVERIFY(bars.size() <= 301);
        QCOMPARE(spans, 100'000);
        QCOMPARE(freeing, 25'000);
        QCOMPARE(row.layOut({50'000, 10, 0, 900}).size(), 10U);
    }

    void memoryIsASawtoothBesideAFlatLine()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_3, Qt::AltModifier);
        const auto sawtooth = memoryOverTime(*window.comparison().lanes[0].trace);
        QCOMPARE(std::ranges::count(sawtooth, 0U, &MemoryChange::bytes), 13);
        QCOMPARE(memoryOverTime(*window.comparison().lanes[1].trace).size(), 1U);
        for (const int lane : {0, 1})
            QVERIFY(contains(window.find("memoryPlot")->grab().toImage().copy(0, 30, 9999, 999),
                             laneColour(lane)));
    }

    void theTableHasEveryStrategy()
    {
        TestWindow window(input, options);
        window.press(Qt::Key_4, Qt::AltModifier);
        const auto* table = window.find<QTableWidget>("strategyTable");
        QTRY_VERIFY_WITH_TIMEOUT(table->rowCount() == 8 && table->item(7, 0)->text().endsWith('s'),
                                 patience);
        QCOMPARE(table->verticalHeaderItem(2)->text(), "pool");
        const QString poolEnding = isGpu() ? "s" : "needs a CUDA device.";
        QTRY_VERIFY_WITH_TIMEOUT(table->item(2, 0)->text().endsWith(poolEnding), patience);
        VERIFY_CONTAINS(window.text("plotNotes"), isGpu() ? "pinned upload" : "a plain copy");
    }

    void theSweepHasALineForEachLane()
    {
        TestWindow window("sample:noise:40x30x2:uint16", options);
        window.press(Qt::Key_5, Qt::AltModifier);
        QTRY_VERIFY_WITH_TIMEOUT(window.comparison().sweep.isComplete, patience);
        QCOMPARE(window.comparison().sweep.points.back().at, isGpu() ? 4096 : 2048);
        QTRY_VERIFY(window.text("plotNotes").contains(isGpu() ? "4,096." : "2,048."));
        QVERIFY(contains(window.find("sweepPlot")->grab().toImage().copy(0, 30, 9999, 999),
                         laneColour(1)));
    }

    void theCodeIsShownForEachLane()
    {
        TestWindow window(input, options);
        window.press(Qt::Key_K, Qt::ControlModifier);
        const auto listings = window.find("codeDialog")->findChildren<QPlainTextEdit*>();
        QCOMPARE(listings.size(), 2);
        const auto markedIn = [](const QPlainTextEdit* listing) {
            QString text;
            for (const QTextEdit::ExtraSelection& mark : listing->extraSelections())
                text += mark.cursor.block().text() + "\n";
            return text;
        };
        VERIFY_CONTAINS(markedIn(listings[0]), "allocate(sizesOf(batch));");
        VERIFY_CONTAINS(markedIn(listings[1]), "allocate(largest);");

        const Folder folder;
        window.window.findChildren<QAbstractButton*>("saveCudaProject").at(1)->click();
        window.nameFile(folder.path("project"));
        QTRY_VERIFY(window.text("codeNote").startsWith("Saved"));
        QCOMPARE(QString(contentsOf(folder.path("project/loop.cpp"))).trimmed(),
                 listings[1]->toPlainText());
    }

    void yourSizesNeedNoFile()
    {
        TestWindow window(input, options);
        window.press(Qt::Key_Y, Qt::ControlModifier);
        auto* dialog = window.find<QDialog>("sizesDialog");
        dialog->findChild<QSpinBox*>("inWidth")->setValue(17);
        dialog->findChild<QSpinBox*>("outHeight")->setValue(33);
        dialog->findChild<QSpinBox*>("count")->setValue(5);
        dialog->findChild<QComboBox*>("type")->setCurrentText("float64");
        QTest::keyClick(dialog, Qt::Key_Enter);
        QTRY_COMPARE(window.comparison().input, "sample:noise:17x30x5:float64");
        QCOMPARE(window.comparison().recipe, "--size 80x33 --method bicubic --edges magnitude");
        QCOMPARE(window.find<QDoubleSpinBox>("height")->value(), 33.0);
    }

    void eachExperimentGivesAnAnswer()
    {
        if (isSanitized)
            QSKIP("At their real sizes they would take many minutes.");
        TestWindow window(input, options);
        for (const Experiment& experiment : allExperiments().first(isGpu() ? 4 : 1)) {
            window.trigger(experiment.title);
            QTRY_COMPARE_WITH_TIMEOUT(window.comparison().input, experiment.input, patience);
            WAIT_FOR_VERDICT(window);
            QVERIFY(window.racer.strategies() == experiment.strategies);
            VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
            qInfo("%s %s", qPrintable(window.text("headline")), qPrintable(window.text("advice")));
        }
    }
};

WINDOW_TEST_MAIN(TestLab)
#include "tst_lab.moc"
