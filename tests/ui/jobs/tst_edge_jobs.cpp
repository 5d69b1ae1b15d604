// Finding edges that hold for a whole stack, with the mouse and the keys alone.

#include "app/explore/held_contrast.h"
#include "tests/ui/jobs/user.h"
#include "ui/widgets/histogram_slider.h"

using namespace slicewise;
using namespace slicewise::test;

class TestEdgeJobs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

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

    void spacePlaysAfterAClickOnACardButNotAfterTab()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 6, 1)));
        user.typeSteps("smooth(1) | edges");
        QWidget* name = user.onCard(0, "stepName");
        QTRY_VERIFY(name->isVisible());
        QTest::mouseClick(user.window.windowHandle(), Qt::LeftButton, {},
                          name->mapTo(&user.window, name->rect().center()));
        QCOMPARE(QApplication::focusWidget(), name);
        user.press(Qt::Key_Space);
        QVERIFY(user.explorer.player().isPlaying());
        QCOMPARE(user.workspace.selectedStep(), 0);
        user.press(Qt::Key_Tab);
        user.press(Qt::Key_Backtab, Qt::ShiftModifier);
        user.press(Qt::Key_Space);
        QVERIFY(user.explorer.player().isPlaying());
        QVERIFY(!user.workspace.selectedStep());
    }

    void aThresholdHoldsItsPlaceWhileTheStackBleaches()
    {
        Stack planes = noise({40, 30, 1, PixelType::UInt8}, 2, 1);
        for (double& value : planes[1].values)
            value = std::floor(value / 2);
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", planes));
        user.typeSteps("threshold(60)");
        const auto* slider = user.onCard<HistogramSlider>(0, "levelSlider");
        QTRY_VERIFY(slider->isVisible() && slider->xOf(250) < slider->width());
        const auto place = [slider] { return slider->xOf(60) / slider->width(); };
        const double first = place();
        const auto showsDimFrame = [&] {
            const auto& level = user.explorer.report().level;
            return level && level->values.tally.high < 128;
        };
        double farthest = 0;
        int dimFrames = 0;
        const QObject watcher;
        connect(&user.explorer, &Explorer::figuresChanged, &watcher, [&] {
            farthest = std::max(farthest, std::abs(place() - first));
            dimFrames += showsDimFrame();
        });
        user.press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(dimFrames >= 3, patience);
        QVERIFY(farthest < 0.02);
        user.press(Qt::Key_Space);
        user.press(Qt::Key_Home); // End would be no move if playing stopped on the last frame.
        user.press(Qt::Key_End);
        QTRY_VERIFY(place() > 1.5 * first);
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
};

WINDOW_TEST_MAIN(TestEdgeJobs)
#include "tst_edge_jobs.moc"
