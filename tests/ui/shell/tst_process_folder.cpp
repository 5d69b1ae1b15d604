#include "tests/support/files.h"
#include "tests/ui/window_test.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

void openDialog(TestWindow& window, const QString& plan)
{
    window.press(Qt::Key_B, Qt::ControlModifier);
    QTRY_VERIFY(window.find("batchDialog"));
    QTRY_VERIFY2(window.text("batchPlan").contains(plan), qPrintable(window.text("batchPlan")));
}

} // namespace

class TestProcessFolder : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void itGoesOnPastABadFileAndThenDoesWhatIsMissing()
    {
        const std::string options = "--scale 2 --edges magnitude";
        const Folder folder;
        const Stack first = noise({30, 20, 1, PixelType::UInt16}, 3, 1);
        const Stack last = noise({21, 33, 1, PixelType::UInt8}, 2, 2);
        folder.write("b.tif", "II*");
        folder.save("c.tif", last);
        TestWindow window(folder.save("a.tif", first), options, View::Explore);

        openDialog(window, "3 files");
        window.accept("batchDialog");
        QTRY_VERIFY_WITH_TIMEOUT(!window.exports.isBusy(), patience);
        VERIFY_CONTAINS(window.text("exportNotes"), "2 written, 0 already there, 1 failed");
        VERIFY_CONTAINS(window.text("exportNotes"), "b.tif");
        VERIFY_NO(bitDifference(readStack(folder.path("results/a_result.tif")),
                                run(*m_device, options, first)));
        VERIFY_NO(bitDifference(readStack(folder.path("results/c_result.tif")),
                                run(*m_device, options, last)));

        folder.save("b.tif", first);
        openDialog(window, "3 files");
        window.accept("batchDialog");
        QTRY_VERIFY_WITH_TIMEOUT(!window.exports.isBusy(), patience);
        VERIFY_CONTAINS(window.text("exportNotes"), "1 written, 2 already there");
    }

    void twoFilesOfOneNameAreRefusedInTheDialog()
    {
        const Folder folder;
        const Stack planes = noise({30, 20, 1, PixelType::UInt16}, 3, 1);
        folder.save("a.npy", planes);
        TestWindow window(folder.save("a.tif", planes), "--scale 2", View::Explore);
        openDialog(window, "a.npy");
        QTest::keyClick(window.find("batchDialog"), Qt::Key_Enter);
        QVERIFY(window.find("batchDialog")->isVisible());
        QVERIFY(!window.exports.isBusy());
    }
};

WINDOW_TEST_MAIN(TestProcessFolder)
#include "tst_process_folder.moc"
