#include "tests/support/files.h"
#include "tests/support/kernel_cases.h"
#include "tests/ui/window_test.h"

#include <QDoubleSpinBox>
#include <QSignalSpy>

#include <fstream>

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/compiler.h"
#endif

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x5:uint16";

long compilations()
{
#ifdef SLICEWISE_HAS_CUDA
    return cuda::compilationCount();
#else
    return 0;
#endif
}

// As many editors do, it puts a new file in the old one's place.
void saveAs(const std::string& path, const std::string& text)
{
    std::ofstream(path + ".new") << text;
    std::filesystem::rename(path + ".new", path);
}

QString banner(const TestWindow& window)
{
    return window.find("banner")->isVisible() ? window.text("bannerText") : QString();
}

} // namespace

class TestOwnSteps : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    bool isGpu() const { return m_device->capabilities().place == Place::Device; }

    Image resultOf(const std::string& stencil, int plane = 0, const Stack& weights = {})
    {
        const Recipe recipe = recipeOf("stencil('" + stencil + "')");
        return runAsLane(*m_device, weights.empty() ? recipe : withArray(recipe, "W", weights), {},
                         readStack(input))
            .at(plane);
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void anArrayIsChosenOnItsCardAndMovesWithTheWorkspace()
    {
        const Folder folder;
        const std::string path = folder.path("old/it's.npy");
        std::filesystem::create_directory(folder.path("old"));
        const Stack weights = noise({40, 30, 1, PixelType::UInt8}, 5, 1);
        const HostStack bytes = hostStackOf(weights);
        folder.write("old/it's.npy",
                     npyFile("{'descr': '|u1', 'fortran_order': False, 'shape': (5, 30, 40)}",
                             QByteArray(bytes[0].row<char>(0), 6000)));
        const std::string stencil = "I(0,0)*W(0,0)*(slice + col)";

        TestWindow window(input, "--stencil '" + stencil + "'", View::Explore);
        auto* picture = window.find<ImageView>("result");
        QTRY_VERIFY(
            window.onCard<QLabel>(0, "stepProblem")->text().startsWith("There is no array W"));
        window.onCard<QAbstractButton>(0, "arrayFile")->click();
        window.nameFile(path);
        TRY_VERIFY_DRAWN(picture, resultOf(stencil, 0, weights));
        QCOMPARE(window.onCard<QAbstractButton>(0, "arrayFile")->text(), "it's.npy");
        window.explorer.moveTo(StackAxis::Slice, 3);
        TRY_VERIFY_DRAWN(picture, resultOf(stencil, 3, weights));
        QTRY_VERIFY(window.model.stepTimes().secondsOf(0));
        window.explorer.setPinned(true);

        QSignalSpy saved(&window.workspace, &Workspace::saved);
        window.model.saveWorkspace(folder.path("old/work.json"), View::Explore);
        QVERIFY(saved.wait());
        window.explorer.setPinned(false);
        window.workspace.undo();
        QTRY_VERIFY(banner(window).startsWith("There is no array W"));

        std::filesystem::rename(folder.path("old"), folder.path("new"));
        window.workspace.open(folder.path("new/work.json"));
        QTRY_VERIFY(window.workspace.recipe().arrays.contains("W"));
        QCOMPARE(window.workspace.recipe().arrays.at("W").file, folder.path("new/it's.npy"));
        TRY_VERIFY_DRAWN(window.find<ImageView>("source"), resultOf(stencil, 3, weights));

        emit window.workspace.viewRequested(View::Compare);
        WAIT_FOR_VERDICT(window);
        QCOMPARE(window.comparison().lanes[0].digest, window.comparison().lanes[1].digest);
        window.workspace.open("sample:noise:40x30x4:uint16");
        QTRY_VERIFY(banner(window).startsWith("The array W has 5 planes, and the input has 4"));
    }

    void aNewKernelWorksAndThePictureFollowsItsFile()
    {
        const Folder folder;
        const std::string path = folder.path("own.cu");
        TestWindow window(input, "", View::Explore);
        auto* picture = window.find<ImageView>("result");
        window.addStep("New Kernel");
        window.nameFile(path);
        QTRY_VERIFY(window.cards().size() == 1 && window.onCard(0, "parameterValue"));
        QCOMPARE(window.onCard<QDoubleSpinBox>(0, "parameterValue")->value(), 2.0);
        if (isGpu())
            TRY_VERIFY_DRAWN(picture, resultOf("I(0,0) + 2*(I(0,0) - (I(0,-1) + I(0,1))/2)"));
        else
            QTRY_VERIFY(banner(window).startsWith("The step kernel needs an NVIDIA GPU"));

        saveAs(path, pixelKernel("out(y, x) = in(y, x) + 900 * gain * x;", ", float gain"));
        QTRY_VERIFY(window.steps().endsWith("gain=1)"));
        if (!isGpu())
            return;
        TRY_VERIFY_DRAWN(picture, resultOf("I(0,0) + 900*col"));
        QTRY_VERIFY(window.model.stepTimes().secondsOf(0));
        const Image good = resultOf("I(0,0) + 2700*col");
        const long before = compilations();
        window.onCard<QDoubleSpinBox>(0, "parameterValue")->setValue(3);
        TRY_VERIFY_DRAWN(picture, good);
        QCOMPARE(compilations(), before);

        for (const auto& [body, message] :
             {std::pair("out(y, x) = ;", "own.cu(5): error"),
              std::pair("out.row(y)[x + 1] = 0;", "row 0, column 40")}) {
            saveAs(path, pixelKernel(body, ", float gain"));
            QTRY_VERIFY2_WITH_TIMEOUT(banner(window).contains(message), qPrintable(banner(window)),
                                      patience);
            TRY_VERIFY_DRAWN(picture, good);
            QVERIFY(window.steps().endsWith("gain=3)"));
        }
        saveAs(path, pixelKernel("out(y, x) = y * gain;", ", float gain"));
        TRY_VERIFY_DRAWN(picture, resultOf("3*row"));
        QCOMPARE(banner(window), "");
    }

    void aSavedKernelWaitsForTheUsersConsent_data()
    {
        QTest::addColumn<QString>("button");
        QTest::newRow("workspace") << "allowKernel";
        QTest::newRow("comparison") << "allowKernelInBanner";
    }

    void aSavedKernelWaitsForTheUsersConsent()
    {
        QFETCH(QString, button);
        const Folder folder;
        const std::string path = folder.path("own.cu");
        const std::string options = "--steps 'kernel(\"" + path + "\")'";
        saveAs(path, pixelKernel("out(y, x) = x * y;"));
        TestWindow window(input, "--gray");
        WAIT_FOR_VERDICT(window);
        QSignalSpy saved(&window.workspace, &Workspace::saved);
        if (QTest::currentDataTag() == QString("workspace"))
            window.model.saveWorkspace(folder.path("saved.json"), View::Explore);
        else
            window.racer.save(folder.path("saved.json"), ComparisonFormat::Json);
        QVERIFY(saved.wait());
        QJsonObject json = QJsonDocument::fromJson(contentsOf(folder.path("saved.json"))).object();
        json["recipe"] = qt(options);
        folder.write("saved.json", QJsonDocument(json).toJson());

        const long before = compilations();
        window.workspace.open(folder.path("saved.json"));
        QTRY_VERIFY(banner(window).contains(qt(path))
                    && banner(window).contains("Allow it only if you trust it"));
        QTRY_VERIFY(!window.model.stepTimes().isPending());
        QVERIFY(!window.workspace.recipe().steps[0].kernel()->source);
        QCOMPARE(compilations(), before);

        auto* allow = window.find<QAbstractButton>(qPrintable(button));
        QVERIFY(allow->isVisible());
        allow->click();
        emit window.workspace.viewRequested(View::Explore);
        if (isGpu())
            TRY_VERIFY_DRAWN(window.find<ImageView>("result"), resultOf("row*col"));
        else
            QTRY_VERIFY(banner(window).startsWith("The step kernel needs an NVIDIA GPU"));
    }

    void everyBuiltInStepHasACardThatGivesAPicture()
    {
        TestWindow window(input, "", View::Explore);
        for (const char* step : {"rotate", "median", "threshold"}) {
            window.addStep(step);
            TRY_VERIFY_DRAWN(window.find<ImageView>("result"),
                             run(*m_device, window.workspace.recipe(), readStack(input))[0]);
        }
        window.onCard<QDoubleSpinBox>(0, "degrees")->setValue(-45);
        window.onCard<QDoubleSpinBox>(1, "size")->stepUp();
        window.onCard<QDoubleSpinBox>(1, "size")->setValue(6);
        QCOMPARE(window.steps(), "rotate(-45) | median(5) | threshold(otsu)");
        QTRY_VERIFY(window.onCard(2, "levelSlider")->isVisible());

        window.addStep("interp2");
        QCOMPARE(window.cards()[3]->findChildren<QAbstractButton*>("arrayFile").size(), 2);
    }
};

WINDOW_TEST_MAIN(TestOwnSteps)
#include "tst_own_steps.moc"
