// Figures and movies, made with the mouse and the keys alone.

#include "tests/ui/jobs/user.h"

#include <QProgressDialog>

using namespace slicewise;
using namespace slicewise::test;

class TestFigures : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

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

    void aSmallFigureIsEnlargedOnlyForItsLabels()
    {
        const Folder folder;
        const Stack cell = noise({33, 26, 1, PixelType::UInt8}, 1, 1);
        User user;
        const auto figureOf = [&](const std::string& input) {
            user.open(input);
            user.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
            user.nameFile(input + ".png");
            user.finishExports();
            return QImage(qt(input + ".png"));
        };
        const QImage bare = figureOf(folder.save("bare.tif", cell));
        const QImage labelled = figureOf(folder.save("sized.tif", cell, {}, {1, 1, 0, "µm"}));
        QCOMPARE(bare.size(), QSize(33, 26));
        QCOMPARE(labelled.copy(0, 0, 429, 260), bare.scaled(429, 338).copy(0, 0, 429, 260));
    }

    void aFigureHasTheOverlayAndTheRegions_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QRect>("covered");
        QTest::addColumn<QString>("pinned");
        QTest::newRow("a mask") << "threshold(150)" << QRect(0, 0, 200, 150) << "";
        QTest::newRow("cropped and enlarged")
            << "crop(40, 20, 120, 100) | resize(2, nearest) | threshold(150)"
            << QRect(40, 20, 120, 100) << "";
        QTest::newRow("a projection") << "reduce(max)" << QRect(0, 0, 200, 150) << "";
        QTest::newRow("over a pinned projection")
            << "reduce(max) | threshold(220)" << QRect(0, 0, 200, 150) << "reduce(max)";
        QTest::newRow("over a pinned slice of another size")
            << "crop(40, 20, 120, 100) | threshold(150)" << QRect(40, 20, 120, 100)
            << "crop(20, 10, 160, 120) | resize(2, nearest)";
    }

    void aFigureHasTheOverlayAndTheRegions()
    {
        QFETCH(QString, steps);
        QFETCH(QRect, covered);
        QFETCH(QString, pinned);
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
        if (!pinned.isEmpty()) {
            user.typeSteps(pinned);
            user.press(Qt::Key_P);
        }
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
        user.open(folder.save("a.ome.tif", noise({12, 6, 1, PixelType::UInt8}, 3, 1), Axes{1, 3, 1},
                              {}, {.channels = {{"WWWWW"}}}));
        user.window.resize(700, 500);
        user.pick("File", {"Export", "Movie of the Turning"});
        user.nameInDialog(folder.path("cancelled.mp4"));
        QTRY_VERIFY(user.find<QProgressDialog>("turningMovie")
                    && user.find<QProgressDialog>("turningMovie")->value() > 2);
        User::click(user.find("turningMovie")->findChild<QAbstractButton*>());
        QTRY_VERIFY(!user.find("turningMovie"));
        QTRY_COMPARE(folder.names(), QStringList{"a.ome.tif"});

        user.pick("File", {"Export", "Movie of the Turning"});
        user.nameInDialog(folder.path("turn.mp4"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(qt(folder.path("turn.mp4"))), patience);
        const Stack movie = readStack(folder.path("turn.mp4"));
        QCOMPARE(movie.size(), 120U);
        QVERIFY(std::abs(sumOf({movie[15]}) / sumOf({movie[0]}) - 1) > 0.02);
        const Image& first = movie[0]; // The channel's name is at the top right.
        const auto end = first.values.begin() + std::ptrdiff_t(17) * first.width * first.samples;
        QVERIFY(*std::max_element(end - 40 * std::ptrdiff_t(first.samples), end) > 128);
    }
};

WINDOW_TEST_MAIN(TestFigures)
#include "tst_figures.moc"
