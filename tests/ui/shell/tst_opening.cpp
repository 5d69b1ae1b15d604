#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDropEvent>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>
#include <QSpinBox>

#include <pthread.h>

#include <atomic>

using namespace slicewise;
using namespace slicewise::test;

namespace {

void drop(QWidget& window, const std::string& path, const std::string& another = {})
{
    QMimeData data;
    QList urls{QUrl::fromLocalFile(qt(path))};
    if (!another.empty())
        urls << QUrl::fromLocalFile(qt(another));
    data.setUrls(urls);
    QDragEnterEvent enter({400, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent release({400, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &release);
    QCOMPARE(release.dropAction(), Qt::CopyAction);
}

// Presses that button of the question that is open, and returns the question.
QString answer(TestWindow& window, const QString& reply)
{
    const QPointer box = window.window.findChild<QMessageBox*>();
    if (!box || box->textFormat() != Qt::PlainText)
        return {};
    QString question = box->text();
    for (QAbstractButton* button : box->buttons()) {
        if (button->text().remove('&') == reply)
            QTest::mouseClick(button, Qt::LeftButton);
    }
    return QTest::qWaitFor([&] { return !box; }) ? question : QString();
}

// Accepts the name that the export's dialog proposes.
void exportAsProposed(TestWindow& window)
{
    const QPointer dialog = window.window.findChild<QFileDialog*>();
    QVERIFY(dialog && QTest::qWaitForWindowExposed(dialog));
    QTest::keyClick(dialog->findChild<QLineEdit*>("fileNameEdit"), Qt::Key_Enter);
    QTRY_VERIFY(!dialog);
}

} // namespace

class TestOpening : public QObject {
    Q_OBJECT

    const std::string m_first = "sample:noise:20x10x3:uint8";
    const Stack m_stack = noise({12, 9, 1, PixelType::UInt16}, 4, 1);
    Folder m_folder;

private slots:
    // It comes first, since only a process's first menu bar and first helper would fork.
    void aSanitizedWindowNeverForksBesideItsThreads()
    {
        if (!isSanitized)
            QSKIP("glibc's allocator survives a fork.");
        static std::atomic<int> forks;
        const auto count = [] { ++forks; };
        QCOMPARE(pthread_atfork(count, nullptr, nullptr), 0);
        const TestWindow window(m_folder.save("helped.mat", m_stack), "");
        QCOMPARE(forks.load(), 0);
    }

    void aDroppedFileOpens()
    {
        TestWindow window(m_first, "", View::Explore);
        drop(window.window, m_folder.save("<b>клетки 细胞.tif", m_stack));
        QTRY_COMPARE(window.text("stackName"), "<b>клетки 细胞.tif");
        QCOMPARE(window.text("sliceCaption"), "Slice 1 of 4");
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), m_stack[0]);
    }

    void controlOOpensAFile()
    {
        TestWindow window(m_first, "", View::Explore);
        window.press(Qt::Key_O, Qt::ControlModifier);
        window.nameFile(m_folder.save("chosen.npy", m_stack));
        QTRY_COMPARE(window.text("stackName"), "chosen.npy");
    }

    void aBadFileIsNamedAndTheWindowKeepsWhatItHad_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("cause");
        QTest::newRow("missing") << qt(m_folder.path("gone.tif")) << "No such file";
        QTest::newRow("text") << qt(m_folder.write("notes.tif", "hello")) << "not a TIFF";
    }

    void aBadFileIsNamedAndTheWindowKeepsWhatItHad()
    {
        QFETCH(QString, path);
        QFETCH(QString, cause);
        TestWindow window(m_first, "", View::Explore);
        drop(window.window, path.toStdString());
        QTRY_VERIFY(window.find("banner")->isVisible());
        VERIFY_CONTAINS(window.text("bannerText"), path);
        VERIFY_CONTAINS(window.text("bannerText"), cause);
        QCOMPARE(window.text("stackName"), qt(m_first));
        window.press(Qt::Key_End);
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), readStack(m_first)[2]);
    }

    void filesDroppedTogetherAreOneStack()
    {
        TestWindow window(m_first, "", View::Explore);
        drop(window.window, m_folder.save("10.tif", {m_stack[1]}),
             m_folder.save("9.tif", {m_stack[0]}));
        QTRY_COMPARE(window.text("sliceCaption"), "Slice 1 of 2");
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), m_stack[0]);
    }

    void severalArraysAreOfferedAndTheirAxesCanBeNamed()
    {
        constexpr int matHeader = 128;
        const QByteArray second =
            contentsOf(m_folder.save("b.mat", m_stack)).mid(matHeader).replace("stack", "other");
        TestWindow window(m_first, "", View::Explore);
        drop(window.window,
             m_folder.write("two.mat", contentsOf(m_folder.save("a.mat", {m_stack[3]})) + second));
        QTRY_VERIFY(window.find("readDialog"));
        auto* choices = window.find<QListWidget>("choices");
        QCOMPARE(choices->item(1)->text().simplified(), "other 9 x 12 x 4 uint16");
        QTest::keyClick(choices, Qt::Key_Down);
        window.accept("readDialog");
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), m_stack[0]);
        VERIFY_CONTAINS(window.text("stackSummary"), "Axes guessed: yxz");

        window.trigger("Read As");
        window.find<QLineEdit>("axes")->setText("yxc");
        window.accept("readDialog");
        QTRY_VERIFY(window.text("stackSummary").contains("C 4, Z 1, T 1"));

        window.trigger("Read As");
        QTest::keyClicks(window.find<QLineEdit>("voxel"), "0.2, 0.2, 1.5 um");
        window.accept("readDialog");
        QTRY_VERIFY(window.text("stackSummary").contains("0.2 x 0.2 x 1.5"));
        VERIFY_CONTAINS(window.text("stackSummary"), "C 4, Z 1, T 1");
    }

    void aFileWithoutAHeaderIsPreviewedAsRaw()
    {
        const Image plane = ramp(40, 20, "uint16");
        TestWindow window(m_first, "", View::Explore);
        drop(window.window,
             m_folder.write("scan_uint16.bin", bytesOf<quint16>(plane.values, true).repeated(3)));
        QTRY_VERIFY(window.find("openAsRaw")->isVisible());
        QTest::mouseClick(window.find("openAsRaw"), Qt::LeftButton);
        QTRY_VERIFY(window.text("rawFit").contains("no such plane"));
        window.find<QSpinBox>("rawWidth")->setValue(40);
        window.find<QSpinBox>("rawHeight")->setValue(20);
        window.find<QCheckBox>("rawBigEndian")->click();
        QTRY_COMPARE(window.text("rawFit"), "The file holds exactly 3 such planes.");
        const QImage preview = window.find<QLabel>("rawPicture")->pixmap().toImage();
        QVERIFY(std::abs(qGray(preview.pixel(0, preview.height() / 2)) - 128) < 3);
        QTest::keyClicks(window.find("voxel"), "0.5,0.5,2mm");
        window.accept("rawDialog");
        QTRY_COMPARE(window.text("sliceCaption"), "Slice 1 of 3");
        VERIFY_CONTAINS(window.text("stackSummary"), "0.5 x 0.5 x 2 mm");
        window.press(Qt::Key_B); // The scale bar would cover the pixels that are compared.
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), plane);
    }

    void controlEExportsTheResult()
    {
        TestWindow window(m_folder.save("in.tif", m_stack), "--scale 2", View::Explore);
        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        window.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(window.window.findChild<QFileDialog*>()->windowTitle(),
                 "Export 4 planes of 24 x 18 uint16, 3.46 kB");
        window.nameFile(m_folder.path("exported"));
        QTRY_COMPARE(saved.size(), 1);
        VERIFY_NO(bitDifference(readStack(m_folder.path("exported.tif")),
                                run(*openDevice(Backend::Cpu).device, "--scale 2", m_stack)));
    }

    void anExportSaysWhatItClippedUntilThatIsDismissed()
    {
        TestWindow window("sample:noise:5x4x3:uint8", "--stencil 300 --type uint8", View::Explore);
        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        for (const Recipe& recipe : {window.workspace.recipe(), Recipe()}) {
            const std::string path = m_folder.path(recipe.hasSteps() ? "clipped.npy" : "whole.npy");
            window.exports.add({window.workspace.stack(), recipe, {path}});
        }
        QTRY_COMPARE(saved.size(), 2);
        QVERIFY(window.find("exportNotes")->isVisible());
        QCOMPARE(window.text("exportNotes"), "clipped.npy: Converting to uint8 clipped 60 values.");
        QTest::mouseClick(window.find("dismissNotes"), Qt::LeftButton);
        QVERIFY(!window.find("exportStrip")->isVisible());
    }

    void aCancelledExportLeavesNothingAndTheNextOneRuns()
    {
        const Folder folder;
        TestWindow window("sample:noise:300x300x100000:uint8", "", View::Explore);
        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        window.exports.add({window.workspace.stack(), {}, {folder.path("long/")}});
        window.exports.add(
            {std::make_shared<OpenStack>(m_first, 0), {}, {folder.path("short.npy")}});
        QTRY_VERIFY_WITH_TIMEOUT(window.text("exportStatus").contains("left, then 1 more"),
                                 patience);
        VERIFY_CONTAINS(window.text("exportTitle"),
                        "100,000 planes of 300 x 300 uint8, up to 9.00 GB");
        QTest::mouseClick(window.find("cancelExport"), Qt::LeftButton);
        QTRY_COMPARE(saved.size(), 1);
        QCOMPARE(folder.names(), QStringList{"short.npy"});
        QVERIFY(!window.find("exportStrip")->isVisible());
    }

    void anExportAsksBeforeItReplacesAFileOrAQueuedResult()
    {
        const Folder folder;
        TestWindow window(folder.save("<b>z_0.5.ome.tif", m_stack), "--scale 2", View::Explore);
        const std::string result = folder.path("<b>z_0.5_result.tif");
        ExportQueue& exporter = window.exports;
        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        exporter.add({std::make_shared<OpenStack>("sample:noise:300x300x100000:uint8", 0),
                      {},
                      {folder.path("long/")}});
        window.trigger("Result as a Stack");
        exportAsProposed(window);
        window.trigger("Result as a Stack");
        exportAsProposed(window);
        VERIFY_CONTAINS(answer(window, "Cancel"), "about to write \"<b>z_0.5_result.tif\"");
        QCOMPARE(exporter.waiting(), 1);
        exporter.cancel();
        QTRY_COMPARE(saved.size(), 1);
        QCOMPARE(readStack(result).at(0).width, 24);

        window.workspace.setRecipe({});
        window.trigger("Result as a Stack");
        exportAsProposed(window);
        VERIFY_CONTAINS(answer(window, "Replace"), "\"<b>z_0.5_result.tif\" already exists");
        QTRY_COMPARE(saved.size(), 2);
        VERIFY_NO(bitDifference(readStack(result), m_stack));
    }

    void anIncompleteStackHasABannerAndIsExportedOnlyIfWanted()
    {
        const std::string path = m_folder.save("cut.npy", m_stack);
        QVERIFY(QFile::resize(qt(path), QFile(qt(path)).size() - 1));
        TestWindow window(path, "");
        QVERIFY(window.find("banner")->isVisible());
        VERIFY_CONTAINS(window.text("bannerText"), "Incomplete: ");
        VERIFY_CONTAINS(window.text("bannerText"), "3 of 4 planes");
        window.trigger("Copy as Command Line");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), " --partial ");

        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        window.trigger("Result as a Stack");
        QVERIFY(!window.window.findChild<QFileDialog*>());
        VERIFY_CONTAINS(answer(window, "Export What There Is"), "3 of 4 planes");
        QTRY_VERIFY(window.window.findChild<QFileDialog*>());
        exportAsProposed(window);
        QTRY_COMPARE(saved.size(), 1);
        QCOMPARE(readStack(m_folder.path("cut_result.tif")).size(), 3U);
    }

    void aFileThatChangesIsNamedWhenTheUserComesBack()
    {
        const std::string path = m_folder.save("live.npy", m_stack);
        TestWindow window(path, "");
        QVERIFY(QFile::resize(qt(path), QFile(qt(path)).size() + 1));
        QEvent back(QEvent::WindowActivate);
        QApplication::sendEvent(&window.window, &back);
        QTRY_VERIFY(window.text("bannerText").contains("has changed since it was opened"));
    }
};

WINDOW_TEST_MAIN(TestOpening)
#include "tst_opening.moc"
