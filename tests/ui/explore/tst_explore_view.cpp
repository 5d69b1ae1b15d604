#include "gpu/display/gl.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/explore/section_view.h"

#include <QSlider>
#include <QSpinBox>
#include <QWheelEvent>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x5:uint16";
const std::string options = "--scale 2 --edges magnitude";

struct SurfaceCounter : QObject {
    int events = 0;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        events += event->type() == QEvent::PlatformSurface;
        return false;
    }
};

} // namespace

class TestExploreView : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    Folder m_folder;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void keysChangeSlice_data()
    {
        QTest::addColumn<QList<Qt::Key>>("keys");
        QTest::addColumn<int>("slice");
        using Keys = QList<Qt::Key>;
        QTest::newRow("right steps forward") << Keys{Qt::Key_Right} << 1;
        QTest::newRow("end jumps to the last") << Keys{Qt::Key_End, Qt::Key_Right} << 4;
        QTest::newRow("comma steps back") << Keys{Qt::Key_End, Qt::Key_Comma, Qt::Key_Left} << 2;
        QTest::newRow("home jumps to the first") << Keys{Qt::Key_Period, Qt::Key_Home} << 0;
    }

    void keysChangeSlice()
    {
        QFETCH(QList<Qt::Key>, keys);
        QFETCH(int, slice);
        TestWindow window(input, options, View::Explore);
        for (const Qt::Key key : keys)
            window.press(key);
        QCOMPARE(window.text("sliceCaption"), QString("Slice %1 of 5").arg(slice + 1));
        QCOMPARE(window.find<QSlider>("sliceSlider")->value(), slice);
        const Image source = readStack(input)[slice];
        const Image result = run(*m_device, options, {source})[0];
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), source);
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), result);
        QTRY_VERIFY(window.text("resultCaption").contains("80 x 60 float32"));
    }

    void theSliderChangesSlice()
    {
        const TestWindow window(input, options, View::Explore);
        auto* slider = window.find<QSlider>("sliceSlider");
        QTest::mouseClick(slider, Qt::LeftButton, {}, {slider->width() - 3, slider->height() / 2});
        QTRY_VERIFY(window.shows("result", 4));
    }

    void scrubbingPanesWithCrosshairsMakesNoSurfaces()
    {
        TestWindow window(input, options, View::Explore);
        window.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(window.settles());
        const auto* section = window.window.findChild<SectionView*>();
        QTRY_VERIFY(section->frame());
        SurfaceCounter surfaces;
        qApp->installEventFilter(&surfaces);
        for (int slice = 1; slice < 5; ++slice) {
            window.press(Qt::Key_Right);
            QTRY_COMPARE(window.find<ImageView>("result")->frame()->caption.slice, slice);
        }
        QCOMPARE(surfaces.events, 0);
    }

    void aSmallStackAfterALargeOneGetsSmallTextures()
    {
        TestWindow window("sample:noise:900x700x5:uint8", "", View::Explore);
        auto* pane = window.find<ImageView>("source");
        const auto widthsWhileScrubbing = [&] {
            std::set<GLint> widths;
            for (int slice = 1; slice < 5 && window.settles(); ++slice) {
                pane->grabFramebuffer();
                pane->makeCurrent();
                GLint width = 0;
                glBindTexture(GL_TEXTURE_2D, pane->frame()->texture);
                glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
                glBindTexture(GL_TEXTURE_2D, 0);
                pane->doneCurrent();
                widths.insert(width);
                window.press(Qt::Key_Right);
            }
            return widths;
        };
        QCOMPARE(widthsWhileScrubbing(), std::set{900});
        window.workspace.open(input);
        QTRY_COMPARE(window.explorer.stack().shape.width, 40);
        QCOMPARE(widthsWhileScrubbing(), std::set{40});
    }

    void aRepaintIsPutOffOnceAndThenComes()
    {
        struct Window : QWidget {
            PaintPacer pacer{*this};
            int repaints = 0;

            bool event(QEvent* event) override
            {
                repaints += event->type() == QEvent::UpdateRequest && !pacer.putsOff(true);
                return false;
            }
        } window;
        QEvent request(QEvent::UpdateRequest);
        QCoreApplication::sendEvent(&window, &request);
        QCOMPARE(window.repaints, 0);
        QTRY_COMPARE(window.repaints, 1);

        QCoreApplication::sendEvent(&window, &request);
        QCOMPARE(window.repaints, 1);
        window.pacer.notePicture();
        QCoreApplication::processEvents();
        QCOMPARE(window.repaints, 2);
    }

    void theRecipePanelReachesEveryOption()
    {
        TestWindow window(input, "--gray", View::Explore);
        const auto choose = [&](const char* name, const char* text) {
            window.choose(window.find<QComboBox>(name), text);
        };
        const auto type = [&](const char* name, const char* text) {
            window.find(name)->setFocus();
            window.press(Qt::Key_A, Qt::ControlModifier);
            QTest::keyClicks(window.find(name), text);
        };
        window.addStep("resize");
        type("scale", "0.75");
        QCOMPARE(optionText(window.workspace.recipe()), "--gray --scale 0.75 --method bicubic");
        choose("by", "size");
        type("width", "50");
        type("height", "20");
        choose("method", "lanczos3");
        window.find("antialias")->setFocus();
        window.press(Qt::Key_Space);
        window.addStep("edges");
        choose("mode", "threshold");
        choose("thresholdKind", "given");
        type("threshold", "90000.5");
        choose("border", "valid");
        window.addStep("reduce");
        choose("how", "mean");
        window.addStep("convert");
        choose("type", "int16");

        const std::string chosen = "--size 50x20 --method lanczos3 --no-antialias --edges "
                                   "threshold --threshold 90000.5 --border valid --reduce mean "
                                   "--type int16";
        QCOMPARE(optionText(window.workspace.recipe()), chosen);
        const Image expected = run(*m_device, chosen, readStack(input))[0];
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), expected);
        QTRY_VERIFY(window.text("resultCaption").contains("48 x 18 int16, mean of 5 slices"));
    }

    void zoomAndPanAreLinked()
    {
        TestWindow window(input, options, View::Explore);
        QTRY_VERIFY(window.shows("source", 0) && window.shows("result", 0));
        auto* source = window.find<ImageView>("source");
        auto* result = window.find<ImageView>("result");
        const double ratio = source->devicePixelRatioF();
        const QRectF fitted = result->placement();

        // The point under the pointer stays there.
        const QPointF pointer(source->width() / 4.0, source->height() / 2.0);
        const auto fractionUnderPointer = [&] {
            return (pointer.x() * ratio - source->placement().left()) / source->placement().width();
        };
        const double before = fractionUnderPointer();
        QWheelEvent wheel(pointer, pointer, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(source, &wheel);
        QVERIFY(std::abs(fractionUnderPointer() - before) < 0.002);
        QCOMPARE(result->placement().width(), fitted.width() * std::pow(1.25, 3));

        const QPointF corner = source->placement().topLeft();
        QTest::mousePress(source, Qt::LeftButton, {}, {100, 100});
        QTest::mouseMove(source, {80, 130});
        QTest::mouseRelease(source, Qt::LeftButton, {}, {80, 130});
        QVERIFY(
            (source->placement().topLeft() - corner - QPointF(-20, 30) * ratio).manhattanLength()
            <= 2);
        const Image computed = run(*m_device, options, readStack(input))[0];
        VERIFY_NO(drawnDifference(result, computed));

        window.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(result->placement().size(), QSizeF(80, 60));
        VERIFY_NO(drawnDifference(result, computed));
        window.press(Qt::Key_Plus);
        QCOMPARE(result->placement().size(), QSizeF(120, 90));
        window.press(Qt::Key_F);
        QCOMPARE(result->placement(), fitted);
    }

    void colourAndValuesThatAreNotFiniteAreDrawn()
    {
        for (const Image& plane : {noise({9, 7, 3, PixelType::UInt8}, 1, 1)[0],
                                   parseImage("-3 nan 5 2; inf 1 -inf 0", "float32")}) {
            const TestWindow window(m_folder.save("plane.npy", {plane}), "", View::Explore);
            TRY_VERIFY_DRAWN(window.find<ImageView>("result"), plane);
        }
    }

    void aPlaneWithoutARangeIsFlat_data()
    {
        QTest::addColumn<QString>("values");
        QTest::addColumn<int>("grey");
        QTest::addColumn<QString>("caption");
        QTest::newRow("constant") << "7 7; 7 7" << 128 << "every value is 7";
        QTest::newRow("all NaN") << "nan nan; nan nan" << qGray(nanColour.rgb())
                                 << "no finite values";
    }

    void aPlaneWithoutARangeIsFlat()
    {
        QFETCH(QString, values);
        QFETCH(int, grey);
        QFETCH(QString, caption);
        const TestWindow window(m_folder.save("flat.npy", {parseImage(values.toStdString())}), "",
                                View::Explore);
        QTRY_VERIFY(window.text("sourceCaption").contains(caption));
        const QImage drawn = window.find<ImageView>("source")->grabFramebuffer();
        QVERIFY(std::abs(qGray(drawn.pixel(drawn.rect().center())) - grey) <= 1);
    }

    void aPlaneWiderThanAnyTextureIsSeenWholeAndInDetail()
    {
        Image wide = ramp(40'000, 16);
        for (int i = 0; i < std::ssize(wide.values); ++i)
            wide.values[i] = i % 40'000 + (i % 3 == 0 ? 9000 : 0);
        TestWindow window(m_folder.save("wide.npy", {wide}), "", View::Explore);
        QTRY_VERIFY(window.shows("source", 0));
        auto* source = window.find<ImageView>("source");
        const QImage drawn = source->grabFramebuffer();
        const int y = qRound(source->placement().top());
        QVERIFY(drawn.pixelColor(0, y) != pictureBackground);
        QVERIFY(qGray(drawn.pixel(drawn.width() - 1, y)) > qGray(drawn.pixel(0, y)) + 100);
        window.press(Qt::Key_0, Qt::ControlModifier);
        TRY_VERIFY_DRAWN(source, wide);
        for (int i = 0; i < 90; ++i)
            window.press(Qt::Key_Right, Qt::ShiftModifier);
        TRY_VERIFY_DRAWN(source, wide);
    }
};

WINDOW_TEST_MAIN(TestExploreView)
#include "tst_explore_view.moc"
