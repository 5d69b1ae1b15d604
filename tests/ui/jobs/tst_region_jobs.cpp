// Measuring regions, with the mouse and the keys alone.

#include "tests/ui/jobs/user.h"

#include <QClipboard>
#include <QListWidget>
#include <QMessageBox>

using namespace slicewise;
using namespace slicewise::test;

class TestRegionJobs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void measureCellsOverTime()
    {
        // A value is its column, plus 100 for each frame and 1000 in the second channel.
        Stack planes(6, Image(40, 30, 1, "uint16"));
        for (int i = 0; i < 6 * 1200; ++i) {
            const int value = i % 40 + i / 2400 * 100 + i / 1200 % 2 * 1000;
            planes[i / 1200].values[i % 1200] = value;
        }
        const Folder folder;
        User user;
        user.open(folder.save("cells.ome.tif", planes, Axes{2, 1, 3}, {0.5, 0.25, 0, "µm", 2},
                              {.channels = {{"=DAPI"}, {"GFP"}}}));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        QTRY_COMPARE(user.figuresOf(0), "Area 1.5 µm²: 5 0.8528 4 6");
        user.drag({5.5, 4}, {15.5, 4});
        user.press(Qt::Key_PageDown);
        QTRY_COMPARE(user.figuresOf(1), "Area 1.5 µm²: 1115 0.8528 1114 1116");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(user.figuresOf(0), "Area 1.5 µm²: 105 0.8528 104 106");

        user.press(Qt::Key_E);
        user.drag({20, 10}, {24, 14});
        QTRY_COMPARE(user.figuresOf(0), "Area 1.5 µm²: 121.5 1 120 123");
        user.press(Qt::Key_G);
        for (const QPointF corner : {QPointF(10, 20),
                                     {16, 20},
                                     {30, 28},
                                     {16, 23},
                                     {13, 23},
                                     {13, 26},
                                     {10, 26},
                                     {10, 20}}) {
            QTest::mouseClick(user.find("source"), Qt::LeftButton, {}, user.onSource(corner));
            if (corner.x() == 30)
                user.press(Qt::Key_Z, Qt::ControlModifier);
        }
        QTRY_COMPARE(user.figuresOf(0), "Area 3.375 µm²: 112 1.664 110 115");
        user.press(Qt::Key_I);
        user.drag({26.5, 4.5}, {32.5, 20.5});
        QTRY_VERIFY(user.figuresOf(0).startsWith("Length 5 µm: 129 "));
        user.press(Qt::Key_L);
        QVERIFY(user.settles());
        user.pick("Measure", {"Copy the Table"});
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "\"Region 1\"\trectangle\t\"'=DAPI\"\t1\t3\t4\t1.5\t\"µm²\"\t12\t205\t");
        user.pick("Measure", {"Save the Line Profile"});
        user.nameFile(folder.path("profile.csv"));
        QTRY_VERIFY(
            contentsOf(folder.path("profile.csv"))
                .endsWith("source,\"GFP\",5,\"µm\",1132,32.5,20.5,1,2,\"cells.ome.tif\"\r\n"));
        user.pick("Measure", {"Save the Table"});
        user.nameFile(folder.path("table.csv"));
        QTRY_COMPARE(contentsOf(folder.path("table.csv")).count('\n'), 1 + 4 * 3 * 2);

        user.press(Qt::Key_Delete);
        user.saveWorkspace(folder.path("work.json"));
        User later;
        later.open(folder.path("work.json"), folder.path("cells.ome.tif"));
        QCOMPARE(later.find<QListWidget>("regions")->count(), 3);
        QTest::mouseClick(later.find("source"), Qt::LeftButton, {}, later.onSource({5.5, 4}));
        later.pick("Measure", {"Crop"});
        QCOMPARE(later.steps(), "crop(4, 2, 3, 4)");
        QVERIFY(later.settles());
        const auto* result = later.find<ImageView>("result");
        QTRY_VERIFY(result->placement().height() > result->height() / 4.0);
        QVERIFY(result->rect().contains(result->placement().toRect()));
    }

    void theRegionsPanelLeavesTheKeysAndSaysWhatItMeasures()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 12, 1), Axes{1, 3, 4},
                              {.seconds = 600}));
        user.press(Qt::Key_R);
        QTRY_COMPARE(user.text("regionSize"), "Draw a region in the picture");
        const QPoint corner = user.onSource({4, 2});
        user.drag({4, 2}, {7, 6});
        QTRY_VERIFY(user.text("regionSize").startsWith("Area"));
        QCOMPARE(user.onSource({4, 2}), corner);
        const ViewPage& page = user.window.pageOf(View::Explore);
        QTRY_VERIFY(page.hasAllFigures());
        QVERIFY(!user.find<QTableWidget>("regionTable")->item(0, 0)->text().isEmpty());
        user.typeSteps("reduce(max, along=z)");
        QTRY_COMPARE(user.find<QComboBox>("regionOrigin")->currentText(),
                     "Values of the source's slice 1");
        auto* list = user.find<QListWidget>("regions");
        const QPoint name = list->viewport()->mapTo(&user.window, QPoint(20, 8));
        QTest::mouseClick(user.window.windowHandle(), Qt::LeftButton, {}, name);
        user.press(Qt::Key_PageDown);
        QCOMPARE(user.text("frameCaption"), "Time 2 of 4, 10 min");
        QTest::mouseDClick(user.window.windowHandle(), Qt::LeftButton, {}, name);
        QTRY_VERIFY(qobject_cast<QLineEdit*>(QApplication::focusWidget()));
        QTest::keyClicks(QApplication::focusWidget(), "Cell");
        user.press(Qt::Key_Return);
        QTRY_COMPARE(user.explorer.view().regions[0].name, "Cell");
        user.press(Qt::Key_PageDown);
        QCOMPARE(user.explorer.placeOn(StackAxis::Frame), 2);
    }

    void aRegionMeasuresTheResultUnderItsOutline_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("figures");
        QTest::addColumn<int>("places");
        QTest::newRow("a projection") << "reduce(max, along=z)"
                                      << "Area 1.5 µm²: 1145 0.8528 1144 1146" << 3;
        QTest::newRow("one plane in all") << "reduce(min)"
                                          << "Area 1.5 µm²: 1005 0.8528 1004 1006" << 1;
        QTest::newRow("twice the pixels") << "resize(2, nearest)"
                                          << "Area 1.5 µm²: 1105 0.8251 1104 1106" << 3;
        QTest::newRow("a crop that cuts it") << "crop(5, 1, 20, 20)"
                                             << "Area 1 µm²: 1106 0.5345 1105 1106" << 3;
        QTest::newRow("a mirror image") << "flip(x)"
                                        << "Area 1.5 µm²: 1134 0.8528 1133 1135" << 3;
        QTest::newRow("a step along Z") << "flip(z)"
                                        << "Area 1.5 µm²: 1145 0.8528 1144 1146" << 3;
    }

    void aRegionMeasuresTheResultUnderItsOutline()
    {
        QFETCH(QString, steps);
        QFETCH(QString, figures);
        QFETCH(int, places);
        // A value is its column, plus 40 for each slice, 100 for each frame and 1000 for a channel.
        const Axes axes{2, 2, 3};
        Stack planes(12, Image(40, 30, 1, "uint16"));
        for (int i = 0; i < 12 * 1200; ++i) {
            const Position at = axes.positionOf(i / 1200);
            planes[i / 1200].values[i % 1200] = i % 40 + 40 * at.z + 100 * at.t + 1000 * at.c;
        }
        const Folder folder;
        User user;
        user.open(folder.save("cells.ome.tif", planes, axes, {0.5, 0.25, 1, "µm", 2}));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        user.press(Qt::Key_PageDown);
        user.typeSteps(steps);
        QTRY_COMPARE(user.figuresOf(1), "Area 1.5 µm²: 1105 0.8528 1104 1106");
        user.choose(user.find<QComboBox>("regionOrigin"), "Values of the result");
        QTRY_COMPARE_WITH_TIMEOUT(user.figuresOf(1), figures, patience);
        QTRY_VERIFY(user.window.pageOf(View::Explore).hasAllFigures());
        user.pick("Measure", {"Copy the Table"});
        QCOMPARE(QApplication::clipboard()->text().count("\tresult\t"), 2 * places);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\t\"" + user.steps() + "\"\r\n");

        user.saveWorkspace(folder.path("work.json"));
        User later;
        later.open(folder.path("work.json"), folder.path("cells.ome.tif"));
        QTRY_COMPARE_WITH_TIMEOUT(later.figuresOf(1), figures, patience);
    }

    void theFiguresFollowTheRecipe()
    {
        Stack planes(2, Image(40, 30, 1, "float32"));
        planes[0].values[2 * 40 + 4] = 12;
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", planes));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        user.typeSteps("stencil(\"2*I(0,0)\")");
        QTRY_VERIFY(user.find("regionOrigin")->isVisible());
        user.choose(user.find<QComboBox>("regionOrigin"), "Values of the result");
        QTRY_COMPARE_WITH_TIMEOUT(user.figuresOf(0), "Area 12 pixels: 2 6.928 0 24", patience);
        user.typeSteps("stencil(\"1/I(0,0)\")");
        QTRY_COMPARE_WITH_TIMEOUT(user.figuresOf(0), "Area 12 pixels: inf NaN 0.08333 inf",
                                  patience);
        user.workspace.setRecipe(recipeOf("crop(0, 0, 50, 50)"));
        QTRY_COMPARE(user.figuresOf(0), "The result cannot be measured:    ");
        QVERIFY(user.window.pageOf(View::Explore).hasAllFigures());
        user.workspace.setRecipe({});
        QTRY_COMPARE(user.figuresOf(0), "Area 12 pixels: 1 3.464 0 12");
    }

    void aTableThroughZHasDepthsAndItsFile()
    {
        const Folder folder;
        const std::string path = folder.save("a.tif", Stack(6, Image(40, 30, 1, "uint8")),
                                             Axes{1, 3, 2}, {1, 1, 0.1, "µm"});
        User user;
        user.open(path);
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        QTRY_VERIFY(user.find("regionAxis")->isVisible());
        user.choose(user.find<QComboBox>("regionAxis"), "through Z");
        user.saveWorkspace(folder.path("work.json"));
        User later;
        later.open(folder.path("work.json"), path);
        QTRY_VERIFY(later.window.pageOf(View::Explore).hasAllFigures());
        later.pick("Measure", {"Copy the Table"});
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "\tsource\t0.2\t\"µm\"\t\"a.tif\"\t\"\"\r\n");
    }

    void eachFileOfAFolderKeepsWhatWasDrawnOnIt()
    {
        const Folder folder;
        for (const char* name : {"a.tif", "b.tif", "c.tif"})
            folder.save(name, noise({40, 30, 1, PixelType::UInt8}, 2, 1));
        const Folder other;
        User user;
        const auto leftOfRegion = [&] {
            const auto& regions = user.explorer.view().regions;
            return regions.empty() ? -1 : regions[0].boxIn({40, 30}).left;
        };
        const auto stepTo = [&](Qt::Key key, const char* name) {
            user.press(key, Qt::ControlModifier);
            user.waitFor(folder.path(name));
            return leftOfRegion();
        };
        user.open(folder.path("a.tif"));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        QCOMPARE(stepTo(Qt::Key_PageDown, "b.tif"), 4);
        user.drag({5.5, 4}, {15.5, 4});
        QCOMPARE(stepTo(Qt::Key_PageDown, "c.tif"), 14);
        QCOMPARE(stepTo(Qt::Key_PageUp, "b.tif"), 14);
        QCOMPARE(stepTo(Qt::Key_PageUp, "a.tif"), 4);
        user.saveWorkspace(other.path("work.json"));
        QTRY_VERIFY(!user.explorer.unsavedWork().isInSight);
        user.open(other.save("d.tif", noise({40, 30, 1, PixelType::UInt8}, 2, 1)));
        QCOMPARE(leftOfRegion(), -1);
        VERIFY_CONTAINS(user.explorer.unsavedWork().sentences, "regions of b.tif are");
        user.open(folder.path("a.tif"));
        QCOMPARE(leftOfRegion(), 4);
        QVERIFY(!user.explorer.unsavedWork().isInSight);
    }

    void quittingOffersToSaveTheRegions()
    {
        const Folder folder;
        {
            User user;
            user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 2, 1)));
            user.press(Qt::Key_R);
            user.drag({4, 2}, {7, 6});
            user.open(folder.save("b.tif", noise({9, 9, 1, PixelType::UInt8}, 2, 1)));
            QVERIFY(user.explorer.view().regions.empty());
            VERIFY_CONTAINS(user.explorer.unsavedWork().sentences, "regions of a.tif");
            user.press(Qt::Key_R);
            user.drag({1, 1}, {5, 5});
            const auto agree = [&](const QString& offer) {
                QTRY_VERIFY(user.window.findChild<QMessageBox*>());
                const QPointer question = user.window.findChild<QMessageBox*>();
                for (QAbstractButton* button : question->buttons()) {
                    if (question && question->buttonRole(button) == QMessageBox::AcceptRole) {
                        QCOMPARE(button->text(), offer);
                        User::click(button);
                    }
                }
                QTRY_VERIFY(!question);
            };
            user.press(Qt::Key_Q, Qt::ControlModifier);
            agree("Save Workspace...");
            user.nameInDialog(folder.path("of b.json"));
            agree("Open a.tif");
            user.waitFor(folder.path("a.tif"));
            user.activate();
            user.press(Qt::Key_Q, Qt::ControlModifier);
            agree("Save Workspace...");
            user.nameInDialog(folder.path("work.json"));
            QTRY_VERIFY(!user.window.isVisible());
        }
        User later;
        later.open(folder.path("work.json"), folder.path("a.tif"));
        QCOMPARE(later.explorer.view().regions.size(), 1U);
        later.press(Qt::Key_Q, Qt::ControlModifier);
        QVERIFY(!later.window.isVisible());
    }

    void eachSeriesOfAFileKeepsItsOwnRegions()
    {
        constexpr int matHeader = 128;
        const Folder folder;
        const QByteArray one =
            contentsOf(folder.save("a.mat", noise({40, 30, 1, PixelType::UInt8}, 2, 1)));
        const std::string path =
            folder.write("two.mat", one + one.mid(matHeader).replace("stack", "other"));
        User user;
        const auto choose = [&](Qt::Key key, const std::string& series) {
            QTRY_VERIFY(user.find("readDialog"));
            QTest::keyClick(user.find("choices"), key);
            user.accept("readDialog");
            QTRY_COMPARE(user.explorer.stack().chosen, series);
        };
        user.press(Qt::Key_O, Qt::ControlModifier);
        user.nameInDialog(path);
        choose(Qt::Key_Home, "stack");
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        User::click(user.find("correctAxes"));
        choose(Qt::Key_End, "other");
        QVERIFY(user.explorer.view().regions.empty());
        VERIFY_CONTAINS(user.explorer.unsavedWork().sentences, "regions of two.mat (stack)");
        User::click(user.find("correctAxes"));
        choose(Qt::Key_Home, "stack");
        QCOMPARE(user.explorer.view().regions.size(), 1U);
    }
};

WINDOW_TEST_MAIN(TestRegionJobs)
#include "tst_region_jobs.moc"
