// SLICEWISE_ACTION_SECONDS makes it go on for that long, and SLICEWISE_ACTION_SEED takes other
// turns.

#include "app/saved/saved_json.h"
#include "gpu/display/gl.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QOpenGLFunctions>
#include <QSignalSpy>
#include <QTimer>
#include <malloc.h>

#include <random>

using namespace slicewise;
using namespace slicewise::test;

namespace {

struct Holdings {
    double hostMegabytes = 0;
    double deviceMegabytes = 0;
    double textureMegabytes = 0; // Part of the device's, or of the heap if OpenGL is in software.
    int glObjects = 0;
    qsizetype qtObjects = 0;
};

double megabytesIn(GLuint texture)
{
    const auto parameter = [](GLenum name) {
        GLint value = 0;
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
        return double(value);
    };
    glBindTexture(GL_TEXTURE_2D, texture);
    const double bits = parameter(GL_TEXTURE_RED_SIZE) + parameter(GL_TEXTURE_GREEN_SIZE)
                        + parameter(GL_TEXTURE_BLUE_SIZE) + parameter(GL_TEXTURE_ALPHA_SIZE);
    const double texels = parameter(GL_TEXTURE_WIDTH) * parameter(GL_TEXTURE_HEIGHT);
    glBindTexture(GL_TEXTURE_2D, 0);
    return texels * bits / 8e6;
}

void countGlObjects(ImageView* view, Holdings& holdings)
{
    view->makeCurrent();
    GLuint unused = 0;
    glGenTextures(1, &unused);
    glDeleteTextures(1, &unused);
    QOpenGLFunctions* gl = view->context()->functions();
    for (GLuint name = 1; name < unused + 10'000; ++name) {
        holdings.glObjects += glIsTexture(name) + gl->glIsBuffer(name) + gl->glIsProgram(name)
                              + gl->glIsRenderbuffer(name);
        if (glIsTexture(name) == GL_TRUE)
            holdings.textureMegabytes += megabytesIn(name);
    }
    view->doneCurrent();
}

} // namespace

class TestRandomActions : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    std::mt19937 m_random{
        static_cast<unsigned>(qEnvironmentVariableIntValue("SLICEWISE_ACTION_SEED"))};
    const int m_seconds = qEnvironmentVariableIntValue("SLICEWISE_ACTION_SECONDS");
    Folder m_folder;

    int below(std::size_t count) { return static_cast<int>(m_random() % count); }

    template <class T>
    T oneOf(std::initializer_list<T> values)
    {
        return values.begin()[below(values.size())];
    }

    void act(TestWindow& window)
    {
        Workspace& workspace = window.workspace;
        const auto anyStrategy = [this] {
            const std::span family = below(4) == 0 ? gridStrategies() : allStrategies();
            return family[below(family.size())];
        };
        switch (below(16)) {
        case 0:
            return workspace.open(oneOf<std::string>(
                {"sample:phantom", "sample:ragged", "sample:noise:1x7x300:int8",
                 m_folder.path("channels.tif"), m_folder.path("colour.tif"),
                 m_folder.path("dyes.ome.tif"), m_folder.path("missing.tif"), builtInRecording}));
        case 1:
            return window.window.resize(1000 + below(500), 700 + below(300));
        case 2:
            return window.racer.setStrategies({anyStrategy(), anyStrategy()});
        case 3:
            return workspace.setRecipe(
                parseRecipe(std::string(oneOf({"", "--scale 2", "--size 99x301", "--scale 1e6"}))
                            + oneOf({"", " --smooth 1", " --stencil I(S,0)-I(0,9) --param S=1"})
                            + oneOf({"", " --edges magnitude", " --edges thin --border valid"})
                            + oneOf({"", "", " --reduce mean", " --pyramid 3"})));
        case 4:
            return window.press(
                oneOf({Qt::Key_1, Qt::Key_2, Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_L, Qt::Key_R,
                       Qt::Key_Z, Qt::Key_T, Qt::Key_PageDown, Qt::Key_PageUp}),
                Qt::ControlModifier);
        case 5:
            return window.press(Qt::Key(Qt::Key_1 + below(6)), Qt::AltModifier);
        case 6:
            if (window.exports.isBusy())
                return window.exports.cancel();
            return window.exports.add(
                {workspace.stack(), workspace.recipe(), m_folder.path("out.tif"), true});
        case 7:
            return window.press(oneOf({Qt::Key_H, Qt::Key_Left, Qt::Key_Down}), Qt::ShiftModifier);
        case 8:
            return QTest::mouseMove(window.window.windowHandle(), {below(1000), 100 + below(600)});
        case 9:
            return workspace.setRecipe(recipeOf(oneOf(
                {"reduce(max, z) | edges(thin, stack) | reduce(mean, t)",
                 "crop(0, 0, 1, 5) | off gray | convert(uint8, auto)", "pyramid(2) | smooth(1)"})));
        case 10:
            if (const auto cards = window.cards(); !cards.isEmpty())
                window
                    .onCard<QAbstractButton>(below(cards.size()),
                                             oneOf({"stepName", "stepSwitch", "stepRemove"}))
                    ->click();
            return;
        case 11: {
            std::vector<DrawnRegion> regions(below(4));
            for (DrawnRegion& region : regions)
                region = {
                    oneOf({RegionKind::Rectangle, RegionKind::Ellipse, RegionKind::Line}), "Cell",
                    QList{QPointF(below(20), below(20)), QPointF(20 + below(60), 20 + below(60))}};
            window.explorer.edit([this](ViewState& view) { view.measuresResult = below(2) == 0; });
            return window.explorer.regions().replace(regions);
        }
        case 12:
            return window.press(oneOf({Qt::Key_F9, Qt::Key_PageDown, Qt::Key_Z}));
        default:
            return window.press(oneOf({Qt::Key_Right, Qt::Key_End, Qt::Key_Space, Qt::Key_Plus,
                                       Qt::Key_F, Qt::Key_O, Qt::Key_W, Qt::Key_S, Qt::Key_P,
                                       Qt::Key_D, Qt::Key_L, Qt::Key_M, Qt::Key_C, Qt::Key_N}));
        }
    }

    // Back in one known state, which must work, every pane has its three textures.
    void measure(TestWindow& window, Holdings& holdings)
    {
        Workspace& workspace = window.workspace;
        while (window.exports.isBusy())
            window.exports.cancel();
        window.window.resize(1280, 720);
        window.press(Qt::Key_1, Qt::AltModifier);
        QSignalSpy opened(&workspace, &Workspace::opened);
        window.racer.open("sample:noise:40x30x20:uint8", parseRecipe("--scale 2"),
                          std::vector(mostLanes, strategyNamed("fastest")));
        QVERIFY(opened.wait(patience));
        WAIT_FOR_VERDICT(window);
        VERIFY_CONTAINS(window.text("headline"), "Results are identical.");
        QTest::qWait(500);
        holdings.hostMegabytes = residentMegabytes();
        const struct mallinfo2 heap = mallinfo2();
        if (backendUnderTest() == Backend::Cuda)
            holdings.deviceMegabytes =
                static_cast<double>(m_device->capabilities().memoryBytes - m_device->freeBytes())
                / 1e6;
        countGlObjects(window.lanePicture(0), holdings);
        holdings.qtObjects = window.window.findChildren<QObject*>().size();
        qInfo("Host %.0f MB (heap in use %.0f), device %.0f MB, "
              "textures %.0f MB, %d GL objects, %lld Qt objects",
              holdings.hostMegabytes, static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6,
              holdings.deviceMegabytes, holdings.textureMegabytes, holdings.glObjects,
              holdings.qtObjects);
    }

public:
    // Qt Test stops a function after five minutes, unless it is told otherwise.
    TestRandomActions()
    {
        qputenv("QTEST_FUNCTION_TIMEOUT", QByteArray::number(1000 * (m_seconds + 600)));
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void nothingBreaksOrPilesUp()
    {
        m_folder.save("channels.tif", noise({60, 50, 1, PixelType::Float32}, 24, 1), Axes{3, 4, 2});
        m_folder.save("dyes.ome.tif", noise({50, 60, 1, PixelType::UInt16}, 4, 1), Axes{2, 2, 1},
                      {0.5, 0.5, 2, "µm"}, {.channels = {{"525 nm"}, {"632 nm"}}});
        m_folder.save("colour.tif", noise({33, 70, 3, PixelType::UInt8}, 2, 1));
        TestWindow window("sample:phantom", "--scale 2", View::Explore);
        // A pane makes its GL objects when it is first shown, which must not be left to chance.
        window.press(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(window.settles());
        window.press(Qt::Key_3, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(window.find<ImageView>("volume")->frame(), patience);
        // Space on a button with a menu waits until that is closed.
        QTimer closer;
        closer.callOnTimeout([] {
            if (QWidget* menu = QApplication::activePopupWidget())
                menu->close();
        });
        closer.start(200);
        std::array<Holdings, 5> rounds;
        for (Holdings& holdings : rounds) {
            const double seconds = m_seconds / double(rounds.size());
            const auto start = Clock::now();
            for (int done = 0; done < 60 || secondsSince(start) < seconds; ++done) {
                act(window);
                QTest::qWait(oneOf({0, 1, 10, 80}));
            }
            measure(window, holdings);
        }
        // By the second round, most caches and textures have grown as far as they will.
        const Holdings& early = rounds[1];
        const Holdings& late = rounds.back();
        const auto panes = window.window.findChildren<ImageView*>().size();
        QVERIFY(late.glObjects <= early.glObjects + panes * FrameExchange::slotCount);
        QVERIFY(late.qtObjects <= early.qtObjects + 20);
        QVERIFY(late.deviceMegabytes <= early.deviceMegabytes + 150);
        // A short run is still filling its caches, and a sanitizer holds on to what is freed.
        const int allowedMegabytes = m_seconds < 600 ? 150 : 100;
        QVERIFY(isSanitized || late.hostMegabytes <= early.hostMegabytes + allowedMegabytes);
    }
};

WINDOW_TEST_MAIN(TestRandomActions)
#include "tst_random_actions.moc"
