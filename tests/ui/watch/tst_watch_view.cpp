#include "app/report/watch_json.h"
#include "app/watch/watch_controller.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/plots/timeline.h"

#include <QJsonDocument>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTextBlock>

#include <fstream>

using namespace slicewise;
using namespace slicewise::test;

class TestWatchView : public QObject {
    Q_OBJECT

    static WatchController& controllerOf(TestWindow& window)
    {
        return window.model.controller<WatchController>();
    }

    static void enter(TestWindow& window, const QString& command)
    {
        window.find("watchCommand")->setFocus();
        window.find<QLineEdit>("watchCommand")->clear();
        for (const QChar letter : command)
            QTest::keyClick(window.window.windowHandle(), letter.toLatin1());
        window.press(Qt::Key_Return);
    }

    static QJsonObject builtIn() { return watch::watchJson(*openBuiltInWatch().saved); }

    std::string written(const QJsonObject& json) const
    {
        const std::string path = m_folder.path("watch.json");
        std::ofstream(path) << QJsonDocument(json).toJson().toStdString();
        return path;
    }

    Folder m_folder;

private slots:
    void itOpensOnARecordingFromAGpu()
    {
        TestWindow window({}, "", View::Explore);
        window.press(Qt::Key_4, Qt::ControlModifier);
        QTRY_VERIFY(window.text("watchVerdict").contains("allocation_slow.cu:15"));
        VERIFY_CONTAINS(window.text("watchStrip"), "Recording: watched on NVIDIA");
        VERIFY_CONTAINS(window.text("watchTried"), "The output was the same");
        QVERIFY(!window.find("addStep")->isVisible());
        const auto marks = window.find<QPlainTextEdit>("findingSource")->extraSelections();
        VERIFY_CONTAINS(marks.at(0).cursor.block().text(), "cudaMalloc(&work");
        for (const char* plot : {"watchTimeline", "iterationPlot"})
            QVERIFY(contains(window.find(plot)->grab().toImage(), phaseColour(Phase::Free)));
        QVERIFY(contains(window.find("heldMemoryPlot")->grab().toImage(), accentColour()));
    }

    void selectingAFindingShowsItsLineAndItsSpans()
    {
        watch::WatchReport report = *openBuiltInWatch().saved;
        const std::vector<std::string>& labels = report.processes[0].trace->labels;
        watch::Finding& last = report.findings.emplace_back(report.findings[0]);
        last.kind = watch::Kind::PageableCopy;
        last.place.line = 16;
        last.advice = "<b>Pin</b> it.";
        last.labels = {static_cast<int>(
            std::ranges::find(labels, "cudaMemcpy, allocation_slow.cu:16") - labels.begin())};
        TestWindow window(written(watch::watchJson(report)), "");
        const auto isLit = [&](Phase phase) {
            auto* timeline = window.find<Timeline>("watchTimeline");
            const QRect belowLegend(0, 30, timeline->width(), timeline->height() - 30);
            return contains(timeline->grab(belowLegend).toImage(), phaseColour(phase));
        };
        QTRY_VERIFY(window.find("findings")->isVisible());
        QVERIFY(isLit(Phase::Allocate) && !isLit(Phase::Upload));
        window.find("findings")->setFocus();
        window.press(Qt::Key_Down);
        QCOMPARE(window.text("findingAdvice"), "<b>Pin</b> it.");
        const auto marks = window.find<QPlainTextEdit>("findingSource")->extraSelections();
        VERIFY_CONTAINS(marks.at(0).cursor.block().text(), "cudaMemcpy(input");
        QVERIFY(!isLit(Phase::Allocate) && isLit(Phase::Upload));
    }

    void aSavedWatchOpensWhole()
    {
        TestWindow window({}, "", View::Watch);
        QTRY_VERIFY(controllerOf(window).report());
        window.trigger("Watch as JSON");
        window.nameFile(m_folder.path("saved.json"));
        QTRY_VERIFY(std::filesystem::exists(m_folder.path("saved.json")));
        window.workspace.open(m_folder.path("saved.json"));
        QTRY_COMPARE(controllerOf(window).savedPath(), m_folder.path("saved.json"));
        QFile original(":/watch.json");
        QVERIFY(original.open(QIODevice::ReadOnly));
        QVERIFY(watch::watchJson(*controllerOf(window).report())
                == QJsonDocument::fromJson(original.readAll()).object());
    }

    void aWatchWithOnlyTheEssentialKeysOpens()
    {
        const std::string path = m_folder.write("short.json", R"({
            "slicewise_watch": 1, "command": ["./loop"], "exit_status": 0, "used_cuda": true,
            "elapsed_ms": 300, "iterations": 100, "verdict": "One line wastes time.",
            "findings": [{"kind": "leak", "calls": 100, "bytes": 4096, "file": "loop.cu", "line": 7,
                "function": "main", "saving_ms": {"low": 1, "high": 2}, "advice": "Free it."}],
            "tried": {"as_is_ms": {"median": 300, "low": 290, "high": 320}, "same_output": true,
                "changed_ms": {"median": 100, "low": 90, "high": 110}}})");
        TestWindow window({}, "", View::Explore);
        window.workspace.open(path);
        QTRY_COMPARE(window.text("watchVerdict"), "One line wastes time.");
        VERIFY_CONTAINS(window.text("watchTried"),
                        "saved 200 ms (180 ms to 230 ms): 300 ms as it is, and 100 ms with reuse.");
    }

    void aDamagedOrLaterWatchIsRefused()
    {
        TestWindow window({}, "", View::Watch);
        for (const auto& [key, message] : {std::pair{"slicewise_watch", "later slicewise"},
                                           std::pair{"findings", "\"findings\" must be a list"}}) {
            QJsonObject json = builtIn();
            json[key] = 2;
            window.workspace.open(written(json));
            QTRY_VERIFY(window.text("bannerText").contains(message));
        }
    }

    void aCommandRunsUntilItIsStopped()
    {
        TestWindow window({}, "", View::Watch);
        enter(window, "WORD='a b' sh -c 'echo $WORD; trap \"\" TERM; sleep 60'");
        QTRY_COMPARE(window.find<QPlainTextEdit>("programOutput")->toPlainText(), "a b\n");
        QTRY_VERIFY(!window.find("watchStrip")->isVisible());
        QCOMPARE(controllerOf(window).report()->command.front(), "sh");
        window.find<QAbstractButton>("watchRun")->click();
        QTest::qWait(400);
        QVERIFY(controllerOf(window).isRunning());
        window.find<QAbstractButton>("watchRun")->click();
        QTRY_VERIFY(!controllerOf(window).isRunning());
        VERIFY_CONTAINS(window.text("stackSummary"), "status 137");
    }

    void aMistypedCommandLosesNothing()
    {
        TestWindow window({}, "", View::Watch);
        QTRY_VERIFY(controllerOf(window).report());
        for (const auto& [command, message] :
             {std::pair{"./nowhere", "Could not start ./nowhere"},
              std::pair{"a | b", "needs a shell"}, std::pair{"a $(b)", "needs a shell"},
              std::pair{"a 'b", "not closed"}, std::pair{" ", "Type the command"}}) {
            enter(window, command);
            QTRY_VERIFY(window.text("bannerText").contains(message));
            QTRY_VERIFY(!controllerOf(window).isRunning());
            QCOMPARE(controllerOf(window).savedPath(), "sample:watch");
        }
    }

    void findingsFormWhileTheProgramRuns()
    {
        const QString folder = QCoreApplication::applicationDirPath() + "/stand_in";
        if (!QFile::exists(folder))
            QSKIP("It needs a build with CUPTI.");
        std::ofstream(m_folder.path("loop.py"))
            << "from cuda_like import *\nwhile True:\n    free(allocate(8))\n    launch()\n";
        TestWindow window({}, "", View::Watch);
        enter(window, QString("LD_LIBRARY_PATH='%1' SLICEWISE_CUPTI='%1/libcuda.so.1' "
                              "PYTHONPATH='%1/site-packages' /usr/bin/python3 -B '%2'")
                          .arg(folder, qt(m_folder.path("loop.py"))));
        const auto stop = qScopeGuard([&] { controllerOf(window).stop(); });
        QTRY_VERIFY_WITH_TIMEOUT(window.text("watchVerdict").contains("loop.py:3"), patience);
        const std::uint64_t iterations = controllerOf(window).report()->iterations();
        QTRY_VERIFY(controllerOf(window).report()->iterations() > iterations);
        QVERIFY(controllerOf(window).isRunning());
        QCOMPARE(window.find<QListWidget>("findings")->count(), 1);
    }
};

WINDOW_TEST_MAIN(TestWatchView)
#include "tst_watch_view.moc"
