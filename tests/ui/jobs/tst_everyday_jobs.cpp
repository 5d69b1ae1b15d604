// Channels, regions and edges: whole jobs, done with the mouse and the keys alone.

#include "app/explore/held_contrast.h"
#include "app/volume/volume_controller.h"
#include "tests/ui/jobs/user.h"

#include <QClipboard>
#include <QListWidget>
#include <QMessageBox>
#include <QSettings>

using namespace slicewise;
using namespace slicewise::test;

class TestEverydayJobs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    const Folder m_home;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qt(m_home.path("")));
    }

    void aFileOpensAsItIsAndItsGuessesCanBeCorrected()
    {
        const Folder folder;
        const Stack planes = noise({40, 30, 1, PixelType::UInt16}, 4, 1);
        User user;
        user.open(folder.save("a.npy", planes));
        QCOMPARE(user.window.settings().view, View::Explore);
        QCOMPARE(user.steps(), "");
        QVERIFY(!user.find("result")->isVisible());
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), planes[0]);
        VERIFY_CONTAINS(user.text("stackSummary"), "No voxel size\nAxes guessed: zyx");

        User::click(user.find("correctAxes"));
        QTest::keyClick(user.find("axes"), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(user.find("axes"), "tyx");
        QTest::keyClicks(user.find("voxel"), "0.2,0.2,1um");
        user.accept("readDialog");
        QTRY_VERIFY(user.text("stackSummary").contains("C 1, Z 1, T 4\n0.2 x 0.2"));

        user.typeSteps("smooth(1)");
        QVERIFY(user.find("result")->isVisible());
        user.open(folder.save("b.tif", planes));
        QCOMPARE(user.steps(), "smooth(1)");
    }

    void lookAtAFiveChannelStack()
    {
        const std::vector<Channel> channels{{"DAPI", 0x0000FF},
                                            {"GFP", 0x00FF00},
                                            {"<b>RFP", 0xFF0000},
                                            {"Cy5", 0xFF00FF},
                                            {"Cy7", 0x00FFFF}};
        // Each channel lights a stripe of its own, and bleaches to a quarter.
        Stack planes(20, Image(50, 20, 1, "uint16"));
        for (int i = 0; i < 20 * 1000; ++i)
            planes[i / 1000].values[i % 1000] =
                i % 50 / 10 == i / 1000 % 5 ? (1 + i / 1000 % 5) * (400 - i / 5000 * 100) : 0;
        const Folder folder;
        User user;
        user.open(folder.save("five.ome.tif", planes, Axes{5, 1, 4}, {}, {.channels = channels}));
        auto* list = user.find<QListWidget>("channels");
        const auto stripe = [&](int channel) {
            return user.colourAt("source", {0.1 + 0.2 * channel, 0.5});
        };
        for (int channel = 0; channel < 5; ++channel) {
            QCOMPARE(list->item(channel)->text(), qt(channels[channel].name));
            QCOMPARE(stripe(channel), QColor(*channels[channel].colour));
        }
        user.press(Qt::Key_End);
        QCOMPARE(stripe(0), QColor(0, 0, 64));
        QCOMPARE(stripe(4), QColor(0, 64, 64));

        const auto clickOn = [&](int channel, int x) {
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                              {x, list->visualItemRect(list->item(channel)).center().y()});
        };
        clickOn(1, 9);
        QCOMPARE(stripe(1), QColor(Qt::black));
        clickOn(4, 80);
        QVERIFY(user.settles());
        user.type(user.find("sourceLevels")->findChild<QLineEdit*>("high"), "500");
        QCOMPARE(stripe(4), QColor(Qt::cyan));
        QCOMPARE(stripe(0), QColor(0, 0, 64));
        User::click(user.find("channelColour"));
        for (QLineEdit* field : user.find("colourDialog")->findChildren<QLineEdit*>()) {
            if (field->text().startsWith('#')) {
                QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
                QTest::keyClicks(field, "#ff8000");
            }
        }
        user.accept("colourDialog");
        QCOMPARE(stripe(4), QColor(0xFF8000));

        user.saveWorkspace(folder.path("work.json"));
        User later;
        later.open(folder.path("work.json"), folder.path("five.ome.tif"));
        QCOMPARE(later.colourAt("source", {0.9, 0.5}), QColor(0xFF8000));
        QCOMPARE(later.colourAt("source", {0.3, 0.5}), QColor(Qt::black));
    }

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
            contentsOf(folder.path("profile.csv")).endsWith("source,\"GFP\",5,\"µm\",1132\r\n"));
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

    void aPixelOfAFlatStackNeedsNoDepth()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.npy", noise({40, 30, 1, PixelType::UInt8}, 2, 1)));
        User::click(user.find("correctAxes"));
        user.find<QLineEdit>("axes")->selectAll();
        QTest::keyClicks(user.find("axes"), "tyx");
        QTest::keyClicks(user.find("voxel"), "3um");
        user.accept("readDialog");
        QTRY_COMPARE(user.explorer.stack().calibration.x, 3);
        for (const auto& [typed, x, y] :
             {std::tuple("0.65 um", 0.65, 0.65), {"1 X 2um", 1, 2}, {"0.5, 3 um", 0.5, 3}}) {
            User::click(user.find("correctAxes"));
            user.find<QLineEdit>("voxel")->selectAll();
            QTest::keyClicks(user.find("voxel"), typed);
            user.accept("readDialog");
            QTRY_COMPARE(user.explorer.stack().calibration.x, x);
            QCOMPARE(user.explorer.stack().calibration.y, y);
        }
        User::click(user.find("correctAxes"));
        user.find<QLineEdit>("voxel")->selectAll();
        QTest::keyClicks(user.find("voxel"), "1,5 um\r");
        VERIFY_CONTAINS(user.text("problem"), "such as 0.65 um");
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

    void findEdgesThatHoldForTheWholeStack()
    {
        const Folder folder;
        const Axes axes{1, 4, 5};
        const Stack planes = noise({40, 30, 1, PixelType::UInt8}, 20, 1);
        User user;
        user.open(folder.save("cells.tif", planes, axes));
        user.press(Qt::Key_O);
        user.typeSteps("reduce(max) | smooth(1) | edges(threshold)");
        QCOMPARE(QApplication::focusWidget(), user.find("result"));
        user.press(Qt::Key_S);
        user.choose(user.onCard<QComboBox>(0, "along"), "z");
        User::click(user.find("result"));
        user.press(Qt::Key_Space);
        QTRY_VERIFY(user.explorer.placeOn(StackAxis::Frame) > 0);
        QTRY_VERIFY(user.onCard(2, "levelSlider")->isVisible());
        User::click(user.onCard(2, "levelSlider"));
        QVERIFY(user.steps().contains("threshold="));
        User::click(user.onCard(1, "sigmaSlider"));
        QVERIFY(!user.steps().contains("smooth(1)"));
        user.type(user.onCard(1, "sigma"), "1.5");
        user.type(user.onCard(2, "threshold"), "2.5");
        QVERIFY(user.explorer.player().isPlaying());
        user.press(Qt::Key_Space);
        QVERIFY(!user.explorer.player().isPlaying());
        QCOMPARE(user.steps(),
                 "reduce(max, along=z) | smooth(1.5) | edges(threshold, threshold=2.5)");

        User::click(user.onCard(1, "sigma")); // In a field, Ctrl+E would go to the end of the line.
        user.press(Qt::Key_Up);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.steps().contains("1.75"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.nameFile(folder.path("edges.tif"));
        user.finishExports();
        User::click(user.find("result"));
        const Stack saved = readStack(folder.path("edges.tif"));
        QCOMPARE(saved.size(), 5U);
        user.press(Qt::Key_Home);
        for (const Image& frame : saved) {
            QVERIFY(sumOf({frame}) > 0 && sumOf({frame}) < 255 * 40 * 30);
            TRY_VERIFY_DRAWN(user.find<ImageView>("result"), frame);
            user.press(Qt::Key_PageDown);
        }
    }

    void playingShowsEachTimePointWithItsOwnWholeResult_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::newRow("a projection") << "smooth(3) | reduce(max, along=z)";
        QTest::newRow("a step along Z") << "smooth3(4) | reduce(max, along=z)";
    }

    void playingShowsEachTimePointWithItsOwnWholeResult()
    {
        QFETCH(QString, steps);
        // Only the last slices have a time point's value, so part of a projection is darker.
        const Axes axes{1, 60, 4};
        Stack planes(240, Image(300, 300, 1, "uint8"));
        for (int plane = 0; plane < 240; ++plane)
            std::ranges::fill(planes[plane].values, plane % 60 < 40 ? 0 : 60 + plane / 60 * 60);
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", planes, axes));
        user.press(Qt::Key_End);
        user.typeSteps(steps);
        for (const int side : bothSides)
            holdLimits(user.explorer, side, {}, 0, {0, 255});
        user.press(Qt::Key_W);
        QVERIFY(user.settles());
        user.press(Qt::Key_Space);
        auto* pane = user.find<PaneView>("result");
        std::set<int> seen;
        for (const auto start = Clock::now(); seen.size() < 4 && secondsSince(start) < 60;) {
            const QImage picture = pane->grabFramebuffer();
            const int source = qGray(picture.pixel(pane->toWidget({0.2, 0.5}).toPoint()));
            const int result = qGray(picture.pixel(pane->toWidget({0.8, 0.5}).toPoint()));
            // On a busy machine, the empty part of a projection may be shown meanwhile.
            QVERIFY2(result == source || result == 0,
                     qPrintable(QString("%1 beside %2").arg(result).arg(source)));
            if (result == source)
                seen.insert(source);
            QTest::qWait(1);
        }
        QCOMPARE(seen, (std::set{60, 120, 180, 240}));
    }

    void afterTuningWithTheMouseTheKeysStepThroughTheStack()
    {
        const Folder folder;
        Stack planes = noise({40, 30, 1, PixelType::UInt8}, 6, 1);
        for (int plane = 2; plane < 6; ++plane) {
            for (double& value : planes[plane].values)
                value = std::floor(value / plane);
        }
        User user;
        user.open(folder.save("a.tif", planes, Axes{1, 2, 3}));
        auto* menu = user.find<QPushButton>("addStep")->menu();
        for (const char* step : {"reduce", "smooth"}) {
            menu->popup(user.window.pos());
            User::pickFrom(menu, {step});
        }
        VERIFY_CONTAINS(user.steps(), "reduce(max, along=z)");
        user.typeSteps(user.steps() + " | edges(thin)");
        std::set<QString> levels;
        user.press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(
            (levels.insert(user.onCard<QAbstractSpinBox>(2, "threshold")->text()),
             levels.size() >= 3),
            patience);
        user.press(Qt::Key_Space);

        const auto clickOn = [&](QWidget* control) {
            QTest::mouseClick(user.window.windowHandle(), Qt::LeftButton, {},
                              control->mapTo(&user.window, control->rect().center()));
        };
        const auto stepsOnly = [&](Qt::Key key, int frame) {
            const QString tuned = user.steps();
            user.press(key);
            QCOMPARE(user.steps(), tuned);
            QCOMPARE(user.explorer.placeOn(StackAxis::Frame), frame);
        };
        clickOn(user.cards()[1]->findChild<QSlider*>());
        stepsOnly(Qt::Key_End, 2);
        auto* how = user.onCard<QComboBox>(0, "how");
        User::click(how);
        QTest::keyClick(how->view(), Qt::Key_Up);
        QTest::keyClick(how->view(), Qt::Key_Return);
        VERIFY_CONTAINS(user.steps(), "reduce(mean");
        user.activate();
        stepsOnly(Qt::Key_Home, 0);
    }

    void wavelengthsGiveColoursWhereTheFileHasNone()
    {
        const Metadata apart{.channels = {{"632 nm"}, {"GFP 525nm"}}};
        QCOMPARE(apart.tintOf(0, 2), 0xFF4040U);
        QCOMPARE(apart.tintOf(1, 2), 0x00FF00U);
        const Metadata close{.channels = {{"520 nm"}, {"530 nm"}}};
        QVERIFY(close.tintOf(0, 2) != close.tintOf(1, 2));
    }

    void channelsThatAreChosenInOneViewHoldInTheOther()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", noise({8, 8, 1, PixelType::UInt8}, 6, 1), Axes{3, 2, 1}));
        const auto switchRow = [&](const char* name, int row) {
            auto* list = user.find<QListWidget>(name);
            QTRY_COMPARE(list->count(), 3);
            list->setCurrentRow(row);
            const QRect place = list->visualItemRect(list->item(row));
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                              {place.left() + 9, place.center().y()});
        };
        switchRow("channels", 1);
        User::click(user.find("channelColour"));
        user.find<QColorDialog>("colourDialog")->setCurrentColor(0x123456);
        user.accept("colourDialog");
        user.press(Qt::Key_3, Qt::ControlModifier);
        const VolumeState& volume = user.model.controller<VolumeController>().state();
        QCOMPARE(volume.shownChannels(3), (std::vector{0, 2}));
        QCOMPARE(volume.colourOf(1, 3, 1), 0x123456U);
        switchRow("volumeChannels", 2);
        QCOMPARE(user.explorer.view().hiddenChannels, (std::set{1, 2}));
    }

    void theRegionsPanelLeavesTheKeysAndSaysWhatItMeasures()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 12, 1), Axes{1, 3, 4},
                              {.seconds = 600}));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        const ViewPage& page = user.window.pageOf(View::Explore);
        QTRY_VERIFY(page.hasAllFigures());
        QVERIFY(!user.find<QTableWidget>("regionTable")->item(0, 0)->text().isEmpty());
        user.typeSteps("reduce(max, along=z)");
        QTRY_COMPARE(user.text("regionOrigin"), "Values of the source's slice 1");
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

    void theThresholdOfAProjectionIsFoundOnThat()
    {
        // In each frame one slice is brighter than the others, and brighter than in the last frame.
        Stack planes(6, Image(8, 6, 1, "uint8"));
        for (int plane = 0; plane < 6; ++plane)
            std::ranges::fill(planes[plane].values, plane % 3 == 1 ? 50 + 10 * plane : 5);
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", planes, Axes{1, 3, 2}));
        user.typeSteps("reduce(max, along=z) | threshold(20)");
        for (const auto& [key, highest] :
             {std::pair(Qt::Key_Z, 60), {Qt::Key_PageDown, 90}, {Qt::Key_PageUp, 60}}) {
            user.press(key);
            QVERIFY(user.settles());
            QCOMPARE(user.explorer.report().level->values.tally.high, highest);
        }
    }

    void steadyContrastShowsTheFirstFrameWhole_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("quick in any order") << "a.tif";
        QTest::newRow("quick only in order") << "a.nii.gz";
    }

    void steadyContrastShowsTheFirstFrameWhole()
    {
        QFETCH(QString, name);
        // The middle slice is the brightest, and each frame loses a fifth.
        Stack planes(60, Image(8, 6, 1, "float32"));
        for (int plane = 0; plane < 60; ++plane) {
            const int frame = plane / 5;
            planes[plane].values[plane % 48] = (plane % 5 == 2 ? 600 : 300) * std::pow(0.8, frame);
        }
        const Folder folder;
        User user;
        user.open(folder.save(name, planes, Axes{1, 5, 12}));
        QCOMPARE(user.find<ImageView>("source")->pictureStyle().limits[0].high, 600);
    }
};

WINDOW_TEST_MAIN(TestEverydayJobs)
#include "tst_everyday_jobs.moc"
