#include "app/explore/view_state_json.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"
#include "ui/canvas/colour_maps.h"
#include "ui/compare/memory_map.h"

#include <QAbstractButton>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x3:uint16";

void type(TestWindow& window, const std::string& text, const char* field = "stencilText")
{
    window.find(field)->setFocus();
    window.press(Qt::Key_A, Qt::ControlModifier);
    for (const char key : text)
        QTest::keyClick(window.window.windowHandle(), key);
}

} // namespace

class TestFilters : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    Image resultOf(const std::string& options, int plane = 0)
    {
        return run(*m_device, options, readStack(input)).at(plane);
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void thePictureFollowsTheTextAndItsSliders()
    {
        TestWindow window(input, "--scale 1", View::Explore);
        auto* picture = window.find<ImageView>("result");
        window.addStep("stencil");
        const std::string text = "(I(0,0)*f + I(-S,-S))/2"; // f, - and + are shortcuts too.
        type(window, text);
        TRY_VERIFY_DRAWN(picture, resultOf("--stencil '" + text + "' --param f=1 --param S=1"));

        const auto sliders = window.window.findChildren<QSlider*>("parameterSlider");
        QCOMPARE(sliders.size(), 2);
        for (QSlider* slider : sliders) {
            slider->setFocus();
            window.press(Qt::Key_Right);
            window.press(Qt::Key_Right);
        }
        const std::string options = "--stencil '" + text + "' --param f=1.1 --param S=3";
        VERIFY_CONTAINS(qt(optionText(window.workspace.recipe())), qt(options));
        TRY_VERIFY_DRAWN(picture, resultOf(options));

        window.find<QAbstractButton>("stencilCode")->click();
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("kernelListing")->toPlainText(),
                        "I(0, 0) * job.parameters[0]");
        QVERIFY(window.find("kernelListing")->isVisible());
    }

    void aMistakeIsMarkedAndTheLastGoodPictureStays()
    {
        const std::string options = "--stencil I(0,1)-I(0,0)";
        TestWindow window(input, options, View::Explore);
        type(window, "2*sen(I(0,0))");
        QTRY_VERIFY(window.text("stencilMistake").contains("no function sen"));
        QCOMPARE(window.find<QPlainTextEdit>("stencilText")
                     ->extraSelections()
                     .at(0)
                     .cursor.selectedText(),
                 "sen");
        window.workspace.undo(); // "2" alone may have been taken on the way.
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), resultOf(options));
        window.find<QPlainTextEdit>("stencilText")->setPlainText("2*I(0,");
        QTRY_VERIFY(window.find("stencilMistake")->isVisible());
        QVERIFY(window.workspace.recipe() == parseRecipe(options));
        type(window, "2*I(0,0)");
        QTRY_VERIFY(!window.find("stencilMistake")->isVisible());
        QCOMPARE(window.find<QComboBox>("stencilPresets")->currentText(), "Double");
    }

    void constantsGetNoSliderAndOtherNamesAVisibleOne()
    {
        TestWindow window(input, "--stencil I(0,0)", View::Explore);
        window.find<QPlainTextEdit>("stencilText")->setPlainText("max(gian*I(0,0) + eps, NaN)");
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), resultOf("--stencil I(0,0)"));
        QTRY_COMPARE(window.window.findChildren<QSlider*>("parameterSlider").size(), 1);
        QTRY_VERIFY(window.find("parameterSlider")->isVisible());
        QCOMPARE(window.find("parameterSlider")->accessibleName(), "gian");
        QVERIFY(window.settles());
    }

    void numberBoxesReadWhatTheCommandLineDoes_data()
    {
        QTest::addColumn<QByteArray>("box");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<double>("value");
        QTest::addColumn<QString>("problem");
        const auto row = [](const char* box, const char* typed, double value,
                            const char* problem = "") {
            QTest::addRow("%s %s", box, typed) << QByteArray(box) << typed << value << problem;
        };
        row("scale", "0,5", 0.5);
        row("scale", "50%", 0.5);
        row("scale", " 1/4 ", 0.25);
        row("scale", "1,000", 2, "ambiguous");
        row("sigma", "300", 1, "to 250");
        row("threshold", "2,5e-9", 2.5e-9);
        row("parameterValue", "-0,125", -0.125);
        row("gamma", "0,45", 0.45);
        row("rate", "7,5", 7.5);
        row("levels", "2,5", 2, "whole number");
    }

    void numberBoxesReadWhatTheCommandLineDoes()
    {
        QFETCH(QByteArray, box);
        QFETCH(QString, typed);
        QFETCH(QString, problem);
        const auto restore = qScopeGuard([before = QLocale()] { QLocale::setDefault(before); });
        QLocale::setDefault(QLocale::German);
        TestWindow window(input,
                          "--scale 2 --smooth 1 --stencil k*I(0,0) --param k=1 --edges thin "
                          "--threshold 9 --pyramid 2",
                          View::Explore);
        type(window, typed.toStdString(), box);
        window.press(Qt::Key_Return);
        QTEST(window.find(box)->property("value").toDouble(), "value");
        if (!problem.isEmpty())
            VERIFY_CONTAINS(window.text("problem"), problem);
    }

    void aWorkspaceKnowsEveryColourMap()
    {
        QCOMPARE(allColourMaps().size(), colourMapNames.entries.size());
        for (const ColourMap& map : allColourMaps())
            QVERIFY(colourMapNames.find(map.name));
    }

    void presetsSmoothingAndLevelsReachBothViewsAndAWorkspace()
    {
        TestWindow window(input, "--scale 1", View::Explore);
        for (const char* step : {"pyramid", "smooth", "stencil"})
            window.addStep(step);
        window.choose(window.find<QComboBox>("stencilPresets"), "Sharpen");
        window.find<QDoubleSpinBox>("sigma")->setValue(1.5);
        window.choose(window.find<QComboBox>("border"), "valid");
        window.find<QSpinBox>("shownLevel")->setValue(2);
        const Recipe recipe = window.workspace.recipe();
        QVERIFY(window.steps().startsWith("resize(1) | smooth(1.5) | stencil(\"I(0,0) + A*("));
        QVERIFY(window.steps().endsWith("border=valid, A=1) | pyramid(3)"));
        const Image level = resultOf(optionText(recipe), 1);
        QCOMPARE(level.width, 19);
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), level);
        QCOMPARE(window.find<ImageView>("result")->frame()->caption.extent.left, 1.0 / 40);

        const Folder folder;
        window.model.saveWorkspace(folder.path("kept.json"), View::Compare);
        QTRY_VERIFY(QFile::exists(qt(folder.path("kept.json"))));
        window.workspace.setRecipe({});
        window.workspace.setShownLevel(0);
        window.workspace.open(folder.path("kept.json"));
        QTRY_VERIFY(window.workspace.recipe() == recipe);
        QTRY_COMPARE(window.find<QSpinBox>("shownLevel")->value(), 2);
        QTRY_VERIFY(window.lanePicture(1)->frame()
                    && window.lanePicture(1)->frame()->shape.width == 19);
    }

    void planesOfManySizesShareTheirTextures()
    {
        Input last("sample:ragged");
        last.selection.slices.begin = 8;
        const Stack planes = readStack(last);
        TestWindow window(last, "--edges magnitude", View::Explore);
        auto* picture = window.find<ImageView>("result");
        for (int plane = 0; plane < 4; ++plane, window.press(Qt::Key_Right))
            TRY_VERIFY_DRAWN(picture, run(*m_device, "--edges magnitude", {planes[plane]})[0]);
        for (int lap = 0; lap < 6; ++lap) {
            window.press(lap % 2 ? Qt::Key_End : Qt::Key_Home);
            QVERIFY(window.settles());
            QCOMPARE(window.explorer.report().cost.allocations, 0U);
        }
    }

    void theGridsExperimentMapsItsMemoryAndJudgesPadding()
    {
        TestWindow window(input, "--scale 1");
        window.trigger("Grids of Different Sizes");
        QTRY_VERIFY_WITH_TIMEOUT(window.text("advice").contains("padding wastes")
                                     && !window.comparison().survey.empty(),
                                 patience);
        QCOMPARE(window.comparison().slices, 12);
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
        if (backendUnderTest() == Backend::Cuda)
            VERIFY_CONTAINS(window.text("advice"), "the table");

        auto* map = window.find<MemoryMap>("memoryMap");
        QVERIFY(map->isVisible());
        const auto* tabs = window.find("plots")->findChild<QTabBar*>();
        for (int tab = 0; tab < tabs->count(); ++tab)
            QVERIFY(tabs->rect().contains(tabs->tabRect(tab)));
        const std::vector<MapBand> bands = map->bands();
        QCOMPARE(bands.size(), 3U);
        const auto areaOf = [](const QRectF& box) { return box.width() * box.height(); };
        const double perByte = areaOf(bands[0].arrays[0].pixels) / (513.0 * 384 * 8);
        for (const MapBand& band : bands) {
            QCOMPARE(band.arrays.size(), 24U);
            double padding = 0;
            for (const MappedArray& array : band.arrays)
                padding += areaOf(array.padding);
            QCOMPARE(std::llround(padding / perByte), band.totals.paddingBytes);
            QCOMPARE(padding == 0, band.layout == Layout::Packed);
        }

        const Folder folder;
        window.racer.save(folder.path("grids.json"), ComparisonFormat::Json);
        QTRY_VERIFY(QFile::exists(qt(folder.path("grids.json"))));
        window.workspace.open(folder.path("grids.json"));
        QTRY_VERIFY(window.racer.recording());
        QVERIFY(map->bands().at(1).arrays.at(5).array == bands[1].arrays[5].array);
    }
};

WINDOW_TEST_MAIN(TestFilters)
#include "tst_filters.moc"
