#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/explore/pane_view.h"
#include "ui/explore/profile_plot.h"
#include "ui/widgets/histogram_slider.h"

#include "app/explore/held_contrast.h"
#include <QSlider>
#include <QSpinBox>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// Each value tells its place: 1000 times the plane, 20 times the row, and the column.
Stack numbered(int planes)
{
    Stack stack(planes, ramp(20, 10, "uint16"));
    for (int i = 0; i < planes; ++i) {
        for (double& value : stack[i].values)
            value += 1000 * i;
    }
    return stack;
}

QPoint placeOf(ImageView* view, double x, double y)
{
    const QRectF place = view->placement();
    const Shape& shape = view->frame()->shape;
    return (QPointF(place.left() + (x + 0.5) * place.width() / shape.width,
                    place.top() + (y + 0.5) * place.height() / shape.height)
            / view->devicePixelRatioF())
        .toPoint();
}

QColor colourAt(ImageView* view, double x, double y)
{
    const QImage drawn = view->grabFramebuffer();
    return drawn.pixelColor(placeOf(view, x, y) * view->devicePixelRatioF());
}

bool isNear(const QColor& actual, const QColor& expected)
{
    return std::abs(actual.red() - expected.red()) + std::abs(actual.green() - expected.green())
               + std::abs(actual.blue() - expected.blue())
           <= 4;
}

QColor grey(double level)
{
    return QColor::fromRgbF(float(level), float(level), float(level));
}

void drag(QWidget* widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {})
{
    QTest::mousePress(widget, Qt::LeftButton, keys, from);
    QTest::mouseMove(widget, to);
    QTest::mouseRelease(widget, Qt::LeftButton, keys, to);
}

struct Explore : TestWindow {
    Explore(const Input& input, const std::string& options = "")
        : TestWindow(input, options, View::Explore)
    {
        trigger("Nothing"); // Is clipped, so that the limits are easy to foresee.
        if (!settles())
            qFatal("Explore did not finish.");
    }

    template <class Widget>
    Widget* sourceControl(const char* name) const
    {
        return find("sourceLevels")->findChild<Widget*>(name);
    }
    QString limits() const
    {
        return sourceControl<QLineEdit>("low")->text() + " to "
               + sourceControl<QLineEdit>("high")->text();
    }

    PaneView* source = find<PaneView>("source");
    PaneView* result = find<PaneView>("result");
};

} // namespace

#define TRY_VERIFY_COLOUR(actual, expected)                                                        \
    QTRY_VERIFY2(isNear(actual, expected), qPrintable((actual).name()))

class TestExploreTools : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    Folder m_folder;
    std::string m_plain;
    std::string m_hyperstack;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        m_plain = m_folder.save("plain.tif", numbered(5));
        m_hyperstack = m_folder.save("hyper.tif", numbered(12), Axes{2, 3, 2}, {0.5, 0.5, 2, "µm"});
    }

    void keysWorkAsSoonAsTheWindowOpens()
    {
        TestWindow window(m_plain, "");
        window.press(Qt::Key_Right);
        QTRY_VERIFY(window.find("source")->isVisible() && window.shows("source", 1));
    }

    void eachAxisHasASliderAndKeys()
    {
        Explore window(m_hyperstack);
        window.press(Qt::Key_M);
        window.press(Qt::Key_B);
        window.press(Qt::Key_C);
        window.press(Qt::Key_End);
        window.find("frameSlider")->setFocus();
        window.press(Qt::Key_Right);
        QCOMPARE(window.text("channelCaption") + window.text("sliceCaption")
                     + window.text("frameCaption"),
                 "Channel 2 of 2Slice 3 of 3Time 2 of 2");
        TRY_VERIFY_DRAWN(window.source, numbered(12)[11]);
    }

    void playingShowsEveryFrameUnlessItMayDropSome()
    {
        Explore window("sample:noise:8x8x100000:uint8");
        window.find<QDoubleSpinBox>("rate")->setValue(1000);
        std::vector<int> drawn;
        connect(window.source, &ImageView::newFrameDrawn, &window.window,
                [&] { drawn.push_back(window.source->frame()->caption.slice); });
        window.press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(drawn.size() > 15, patience);
        for (int i = 0; i < 15; ++i)
            QCOMPARE(drawn[i], i + 1);

        window.trigger("Drop Frames");
        const int before = window.explorer.view().plane;
        QThread::msleep(300); // As if drawing were slow.
        QTRY_VERIFY(window.explorer.view().plane > before + 1);
        QVERIFY(window.explorer.view().plane >= before + 300);
        window.press(Qt::Key_Space);
        QVERIFY(!window.explorer.player().isPlaying());
    }

    void contrastFollowsTheStackTheSliceOrTheUser()
    {
        Explore window(m_plain);
        QTRY_COMPARE(window.limits(), "0 to 4199");
        window.choose(window.sourceControl<QComboBox>("contrast"), "Slice");
        QTRY_COMPARE(window.limits(), "0 to 199");
        window.choose(window.sourceControl<QComboBox>("contrast"), "Stack");
        QTRY_COMPARE(window.limits(), "0 to 4199");
        window.choose(window.sourceControl<QComboBox>("contrast"), "Slice");
        window.press(Qt::Key_Period);
        QTRY_COMPARE(window.limits(), "1000 to 1199");
        window.trigger("2% at Each End");
        QTRY_COMPARE(window.limits(), "1004 to 1195");
        window.press(Qt::Key_N);
        window.press(Qt::Key_Period);
        TRY_VERIFY_COLOUR(colourAt(window.source, 0, 0), QColor(Qt::white));
        QCOMPARE(window.limits(), "1004 to 1195");

        window.press(Qt::Key_Comma);
        QVERIFY(window.settles());
        auto* histogram = window.sourceControl<HistogramSlider>("histogram");
        drag(histogram, {qRound(histogram->xOf(1195)), 10}, {qRound(histogram->xOf(1104)), 10});
        TRY_VERIFY_COLOUR(colourAt(window.source, 14, 2), grey(0.5));
    }

    void gammaAndColourMapsReachThePictureAndItsBar()
    {
        Explore window(m_folder.save("steps.tif", {parseImage("0 25 100 nan", "float32")}));
        window.sourceControl<QDoubleSpinBox>("gamma")->setValue(0.5);
        TRY_VERIFY_COLOUR(colourAt(window.source, 1, 0), grey(0.5));
        window.choose(window.sourceControl<QComboBox>("colourMap"), "viridis");
        TRY_VERIFY_COLOUR(colourAt(window.source, 1, 0), QColor("#21918c"));
        TRY_VERIFY_COLOUR(colourAt(window.source, 3, 0), nanColour);
        auto* histogram = window.sourceControl<HistogramSlider>("histogram");
        QTRY_VERIFY(isNear(histogram->grab().toImage().pixelColor(qFloor(histogram->xOf(25)),
                                                                  histogram->height() - 8),
                           QColor("#21918c")));
        VERIFY_CONTAINS(window.text("sourceCaption"), "0 to 100, 1 not finite");
    }

    void aCompositeGivesEachChannelItsOwnColourAndContrast()
    {
        const Explore window(m_folder.save("two.tif",
                                           {parseImage("0 10 0 10", "uint8"),
                                            parseImage("100 100 200 150", "uint8")},
                                           Axes{2, 1, 1}),
                             "--type float32");
        for (PaneView* pane : {window.source, window.result}) {
            TRY_VERIFY_COLOUR(colourAt(pane, 1, 0), QColor(255, 0, 255));
            TRY_VERIFY_COLOUR(colourAt(pane, 2, 0), QColor(0, 255, 0));
            TRY_VERIFY_COLOUR(colourAt(pane, 3, 0), QColor(255, 128, 255));
        }
    }

    void thePointerReadsTrueValuesAndLargePixelsShowThem()
    {
        Explore window(m_folder.save("exact.tif", {parseImage("0 0; 0 2000000001", "int32")}, {},
                                     {0.5, 0.5, 0, "µm"}),
                       "--scale 2 --method nearest");
        QTest::mouseMove(window.window.windowHandle(),
                         window.result->mapTo(&window.window, placeOf(window.result, 3, 2)));
        QTRY_VERIFY2(window.text("readOut").startsWith(
                         "Source (1, 1): 2000000001     Result (3, 2): 2000000001     at 0.87"),
                     qPrintable(window.text("readOut")));

        const auto inkInCorner = [&] {
            return contains(window.source->grabFramebuffer().copy(
                                QRect(placeOf(window.source, 1, 1) - QPoint(30, 8), QSize(60, 16))),
                            Qt::black);
        };
        QVERIFY(!inkInCorner());
        window.press(Qt::Key_V);
        QTRY_VERIFY(inkInCorner());

        const ScaleBar bar = window.source->scaleBar().value();
        QCOMPARE(bar.text, "200 nm");
        QCOMPARE(bar.width, window.source->placement().width() / 5);
    }

    void aWipeAndAnOverlayShowBothLayers()
    {
        Image step(20, 10, 1, "uint8");
        for (int i = 0; i < 200; ++i)
            step.values[i] = i % 20 < 10 ? 0 : 200;
        Explore window(m_folder.save("step.tif", {step}),
                       "--edges threshold --threshold 10 --border valid");
        window.press(Qt::Key_W);
        QVERIFY(window.settles() && !window.source->isVisible());
        TRY_VERIFY_COLOUR(colourAt(window.result, 14, 2), QColor(Qt::black));
        drag(window.result, window.result->rect().center(), {window.result->width() - 20, 50});
        TRY_VERIFY_COLOUR(colourAt(window.result, 14, 2), QColor(Qt::white));

        window.press(Qt::Key_O); // The result starts one pixel in.
        TRY_VERIFY_COLOUR(colourAt(window.result, 7, 2), QColor(Qt::black));
        TRY_VERIFY_COLOUR(colourAt(window.result, 8, 2), QColor(255, 176, 0));
        TRY_VERIFY_COLOUR(colourAt(window.result, 9.4, 2), QColor(255, 176, 0));
        TRY_VERIFY_COLOUR(colourAt(window.result, 9.6, 2), QColor(Qt::white));
    }

    void aPinnedResultIsComparedWithTheNext()
    {
        const Stack stack = noise({20, 10, 1, PixelType::UInt8}, 2, 1);
        Explore window(m_folder.save("noise.tif", stack), "--scale 2");
        window.press(Qt::Key_P);
        QTRY_COMPARE(window.text("difference"), "Difference: max 0, RMS 0");
        window.choose(window.find<QComboBox>("method"), "bilinear");
        window.press(Qt::Key_Period);
        const Image before = run(*m_device, "--scale 2", stack)[1];
        const Image after = run(*m_device, "--scale 2 --method bilinear", stack)[1];
        double largest = 0;
        double squares = 0;
        int highest = 0;
        for (int i = 0; i < 800; ++i) {
            const double change = after.values[i] - before.values[i];
            largest = std::max(largest, std::abs(change));
            squares += change * change;
            highest = change > after.values[highest] - before.values[highest] ? i : highest;
        }
        QTRY_COMPARE(window.text("difference"), QString("Difference: max %1, RMS %2")
                                                    .arg(largest)
                                                    .arg(std::sqrt(squares / 800), 0, 'g', 4));
        QCOMPARE(window.text("sourceTitle"), "Pinned");
        TRY_VERIFY_DRAWN(window.source, before);
        window.press(Qt::Key_D);
        QVERIFY(window.settles());
        const int row = highest / 40;
        const QColor rise = colourAt(window.result, highest % 40, row);
        QVERIFY(rise.red() > 150 && rise.blue() < 120);
        window.find<QAbstractButton>("stepSwitch")->click();
        QTRY_VERIFY(window.text("difference").contains("sizes are not the same"));
    }

    void theThresholdIsDraggedOverTheGradients()
    {
        const Stack stack = noise({30, 20, 1, PixelType::UInt8}, 1, 1);
        Explore window(m_folder.save("noise.tif", stack), "--edges threshold");
        auto* gradient = window.find<HistogramSlider>("levelSlider");
        QVERIFY(gradient->isVisible());
        drag(gradient, {qRound(gradient->xOf(500)), 10}, {qRound(gradient->xOf(300)), 10});
        QVERIFY(std::abs(window.workspace.recipe().steps[0].number("threshold") - 300) < 5);
        TRY_VERIFY_DRAWN(window.result, run(*m_device, window.workspace.recipe(), stack)[0]);
        window.press(Qt::Key_Z, Qt::ControlModifier); // The whole drag is one step.
        QCOMPARE(window.steps(), "edges(threshold)");
    }

    void aLineProfileHasTheValuesAlongIt()
    {
        Explore window(m_hyperstack);
        window.press(Qt::Key_M);
        QVERIFY(window.settles());
        drag(window.source, placeOf(window.source, 3, 2), placeOf(window.source, 3, 6),
             Qt::ShiftModifier);
        QTRY_COMPARE(window.explorer.report().layers[leftSide].profile,
                     std::vector<double>({43, 63, 83, 103, 123}));
        auto* plot = window.find<ProfilePlot>("sourceProfile");
        QVERIFY(std::abs(plot->lineLength().remove(" µm").toDouble() - 2) < 0.03);
        QVERIFY(plot->isVisible());
    }

    void orthogonalViewsFollowTheCrosshairAtTheVoxelsScale()
    {
        Explore window(m_hyperstack, "--scale 2 --method nearest");
        window.press(Qt::Key_M);
        window.press(Qt::Key_PageDown);
        window.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(window.settles());
        QTest::mouseClick(window.source, Qt::LeftButton, {}, placeOf(window.source, 15, 8));
        auto* xz = window.find<ImageView>("sourceXZ");
        auto* yz = window.find<ImageView>("resultYZ");
        holdLimits(window.explorer, leftSide, {}, 0, {8160, 8180});
        holdLimits(window.explorer, rightSide, {}, 0, {8000, 8200});
        QVERIFY(window.settles());
        TRY_VERIFY_COLOUR(colourAt(xz, 5, 1), grey(0.25));
        TRY_VERIFY_COLOUR(colourAt(yz, 1, 6), grey(75 / 200.0));
        QCOMPARE(xz->placement().size(),
                 QSizeF(1, 3 * 2 / (20 * 0.5)) * window.source->placement().width());

        QTest::mouseClick(xz, Qt::LeftButton, {}, placeOf(xz, 2, 1.6));
        QCOMPARE(window.text("sliceCaption"), "Slice 3 of 3");
        TRY_VERIFY_COLOUR(colourAt(yz, 1, 6), grey(62 / 200.0));
    }

    void theCrosshairGoesWithTheLastOrthogonalView()
    {
        Explore window(m_hyperstack, "--reduce max --along z");
        const auto clickMovesIt = [&](int column) {
            const Point before = window.explorer.view().crosshair;
            QTest::mouseClick(window.result, Qt::LeftButton, {}, placeOf(window.result, column, 2));
            return window.explorer.view().crosshair != before;
        };
        window.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(window.settles());
        QVERIFY(clickMovesIt(2)); // The source still has its views.
        window.press(Qt::Key_W);
        QVERIFY(window.settles());
        QVERIFY(!window.find<ImageView>("resultXZ")->isVisible());
        QVERIFY(!clickMovesIt(17));
    }

    void aProjectionBuildsUpLive()
    {
        const std::string input = "sample:noise:40x30x3000:uint8";
        TestWindow window(input, "", View::Explore);
        QVERIFY(window.settles());
        QSet<int> counts;
        connect(&window.explorer, &Explorer::reported, &window.window,
                [&] { counts << window.explorer.report().layers[rightSide].reduced; });
        window.workspace.setRecipe(parseRecipe("--reduce mean"));
        QVERIFY(window.settles());
        QVERIFY(std::ranges::any_of(counts, [](int count) { return count > 0 && count < 3000; }));
        VERIFY_CONTAINS(window.text("resultCaption"), "mean of 3,000 slices");
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"),
                         run(*m_device, "--reduce mean", readStack(input))[0]);
    }

    void aProjectionFollowsTheAxisThatItLeaves()
    {
        Explore window(m_hyperstack, "--reduce max --along z");
        window.press(Qt::Key_M);
        window.press(Qt::Key_PageDown);
        QTRY_VERIFY(window.text("resultCaption").contains("max of 3 slices, 10000 to 10199"));
    }

    void scrubbingAllocatesNothing()
    {
        Explore window(m_plain, "--scale 2 --edges thin");
        for (int i = 0; i < 4; ++i) {
            window.press(Qt::Key_Right);
            QVERIFY(window.settles());
        }
        QVERIFY(window.explorer.report().cost.framesWithoutAllocation >= 3);
        QTRY_COMPARE(window.text("allocateTime"), "allocate 0");
        QVERIFY(window.text("computeTime").endsWith('s'));
        window.find<QDoubleSpinBox>("scale")->setValue(120);
        QTRY_VERIFY(window.text("allocations").contains("for this picture"));
    }
};

WINDOW_TEST_MAIN(TestExploreTools)
#include "tst_explore_tools.moc"
