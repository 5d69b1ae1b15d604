// Opening a stack and looking at its channels, with the mouse and the keys alone.

#include "app/volume/volume_controller.h"
#include "tests/ui/jobs/user.h"

#include <QListWidget>

using namespace slicewise;
using namespace slicewise::test;

class TestChannelJobs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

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
            QCOMPARE(user.explorer.stack().calibration.z, 0);
        }
        user.saveWorkspace(folder.path("work.json"));
        const auto saved = openAnything(Input(folder.path("work.json"))).stack;
        QCOMPARE(voxelText(saved->source->info().calibration), "0.5 x 3 µm");

        User::click(user.find("correctAxes"));
        user.find<QLineEdit>("voxel")->selectAll();
        QTest::keyClicks(user.find("voxel"), "1,5 um\r");
        VERIFY_CONTAINS(user.text("problem"), "such as 0.65 um");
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

    void wavelengthsGiveColoursWhereTheFileHasNone()
    {
        const Metadata apart{.channels = {{"632 nm"}, {"GFP 525nm"}}};
        QCOMPARE(apart.tintOf(0, 2), 0xFF4040U);
        QCOMPARE(apart.tintOf(1, 2), 0x00FF00U);
        const Metadata close{.channels = {{"520 nm"}, {"530 nm"}}};
        QVERIFY(close.tintOf(0, 2) != close.tintOf(1, 2));
    }

    void aSpectrumOpensOnOneChannelAndGivesWayToFewerChannels()
    {
        const Folder folder;
        Metadata spectrum;
        for (int i = 0; i < 20; ++i)
            spectrum.channels.push_back({std::to_string(430 + 10 * i) + " nm"});
        const Shape shape{40, 30, 1, PixelType::UInt8};
        const std::string fewer = folder.save("b.ome.tif", noise(shape, 2, 1), Axes{2, 1, 1}, {},
                                              {.channels = {{"525 nm"}, {"632 nm"}}});
        User user;
        user.open(folder.save("a.ome.tif", noise(shape, 20, 1), Axes{20, 1, 1}, {}, spectrum));
        QVERIFY(!user.explorer.view().isComposite);
        QCOMPARE(user.explorer.tintOf(12), 0x00FF00U);
        user.press(Qt::Key_M);
        auto* pane = user.find<ImageView>("source");
        QTRY_COMPARE(pane->frame()->channelCount(), 16);
        std::size_t tints = 0; // Of the old picture, once the new stack is there.
        connect(&user.workspace, &Workspace::opened, pane,
                [&] { tints = pane->pictureStyle().tints.size(); });
        user.open(fewer);
        QCOMPARE(tints, 16U);
        QTRY_COMPARE(pane->frame()->channelCount(), 2);
    }

    void aFileThatTheWindowStartsOnHasNothingToUndo()
    {
        const Folder folder;
        Workspace workspace(defaultRecipe());
        workspace.markRecipeAsOffered();
        workspace.openChosen(folder.save("a.tif", noise({4, 3, 1, PixelType::UInt8}, 1, 1)));
        QTRY_VERIFY(workspace.stack());
        workspace.undo();
        QVERIFY(workspace.recipe().steps.empty());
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

WINDOW_TEST_MAIN(TestChannelJobs)
#include "tst_channel_jobs.moc"
