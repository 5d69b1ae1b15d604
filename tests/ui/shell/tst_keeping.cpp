#include "app/explore/view_state_json.h"
#include "tests/app/cli/command.h"
#include "tests/ui/window_test.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QScrollBar>
#include <QSettings>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTreeWidget>

using namespace slicewise;
using namespace slicewise::test;

class TestKeeping : public QObject {
    Q_OBJECT

    const Stack m_stack = noise({20, 10, 1, PixelType::UInt16}, 12, 1);
    std::optional<Folder> m_folder;

    std::string hyperstack(const QString& name) const
    {
        m_folder->write(name, "");
        return m_folder->save(name, m_stack, Axes{2, 3, 2}, {0.5, 0.5, 2, "µm"});
    }

private slots:
    void init() { m_folder.emplace(); }
    void cleanup() { applyTheme(); }

    void theRecipeCanBeUndoneAndRedone()
    {
        TestWindow window("sample:phantom", "--scale 2", View::Explore);
        window.addStep("edges");
        window.addStep("reduce");
        for (int i = 0; i < 2; ++i)
            window.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(window.cards().size(), 1);
        window.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(window.find<QComboBox>("mode")->currentText(), "magnitude");
        QTRY_VERIFY(window.text("resultCaption").startsWith("512 x 512 float32, 0 to"));

        window.racer.open("sample:ragged", window.workspace.recipe(), {});
        QTRY_COMPARE(window.workspace.stack()->source->info().planes, 12);
        window.workspace.undo(); // The same recipe again left nothing to undo.
        QCOMPARE(window.steps(), "resize(2)");
    }

    void theCopiedCommandLineGivesTheSameResult()
    {
        Input input = hyperstack("it's $(touch x) `a`.tif");
        input.selection.channel = 1;
        const std::string options = "--scale 0.7000000000000001 --method lanczos2 --edges thin "
                                    "--threshold 1e4 --reduce mean --along t --type double";
        TestWindow window(input, options, View::Explore);
        window.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(shell(m_folder->path(""), "command " + QApplication::clipboard()->text()).status,
                 0);
        QCOMPARE(m_folder->names().size(), 2);
        const Image saved = readStack(m_folder->path("result.tif")).at(0);
        VERIFY_NO(bitDifference(
            {saved}, run(*openDevice(Backend::Cpu).device, options, {m_stack[1], m_stack[7]})));
        window.press(Qt::Key_B);
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), saved);
    }

    void theViewIsCopiedAndSavedAsAPicture()
    {
        TestWindow window(m_folder->save("nan.tif", {parseImage("1 nan 2")}), "", View::Explore);
        QVERIFY(window.settles());
        window.press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(contains(QApplication::clipboard()->image(), nanColour));
        window.trigger("View as PNG");
        window.nameFile(m_folder->path("view"));
        QTRY_VERIFY(contains(QImage(qt(m_folder->path("view.png"))), nanColour));
    }

    void aPictureOfTheViewHasWhatIsWrittenOnItsPanes()
    {
        TestWindow window(hyperstack("cells.tif"), "--gray", View::Explore);
        window.explorer.edit([](ViewState& view) {
            view.showsSections = view.showsProfile = view.showsScaleBar = true;
        });
        QVERIFY(window.settles());
        for (const char* name : {"source", "result", "sourceXZ", "resultYZ"}) {
            auto* pane = window.find<ImageView>(name);
            const QRect place(pane->mapTo(&window.window, QPoint()), pane->size());
            QTRY_VERIFY(pane->frame());
            QTRY_COMPARE(window.window.grab(place).toImage().convertedTo(QImage::Format_RGB32),
                         pane->grabFramebuffer().convertedTo(QImage::Format_RGB32));
        }
    }

    void aWorkspaceRestoresEverythingAfterItsFolderHasMoved()
    {
        Input input = hyperstack("old/data/cells.tif");
        input.selection.frames.begin = 1;
        QJsonObject view;
        {
            TestWindow window(input, "--scale 2", View::Explore);
            QVERIFY(window.settles());
            window.racer.setStrategies({strategyNamed("fastest"),
                                        strategyNamed("preallocated+rows=packed"),
                                        strategyNamed("fastest")});
            for (const Qt::Key key : {Qt::Key_P, Qt::Key_W, Qt::Key_BracketLeft, Qt::Key_L,
                                      Qt::Key_N, Qt::Key_End, Qt::Key_Plus})
                window.press(key);
            window.choose(window.find<QComboBox>("method"), "bilinear");
            view = viewStateJson(window.explorer.view());
            QSignalSpy saved(&window.workspace, &Workspace::saved);
            window.trigger("Save Workspace");
            window.nameFile(m_folder->path("old/work.json"));
            QTRY_COMPARE(saved.size(), 1);
        }
        QVERIFY(QDir(qt(m_folder->path(""))).rename("old", "new"));
        TestWindow window(m_folder->path("new/work.json"), "--edges thin");
        QVERIFY(window.settles() && window.find("result")->isVisible());
        QCOMPARE(viewStateJson(window.explorer.view()), view);
        QCOMPARE(view["zoom"].toDouble(), 1.5);
        QCOMPARE(window.find<QComboBox>("method")->currentText(), "bilinear");
        QCOMPARE(window.racer.strategies().at(1).name, "preallocated+rows=packed");
        QCOMPARE(window.text("sliceCaption") + window.text("sourceTitle"), "Slice 3 of 3Pinned");
        QCOMPARE(window.workspace.stack()->source->info().planes, 6);

        QVERIFY(QFile::remove(qt(m_folder->path("new/data/cells.tif"))));
        window.workspace.open(m_folder->path("new/work.json"));
        QTRY_VERIFY(window.find("banner")->isVisible());
        VERIFY_CONTAINS(window.text("bannerText"), "its input has moved or is gone");
        VERIFY_CONTAINS(window.text("bannerText"), "new/data/cells.tif");
    }

    // Every later version must open this file as it is.
    void aWorkspaceOfFormatVersion1OpensWhole()
    {
        const QByteArray file = contentsOf(FIXTURES "/workspace_v1.json");
        TestWindow window(FIXTURES "/workspace_v1.json", "");
        QCOMPARE(viewStateJson(window.explorer.view()),
                 QJsonDocument::fromJson(file)["explore"].toObject());
        QCOMPARE(optionText(window.workspace.recipe()),
                 "--scale 2 --method bicubic --edges magnitude");
        QCOMPARE(window.workspace.stack()->source->info().planes, 40);
        window.workspace.open(m_folder->write(
            "later.json", QByteArray(file).replace("workspace\": 1", "workspace\": 2")));
        QTRY_VERIFY(window.text("bannerText").contains("later version"));
    }

    void recentFilesTheRecipeAndTheLayoutAreRemembered()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           qt(m_folder->path("settings")));
        Input input = hyperstack("R&D, 1.tif");
        input.selection.channel = 1;
        {
            TestWindow window(input, "");
            window.press(Qt::Key_O);
            window.press(Qt::Key_T, Qt::ControlModifier);
            QVERIFY(window.window.grab().toImage().pixelColor(3, 300).lightness() > 200);
            window.window.resize(1300, 750);
            QVERIFY(!window.window.settings().recipe);
            window.addStep("edges");
            window.choose(window.find<QComboBox>("mode"), "thin");
            saveSettings(window.window.settings());
        }
        WindowModel model(Backend::Cpu, loadSettings().recipe.value());
        const Workspace& workspace = model.workspace();
        QCOMPARE(loadSettings().theme, Theme::Light);
        QVERIFY(loadSettings().recipe == parseRecipe("--edges thin"));
        MainWindow window(model, loadSettings());
        window.show();
        QCOMPARE(window.size(), QSize(1300, 750));
        QVERIFY(window.findChild<QWidget*>("result")->isVisible()
                && !window.findChild<QWidget*>("source")->isVisible());
        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->text().endsWith("R&&D, 1.tif")) {
                action->trigger();
                break;
            }
        }
        QTRY_VERIFY(workspace.stack() && workspace.stack()->input == input);
    }

    void aQuestionMarkListsTheKeys()
    {
        TestWindow window("sample:phantom", "");
        window.press(Qt::Key_Question);
        auto* list = window.find<QTreeWidget>("keys");
        QCOMPARE(list->findItems("Orthogonal Views", Qt::MatchRecursive).at(0)->text(1), "Shift+H");
        QCOMPARE(list->findItems("Next Slice", Qt::MatchRecursive).at(0)->text(1).simplified(),
                 "Right or .");
    }

    void everyControlIsNamedReachableAndWhole_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::newRow("720p") << QSize(1280, 720);
        QTest::newRow("4K") << QSize(3840, 2160);
    }

    void everyControlIsNamedReachableAndWhole()
    {
        QFETCH(QSize, size);
        TestWindow window(hyperstack("a.tif"), "--scale 2 --edges thin --reduce max",
                          View::Explore);
        window.window.resize(size);
        for (const Qt::Key key : {Qt::Key_P, Qt::Key_L})
            window.press(key);
        QVERIFY(window.settles());
        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_1}) {
            window.press(view, Qt::ControlModifier);
            QTest::qWait(100);
            QCOMPARE(window.window.size(), size);
            for (QWidget* control : window.window.centralWidget()->findChildren<QWidget*>()) {
                const bool isControl = qobject_cast<QAbstractButton*>(control)
                                       || qobject_cast<QComboBox*>(control)
                                       || qobject_cast<QAbstractSpinBox*>(control)
                                       || qobject_cast<QAbstractSlider*>(control);
                if (!isControl || !control->isVisible() || qobject_cast<QScrollBar*>(control))
                    continue;
                const QString name =
                    control->accessibleName() + control->property("text").toString();
                QVERIFY2(!name.isEmpty() && !control->toolTip().isEmpty()
                             && (control->focusPolicy() & Qt::TabFocus),
                         qPrintable(control->objectName() + name));
                if (qobject_cast<QAbstractButton*>(control))
                    QVERIFY2(control->width() >= control->minimumSizeHint().width(),
                             qPrintable(name));
            }
        }
    }
};

WINDOW_TEST_MAIN(TestKeeping)
#include "tst_keeping.moc"
