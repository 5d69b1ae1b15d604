// Work on a folder of files, done with the mouse and the keys alone.

#include "tests/ui/jobs/user.h"

#include <QFileDialog>
#include <QSettings>

using namespace slicewise;
using namespace slicewise::test;

class TestFolderJobs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    const Folder m_home;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qt(m_home.path("")));
    }

    void runTodaysRecipeOnTomorrowsFolder()
    {
        const std::string steps = "smooth(1) | edges(magnitude)";
        const Folder today;
        const Folder tomorrow;
        {
            User user;
            user.open(today.save("a.tif", noise({40, 30, 1, PixelType::UInt16}, 3, 1)));
            user.typeSteps(qt(steps));
            user.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
            QTest::keyClicks(user.find("recipeNameDialog")->findChild<QLineEdit*>(),
                             "Rims & Cells");
            user.accept("recipeNameDialog");
        }
        std::map<int, Stack> stacks;
        for (const int number : {1, 2, 10}) {
            stacks[number] = noise({40, 30, 1, PixelType::UInt16}, 6, number);
            tomorrow.save(QString("well%1.tif").arg(number), stacks[number]);
        }
        tomorrow.write("well3.tif", "II*");
        tomorrow.save("well4.tif", noise({40, 30, 1, PixelType::UInt16}, 1, 4));
        User user;
        user.open(tomorrow.path("well1.tif"));
        user.pick("Edit", {"Apply a Recipe", "Rims & Cells"});
        QCOMPARE(user.steps(), qt(steps));
        user.activate();
        user.press(Qt::Key_End);
        user.press(Qt::Key_Plus);
        user.press(Qt::Key_N);
        QVERIFY(user.settles());
        const QRectF placement = user.find<ImageView>("result")->placement();
        const double high = user.find<ImageView>("result")->pictureStyle().limits[0].high;

        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        user.waitFor(tomorrow.path("well2.tif"));
        TRY_VERIFY_DRAWN(user.find<ImageView>("result"),
                         run(*m_device, recipeOf(steps), stacks[2])[5]);
        QCOMPARE(user.find<ImageView>("result")->placement(), placement);
        QCOMPARE(user.find<ImageView>("result")->pictureStyle().limits[0].high, high);
        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        QTRY_VERIFY(user.find("banner")->isVisible());
        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        user.waitFor(tomorrow.path("well4.tif"));
        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        user.waitFor(tomorrow.path("well10.tif"));
        QCOMPARE(user.text("sliceCaption"), "Slice 6 of 6");

        user.press(Qt::Key_B, Qt::ControlModifier);
        QTRY_VERIFY(user.text("batchPlan").contains("5 files"));
        user.accept("batchDialog");
        user.finishExports();
        for (const auto& [number, stack] : stacks) {
            VERIFY_NO(bitDifference(
                readStack(tomorrow.path(QString("results/well%1_result.tif").arg(number))),
                run(*m_device, recipeOf(steps), stack)));
        }
    }

    void correctionsGoOnToFilesThatStateNoOthers()
    {
        const Folder folder;
        const Stack planes = noise({40, 30, 1, PixelType::UInt8}, 12, 1);
        folder.save("b.npy", planes);
        folder.save("c.ome.tif", planes, Axes{1, 4, 3}, {2, 2, 5, "µm", 7});
        User user;
        user.open(folder.save("a.npy", planes));
        User::click(user.find("correctAxes"));
        QTest::keyClicks(user.find("hyperstack"), "T Z3 C2");
        QTest::keyClicks(user.find("voxel"), "0.5,0.5,1um");
        QTest::keyClicks(user.find("interval"), "2 min");
        user.accept("readDialog");
        const QString corrected = "C 2, Z 3, T 2\n0.5 x 0.5 x 1 µm\nA frame every 120 s";
        QTRY_VERIFY(user.text("stackSummary").endsWith(corrected));
        user.typeSteps("reduce(max, along=z)");
        for (const auto& [name, summary] :
             {std::pair("b.npy", corrected),
              {"c.ome.tif", "C 1, Z 4, T 3\n2 x 2 x 5 µm\nA frame every 7 s"}}) {
            user.press(Qt::Key_PageDown, Qt::ControlModifier);
            user.waitFor(folder.path(name));
            VERIFY_CONTAINS(user.text("stackSummary"), summary);
        }
        user.press(Qt::Key_B, Qt::ControlModifier);
        QTRY_VERIFY(user.text("batchPlan").contains("3 files"));
        user.accept("batchDialog");
        user.finishExports();
        const StackInfo ofB = openSource(folder.path("results/b_result.tif"))->info();
        QVERIFY((ofB.axes == Axes{2, 1, 2} && ofB.calibration.x == 0.5
                 && ofB.calibration.seconds == 120));
        const StackInfo ofC = openSource(folder.path("results/c_result.tif"))->info();
        QVERIFY(
            (ofC.axes == Axes{1, 1, 3} && ofC.calibration.x == 2 && ofC.calibration.seconds == 7));
    }

    void aFileOpensAgainAsItWasCorrected()
    {
        const Folder folder;
        const Stack planes = noise({40, 30, 1, PixelType::UInt8}, 12, 1);
        const std::string first = folder.save("a.npy", planes);
        const std::string second = folder.save("b.npy", planes);
        User user;
        user.open(first);
        User::click(user.find("correctAxes"));
        QTest::keyClicks(user.find("hyperstack"), "tz3c2");
        user.accept("readDialog");
        QTRY_COMPARE(user.explorer.stack().axes.c, 2);
        user.open(second);
        QCOMPARE(user.explorer.stack().axes.c, 1);
        user.open(first);
        QCOMPARE(user.explorer.stack().axes.c, 2);

        user.open(second);
        QVERIFY(QFile::remove(qt(first)));
        user.open(folder.save("a.npy", {planes[0]}));
        QCOMPARE(user.explorer.stack().planes, 1);
    }

    void aWorkspaceKeepsTheContrastAndTheNextDialogItsFolder()
    {
        const Folder raw;
        const Folder own;
        Stack planes = noise({40, 30, 1, PixelType::UInt8}, 3, 1);
        for (double& value : planes[0].values)
            value = std::floor(value / 4);
        const auto highOf = [](User& user) {
            return user.settles() ? user.find<ImageView>("result")->pictureStyle().limits[0].high
                                  : 0;
        };
        double tuned = 0;
        {
            User user;
            user.open(raw.save("a.tif", planes));
            user.typeSteps("crop(1, 1, 30, 20)");
            tuned = highOf(user);
            QVERIFY(tuned > 50 && tuned < 70);
            user.saveWorkspace(own.path("work.json"));
            user.activate();
            user.press(Qt::Key_E, Qt::ControlModifier);
            QCOMPARE(user.window.findChildren<QFileDialog*>().last()->directory(),
                     QDir(qt(own.path(""))));
        }
        User later;
        later.open(own.path("work.json"), raw.path("a.tif"));
        QCOMPARE(highOf(later), tuned);
        later.press(Qt::Key_End);
        later.typeSteps("crop(1, 1, 30, 21)");
        QVERIFY(highOf(later) > 200);
    }

    void aFolderOfSeriesIsProcessedAFolderAtATime()
    {
        const Folder folder;
        for (const QString series : {"first", "second"}) {
            QDir(qt(folder.path(""))).mkdir(series);
            for (const int slice : {1, 2})
                folder.save(series + QString("/%1.tif").arg(slice),
                            noise({8, 6, 1, PixelType::UInt8}, 1, slice));
        }
        User user;
        user.workspace.openChosen(folder.path("first"));
        user.waitFor(folder.path("first"));
        for (int run = 0; run < 2; ++run) { // The second finds the folder of results too.
            user.press(Qt::Key_B, Qt::ControlModifier);
            QTRY_VERIFY(user.text("batchPlan").contains("2 files"));
            user.accept("batchDialog");
            user.finishExports();
            QCOMPARE(readStack(folder.path("results/second_result.tif")).size(), 2U);
        }
    }

    void aFileThatTheRecipeDoesNotFitIsStillShown()
    {
        const Folder folder;
        const Stack small = noise({20, 16, 1, PixelType::UInt8}, 3, 2);
        folder.save("b.tif", small);
        User user;
        user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 3, 1)));
        user.press(Qt::Key_R);
        user.drag({25, 20}, {35, 28});
        user.typeSteps("crop(25, 20, 10, 10)");
        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        QTRY_VERIFY(user.find("banner")->isVisible());
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), small[0]);
        user.press(Qt::Key_End);
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), small[2]);
        QTRY_COMPARE(user.text("regionSize"), "It covers no pixel of this picture");
        QTRY_COMPARE(user.window.findChildren<QLineEdit*>("high").last()->text(), "");
        const QImage result = user.find<ImageView>("result")->grabFramebuffer();
        QCOMPARE(result.pixelColor(user.find<PaneView>("result")->toWidget({0.75, 0.8}).toPoint()),
                 pictureBackground);
        user.press(Qt::Key_PageUp, Qt::ControlModifier);
        QTRY_VERIFY(user.window.findChildren<QLineEdit*>("high").last()->text().toDouble() > 0);
    }
};

WINDOW_TEST_MAIN(TestFolderJobs)
#include "tst_folder_jobs.moc"
