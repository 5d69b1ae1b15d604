// Whole jobs, done with the mouse and the keys alone.

#include "app/volume/volume_controller.h"
#include "tests/ui/jobs/user.h"
#include "ui/explore/patient_sides.h"
#include "ui/explore/section_view.h"

#include <QClipboard>
#include <QListWidget>
#include <QMessageBox>
#include <QProgressDialog>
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
        User user;
        user.open(folder.save("a.tif", noise({40, 30, 1, PixelType::UInt8}, 2, 1)));
        user.press(Qt::Key_R);
        user.drag({4, 2}, {7, 6});
        user.open(folder.save("b.tif", noise({9, 9, 1, PixelType::UInt8}, 2, 1)));
        QVERIFY(user.explorer.view().regions.empty());
        VERIFY_CONTAINS(user.explorer.unsavedWork(), "regions of a.tif");
        user.open(folder.path("a.tif"));
        user.press(Qt::Key_Q, Qt::ControlModifier);
        auto* question = user.window.findChild<QMessageBox*>();
        QVERIFY(question && user.window.isVisible());
        for (QAbstractButton* button : question->buttons()) {
            if (question->buttonRole(button) == QMessageBox::AcceptRole)
                User::click(button);
        }
        user.nameInDialog(folder.path("work.json"));
        QTRY_VERIFY(!user.window.isVisible());

        User later;
        later.open(folder.path("work.json"), folder.path("a.tif"));
        QCOMPARE(later.explorer.view().regions.size(), 1U);
        later.press(Qt::Key_Q, Qt::ControlModifier);
        QVERIFY(!later.window.isVisible());
    }

    void makeAFigureAndAMovie()
    {
        // Two channels, each bright in one half, which fade through Z and through time.
        const Axes axes{2, 3, 4};
        Stack planes(24, Image(1500, 1000, 1, "uint8"));
        for (int plane = 0; plane < 24; ++plane) {
            const Position at = axes.positionOf(plane);
            for (int i = 0; i < 1'500'000; ++i)
                planes[plane].values[i] =
                    (i % 1500 < 750) == (at.c == 0) ? 255 - 60 * at.t - 20 * at.z : 0;
        }
        const Folder folder;
        User user;
        user.open(folder.save("a.ome.tif", planes, axes, {0.5, 0.5, 2, "µm", 30},
                              {.channels = {{"DAPI", 0x0000FF}, {"GFP", 0x00FF00}}}));
        user.press(Qt::Key_PageDown);
        const QColor shown = user.colourAt("source", {0.25, 0.5});
        user.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        user.nameFile(folder.path("figure.png"));
        user.finishExports();
        const QImage figure(qt(folder.path("figure.png")));
        QCOMPARE(figure.size(), QSize(1500, 1000));
        QCOMPARE(figure.pixelColor(375, 500), shown);
        QVERIFY(contains(figure.copy(1200, 0, 300, 100), Qt::white));
        int bar = 0;
        for (int x = 0; x < 1500; ++x)
            bar += figure.pixelColor(x, 966) == Qt::white ? 1 : 0;
        QCOMPARE(bar * 0.5, 100);

        for (const auto& [item, frames, last] :
             {std::tuple("Movie Through Time", 4, 75), {"Movie Through Z", 3, 155}}) {
            const std::string path = folder.path(QString("%1.mp4").arg(frames));
            user.pick("File", {"Export", "Figure or Movie", item});
            user.nameFile(path);
            user.finishExports();
            const Stack movie = readStack(path);
            QCOMPARE(std::ssize(movie), frames);
            QVERIFY(std::abs(movie.back().at(1100, 500, 1) - last) <= 3);
        }
    }

    void aFigureHasTheOverlayAndTheRegions_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QRect>("covered");
        QTest::newRow("a mask") << "threshold(150)" << QRect(0, 0, 200, 150);
        QTest::newRow("cropped and enlarged")
            << "crop(40, 20, 120, 100) | resize(2, nearest) | threshold(150)"
            << QRect(40, 20, 120, 100);
        QTest::newRow("a projection") << "reduce(max)" << QRect(0, 0, 200, 150);
    }

    void aFigureHasTheOverlayAndTheRegions()
    {
        QFETCH(QString, steps);
        QFETCH(QRect, covered);
        // Blocks of ten pixels, which differ from slice to slice.
        Stack planes(3, Image(200, 150, 1, "uint8"));
        for (int i = 0; i < 90'000; ++i) {
            const int value = (i % 200 / 10 * 37 + i / 2000 * 59) % 256;
            planes[i / 30'000].values[i % 30'000] = value;
        }
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", planes));
        user.press(Qt::Key_R);
        user.drag({50, 100}, {70, 110});
        user.typeSteps(steps);
        user.press(Qt::Key_Right);
        user.press(Qt::Key_O);
        QVERIFY(user.settles());
        user.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        user.nameFile(folder.path("figure.png"));
        user.finishExports();
        const QImage figure(qt(folder.path("figure.png")));
        const auto inFigure = [&](QPoint source) {
            return figure.pixelColor((source - covered.topLeft()) * figure.width()
                                     / covered.width());
        };
        for (int x = 45; x < 160; x += 10) {
            const QColor shown = user.colourAt("result", {x / 200.0, 45 / 150.0});
            const QColor saved = inFigure({x, 45});
            QVERIFY2(std::max({std::abs(shown.red() - saved.red()),
                               std::abs(shown.green() - saved.green()),
                               std::abs(shown.blue() - saved.blue())})
                         <= 1,
                     qPrintable(shown.name() + " " + saved.name()));
        }
        QCOMPARE(inFigure({60, 110}), QColor(0xF0E442));
    }

    void aMovieCanBeCancelledWhileItsLastFramesAreEncoded()
    {
        // This encoder takes all the frames, and then a minute.
        const Folder tools;
        QFile::setPermissions(
            qt(tools.write("ffmpeg", "#!/bin/sh\ncat >/dev/null\n: >\"$0.fed\"\nexec sleep 60\n")),
            QFile::ReadOwner | QFile::ExeOwner);
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", qt(tools.path("")).toLocal8Bit() + ":" + path);
        const Folder folder;
        const Stack planes = noise({40, 30, 1, PixelType::UInt8}, 3, 1);
        User user;
        user.open(folder.save("a.tif", planes));
        user.pick("File", {"Export", "Figure or Movie", "Movie Through Z"});
        user.nameFile(folder.path("a.mp4"));
        QTRY_VERIFY(QFile::exists(qt(tools.path("ffmpeg.fed"))));
        User::click(user.find("cancelExport"));
        user.press(Qt::Key_End);
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), planes[2]);
        QTRY_COMPARE(folder.names(), QStringList{"a.tif"});
    }

    void makeAMovieOfTheTurningVolume()
    {
        const Folder folder;
        User user;
        user.open(folder.save("a.tif", noise({12, 6, 1, PixelType::UInt8}, 3, 1)));
        user.window.resize(700, 500);
        user.pick("File", {"Export", "Movie of the Turning"});
        user.nameInDialog(folder.path("cancelled.mp4"));
        QTRY_VERIFY(user.find<QProgressDialog>("turningMovie")
                    && user.find<QProgressDialog>("turningMovie")->value() > 2);
        User::click(user.find("turningMovie")->findChild<QAbstractButton*>());
        QTRY_VERIFY(!user.find("turningMovie"));
        QTRY_COMPARE(folder.names(), QStringList{"a.tif"});

        user.pick("File", {"Export", "Movie of the Turning"});
        user.nameInDialog(folder.path("turn.mp4"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(qt(folder.path("turn.mp4"))), patience);
        const Stack movie = readStack(folder.path("turn.mp4"));
        QCOMPARE(movie.size(), 120U);
        QVERIFY(std::abs(sumOf({movie[15]}) / sumOf({movie[0]}) - 1) > 0.02);
    }

    void readACtSeries_data()
    {
        QTest::addColumn<std::vector<int>>("directions"); // Of x, y and z: 1, 2, 3 for R, A, S.
        for (const auto& directions : {std::vector{-1, -2, 3}, {1, 2, 3}, {2, -1, -3}, {-2, 1, 3}})
            QTest::addRow("%d %d %d", directions[0], directions[1], directions[2]) << directions;
    }

    // However it is stored, bone lies in the patient's left, front and upper corner, in water.
    void readACtSeries()
    {
        QFETCH(std::vector<int>, directions);
        const std::array sides{0.5, 1.0, 2.0};
        const std::array lengths{80, 40, 20};
        Affine affine{{}};
        Stack planes(20, Image(80, 40, 1, "int16"));
        for (int i = 0; i < 64'000; ++i) {
            bool isBone = true;
            for (int axis = 0; const int index : {i % 80, i / 80 % 40, i / 3200}) {
                const int direction = directions[axis];
                affine.sides[axis][std::abs(direction) - 1] =
                    direction > 0 ? sides[axis] : -sides[axis];
                isBone &= (index >= lengths[axis++] / 2) == (direction == -1 || direction > 1);
            }
            planes[i / 3200].values[i % 3200] = isBone ? 1300 : 0;
        }
        const Folder folder;
        User user;
        user.open(folder.save("ct.nii", planes, {}, {0.5, 1, 2, "mm"}, {.affine = affine}));
        user.press(directions[2] > 0 ? Qt::Key_End : Qt::Key_Home);
        user.pick("Explore", {"Window", "Bone"});
        QVERIFY(user.settles());
        auto* pane = user.find<PaneView>("source");
        const QRectF seen = QRectF(pane->toWidget({0, 0}), pane->toWidget({1, 1})).normalized();
        QVERIFY(std::abs(seen.width() - seen.height()) < 1);
        const QImage drawn = pane->grabFramebuffer();
        for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
            QCOMPARE(qGray(drawn.pixel((seen.center() + corner * seen.width() / 4).toPoint())),
                     corner == QPoint(1, -1) ? 255 : 71);
        }
        user.activate();
        user.press(Qt::Key_I);
        user.drag({10.5, 5.5}, {70.5, 5.5});
        QTRY_COMPARE(user.text("regionSize"), "Length 30 mm");

        // The view below the slice is coronal, and the one beside it sagittal, with the face at the
        // left.
        user.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(user.settles());
        const QRectF now = QRectF(pane->toWidget({0, 0}), pane->toWidget({1, 1})).normalized();
        QTest::mouseClick(pane, Qt::LeftButton, {},
                          (now.center() + QPointF(0.2, -0.2) * now.width()).toPoint());
        QVERIFY(user.settles());
        const bool isXLateral = std::abs(directions[0]) == 1;
        auto* coronal = user.find<SectionView>(isXLateral ? "sourceXZ" : "sourceYZ");
        auto* sagittal = user.find<SectionView>(isXLateral ? "sourceYZ" : "sourceXZ");
        QVERIFY(coronal->y() > pane->y() + pane->height());
        for (const auto& [view, bone] : {std::pair(coronal, QPoint(1, -1)), {sagittal, {-1, -1}}}) {
            const QRectF section =
                QRectF(view->toWidget({0, 0}), view->toWidget({1, 1})).normalized();
            QVERIFY(std::abs(section.width() - section.height()) < 1);
            const QImage picture = view->grabFramebuffer();
            for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
                const QPointF at = section.center() + corner * section.width() * 0.3;
                QCOMPARE(qGray(picture.pixel(at.toPoint())), corner == bone ? 255 : 71);
            }
        }
        const std::string letters = user.explorer.patientSidesOf(leftSide);
        QVERIFY((sidesOnScreen(postureOf(user.explorer.stack()), letters[0], letters[1])
                 == std::array{'L', 'P'}));

        // The scan is a cube of 40 mm.
        user.press(Qt::Key_I);
        User::dragIn(sagittal, sagittal->toWidget({0.1, 0.1}).toPoint(),
                     sagittal->toWidget({0.7, 0.9}).toPoint());
        QVERIFY(sagittal->rulerText().endsWith(" mm"));
        QVERIFY(std::abs(sagittal->rulerText().chopped(3).toDouble() - 40) < 0.5);

        const QPointF before = pane->toWidget(user.explorer.view().crosshair);
        user.press(Qt::Key_Right, Qt::ControlModifier);
        const QPointF moved = pane->toWidget(user.explorer.view().crosshair) - before;
        QVERIFY(moved.x() > 1 && std::abs(moved.y()) < 0.01);

        user.typeSteps("smooth(1)");
        QCOMPARE(user.find<ImageView>("result")->pictureStyle().limits[0].high, 1300);
        user.pick("Explore", {"Window", "Lung"});
        QCOMPARE(user.find<ImageView>("result")->pictureStyle().limits[0].high, 150);

        // Along each axis the Volume view has the bone where the slices do, and the face is
        // nearest.
        user.press(Qt::Key_3, Qt::ControlModifier);
        auto& volume = user.model.controller<VolumeController>();
        auto* rendered = user.find<ImageView>("volume");
        for (int axis = 0; axis < 3; ++axis) {
            user.press(Qt::Key(Qt::Key_X + axis));
            QTRY_VERIFY_WITH_TIMEOUT(volume.isUpToDate(), patience);
            const QImage picture = rendered->grabFramebuffer();
            const QPoint bone(std::abs(directions[axis]) == 1 ? -1 : 1, -1);
            for (const QPoint corner : {QPoint(1, -1), {1, 1}, {-1, 1}, {-1, -1}}) {
                const QPoint at = picture.rect().center() + corner * picture.height() / 7;
                QCOMPARE(qGray(picture.pixel(at)) > 128, corner == bone);
            }
            if (std::abs(directions[axis]) == 2)
                QCOMPARE(volume.state().camera.forward()[axis], directions[axis] > 0 ? -1 : 1);
        }
        const Camera front = volume.state().camera;
        const Camera turned = front.turned(0.3, 0);
        QVERIFY((front.forward() * -1).dot(turned.right)
                > 0); // The near side has moved to the right.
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
        user.typeSteps("crop(25, 20, 10, 10)");
        user.press(Qt::Key_PageDown, Qt::ControlModifier);
        QTRY_VERIFY(user.find("banner")->isVisible());
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), small[0]);
        user.press(Qt::Key_End);
        TRY_VERIFY_DRAWN(user.find<ImageView>("source"), small[2]);
        const QImage result = user.find<ImageView>("result")->grabFramebuffer();
        QCOMPARE(result.pixelColor(user.find<PaneView>("result")->toWidget({0.75, 0.8}).toPoint()),
                 pictureBackground);
    }
};

WINDOW_TEST_MAIN(TestEverydayJobs)
#include "tst_everyday_jobs.moc"
