#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>

using namespace slicewise;
using namespace slicewise::test;

namespace {

void drop(QWidget& window, const std::string& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qt(path))});
    QDragEnterEvent enter({400, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent release({400, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &release);
    QCOMPARE(release.dropAction(), Qt::CopyAction);
}

} // namespace

class TestOpening : public QObject {
    Q_OBJECT

    const std::string m_first = "sample:noise:20x10x3:uint8";
    const Stack m_stack = noise({12, 9, 1, PixelType::UInt16}, 4, 1);
    Folder m_folder;

private slots:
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
        auto* dialog = window.window.findChild<QFileDialog*>();
        QVERIFY(dialog && QTest::qWaitForWindowExposed(dialog));
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        QTest::keyClicks(name, qt(m_folder.save("chosen.npy", m_stack)));
        QTest::keyClick(name, Qt::Key_Enter);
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

    void aWarningIsShown()
    {
        const std::string path = m_folder.save("cut.npy", m_stack);
        QVERIFY(QFile::resize(qt(path), QFile(qt(path)).size() - 1));
        const TestWindow window(path, "");
        QVERIFY(window.find("banner")->isVisible());
        VERIFY_CONTAINS(window.text("bannerText"), "3 of 4 planes");
    }
};

WINDOW_TEST_MAIN(TestOpening)
#include "tst_opening.moc"
