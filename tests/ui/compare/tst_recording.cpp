#include "app/report/comparison_report.h"
#include "app/saved/saved_json.h"
#include "gpu/core/error.h"
#include "gpu/lab/verdict.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSignalSpy>
#include <QToolButton>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x12:uint16";
const std::string options = "--scale 2 --edges magnitude";

void exportAs(TestWindow& window, const QString& item, const std::string& path)
{
    QSignalSpy saved(&window.workspace, &Workspace::saved);
    window.trigger(item);
    window.nameFile(path);
    QTRY_VERIFY(!saved.isEmpty());
}

} // namespace

class TestRecording : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void aSavedComparisonOpensAsARecording()
    {
        const std::string stack = m_folder.save("<b>cells.tif", readStack(input));
        TestWindow window(stack, options);
        WAIT_FOR_VERDICT(window);
        window.press(Qt::Key_Space);
        QTest::qWait(300); // For a report that was already under way.
        const Comparison live = window.comparison();
        exportAs(window, "Comparison as JSON", m_folder.path("saved.json"));
        exportAs(window, "Comparison's Table", m_folder.path("table.csv"));
        exportAs(window, "Timeline for Perfetto", m_folder.path("trace.json"));
        exportAs(window, "Comparison's Plot", m_folder.path("plot.png"));
        exportAs(window, "Report as HTML", m_folder.path("report"));
        QCOMPARE(contentsOf(m_folder.path("report.html")).toStdString(), comparisonHtml(live));
        QCOMPARE(contentsOf(m_folder.path("table.csv")).toStdString(), comparisonCsv(live));
        QCOMPARE(contentsOf(m_folder.path("trace.json")).toStdString(), comparisonTrace(live));
        QVERIFY(contains(QImage(qt(m_folder.path("plot.png"))), phaseColour(Phase::Compute)));

        QVERIFY(QFile::remove(qt(stack)));
        window.workspace.open(m_folder.path("saved.json"));
        QTRY_VERIFY(window.racer.recording());
        VERIFY_CONTAINS(window.text("recordingText"), qt("Recording: measured on " + live.device
                                                         + " (CPU) on " + live.date.substr(0, 10)));
        QCOMPARE(comparisonTable(window.comparison()), comparisonTable(live));
        QCOMPARE(window.comparison().lanes[0].trace->spans.size(),
                 live.lanes[0].trace->spans.size());
        VERIFY_CONTAINS(window.laneText(0, "notice"), "<b>cells.tif");
    }

    void aRecordingKeepsItsInputAndVerdictAndSurvivesASlip()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        Comparison saved = window.comparison();
        saved.input = m_folder.path("gone.tif");
        saved.stack = {{77, 55}, 300};
        saved.verdict = judge(saved);
        saved.verdict->headline = "As it was worded then.";
        ComparisonFile(m_folder.path("kept.json"), ComparisonFormat::Json).save(saved);
        window.workspace.open(m_folder.path("kept.json"));
        QTRY_COMPARE_WITH_TIMEOUT(window.text("headline"), "As it was worded then.", patience);
        QCOMPARE(window.text("stackName"), "gone.tif");
        VERIFY_CONTAINS(window.text("stackSummary"), "77 x 55 uint8\n300 slices");

        for (const bool byUndo : {true, false}) {
            window.choose(window.find<QComboBox>("mode"), "threshold");
            QVERIFY(!window.racer.recording());
            QCOMPARE(window.text("stackName"), qt(input));
            if (byUndo)
                window.press(Qt::Key_Z, Qt::ControlModifier);
            else
                QTest::mouseClick(window.find<QToolButton>("recordingButton"), Qt::LeftButton);
            QCOMPARE(window.text("headline"), "As it was worded then.");
            QCOMPARE(window.find<QComboBox>("mode")->currentText(), "magnitude");
        }
    }

    // Every later version must open this file as it is.
    void aComparisonOfFormatVersion1OpensWhole()
    {
        const std::string path = FIXTURES "/comparison_v1.json";
        const Comparison saved = readComparison(readJson(path).value(), path);
        QCOMPARE(saved.device, "NVIDIA H200");
        QCOMPARE(saved.lanes.size(), 8U);
        QCOMPARE(std::lround(saved.lanes[0].wall.median / saved.slices * 1e6), 951);
        const QJsonObject file = QJsonDocument::fromJson(contentsOf(path)).object();
        QCOMPARE(std::ssize(saved.sweep.points), file["sweep"]["points"].toArray().size());
        QCOMPARE(saved.lanes[7].once.median,
                 saved.lanes[7].setupSeconds + saved.lanes[7].wall.median);
        VERIFY_CONTAINS(judge(saved).headline.c_str(), "once through");
        QVERIFY(!saved.sweep.points.empty() && !saved.lanes[7].trace->spans.empty());
    }

    void aRecordingIsCompleteOnlyWithItsPictures()
    {
        TestWindow window("sample:noise:9x9x2:uint8", "--scale 2");
        window.window.hide(); // As at the start, while a GPU is still being opened.
        window.workspace.open(builtInRecording);
        QTRY_VERIFY(window.racer.recording());
        std::optional<bool> hadPicture;
        connect(&window.racer, &Racer::completed, [&] {
            const auto frame = window.racer.pane(0).peek();
            hadPicture = hadPicture.value_or(frame && frame->shape.width == 1024);
        });
        window.window.show();
        QTRY_VERIFY_WITH_TIMEOUT(hadPicture.has_value(), patience);
        QVERIFY(*hadPicture);
    }

    void aWorkspaceSavedBesideARecordingOfOneLaneOpens()
    {
        TestWindow window(input, options);
        WAIT_FOR_VERDICT(window);
        Comparison single = window.comparison();
        single.lanes.resize(1);
        ComparisonFile(m_folder.path("single.json"), ComparisonFormat::Json).save(single);
        window.workspace.open(m_folder.path("single.json"));
        QTRY_VERIFY_WITH_TIMEOUT(window.racer.recording(), patience);
        QCOMPARE(window.racer.strategies().size(), 1U);

        QSignalSpy saved(&window.workspace, &Workspace::saved);
        window.model.saveWorkspace(m_folder.path("work.json"), View::Compare);
        QTRY_COMPARE(saved.size(), 1);
        window.workspace.open(m_folder.path("work.json"));
        QTRY_VERIFY_WITH_TIMEOUT(!window.racer.recording(), patience);
        QCOMPARE(window.racer.strategies().size(), 2U);
    }

    void withoutAGpuARecordingIsOneClickAway()
    {
        if (isSanitized)
            QSKIP("A race at the recording's size would take minutes.");
        TestWindow window(input, options);
        QTest::mouseClick(window.find<QToolButton>("recordingButton"), Qt::LeftButton);
        QTRY_VERIFY(window.racer.recording());
        VERIFY_CONTAINS(window.text("recordingText"), "Recording: measured on NVIDIA");
        VERIFY_CONTAINS(window.text("workload"), "Recorded on NVIDIA");
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
        QCOMPARE(window.comparison().everyStrategy().size(), 8U);
        QVERIFY(!window.comparison().sweep.points.empty());
        VERIFY_CONTAINS(window.text("headline"), "faster than per-iteration");
        QCOMPARE(window.racer.strategies().size(), 2U);
        QTRY_VERIFY_WITH_TIMEOUT(window.lanePicture(1)->frame()
                                     && window.lanePicture(1)->frame()->caption.slice > 0,
                                 patience);

        window.choose(window.lane(0)->findChild<QComboBox*>(), "round-trip");
        QVERIFY(window.racer.recording());
        QVERIFY(window.comparison().lanes[0].counts.bytesDownloaded > 0);

        QTest::mouseClick(window.find<QToolButton>("recordingButton"), Qt::LeftButton);
        QVERIFY(window.comparison().lanes.empty());
        WAIT_FOR_VERDICT(window);
        QCOMPARE(window.comparison().backend, "cpu");
    }

    void aDamagedComparisonIsRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* from, const char* to, const char* cause) {
            QTest::newRow(to) << QByteArray(from) << QByteArray(to) << cause;
        };
        row("\"version\":1", "\"version\":2", "later version");
        row("\"version\":1", "\"version\":", "JSON is damaged");
        row("\"strategies\":", "\"other\":", "not a comparison");
        row("\"slices\":", "\"slices\":0,\"was\":", "out of range");
        row("\"name\":\"pool\"", "\"name\":\"lake\"", "\"lake\"");
        row("--method", "--manner", "its recipe");
    }

    void aDamagedComparisonIsRefusedByName()
    {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QString, cause);
        const std::string path =
            m_folder.write("damaged.json", contentsOf(":/recording.json").replace(from, to));
        const QString message =
            messageFrom<InputError>([&] { readComparison(readJson(path).value(), path); });
        VERIFY_CONTAINS(message, qt(path));
        VERIFY_CONTAINS(message, cause);
    }
};

WINDOW_TEST_MAIN(TestRecording)
#include "tst_recording.moc"
