#include "app/report/figures.h"
#include "tests/app/cli/command.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const std::string input = "sample:noise:40x30x5:uint16";

void click(TestWindow& window, int card, const char* name)
{
    QTest::mouseClick(window.onCard(card, name), Qt::LeftButton, {}, {8, 8});
}

void undo(TestWindow& window)
{
    window.press(Qt::Key_Z, Qt::ControlModifier);
}

QString namesOnCards(const TestWindow& window)
{
    QStringList names;
    for (const QWidget* card : window.cards())
        names << card->findChild<QAbstractButton*>("stepName")->text();
    return names.join(' ');
}

} // namespace

class TestRecipeCards : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    Image resultOf(const std::string& steps, int plane = 0)
    {
        return run(*m_device, recipeOf(steps), readStack(input)).at(plane);
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aRecipeIsBuiltReorderedAndUndone()
    {
        TestWindow window(input, "", View::Explore);
        auto* picture = window.find<ImageView>("result");
        QStringList history;
        const auto becomes = [&](const char* steps) {
            history << steps;
            QCOMPARE(window.steps(), steps);
            TRY_VERIFY_DRAWN(picture, resultOf(steps));
        };
        becomes("");
        window.addStep("edges");
        becomes("edges(magnitude)");
        window.addStep("crop");
        becomes("edges(magnitude) | crop(10, 7, 20, 15)");
        window.addStep("reduce");
        becomes("edges(magnitude) | crop(10, 7, 20, 15) | reduce(max)");

        // The card that has been added or moved has the keyboard, but leaves Space to playing.
        window.press(Qt::Key_Space);
        QVERIFY(window.explorer.player().isPlaying());
        window.press(Qt::Key_Space);
        window.press(Qt::Key_Home);
        window.press(Qt::Key_Up, Qt::AltModifier);
        becomes("edges(magnitude) | reduce(max) | crop(10, 7, 20, 15)");
        window.press(Qt::Key_Up, Qt::AltModifier);
        becomes("reduce(max) | edges(magnitude) | crop(10, 7, 20, 15)");

        QTest::qWait(50);
        QWidget* handle = window.onCard(2, "stepHandle");
        const QPoint above = handle->mapFromGlobal(window.cards()[0]->mapToGlobal(QPoint(9, 1)));
        QTest::mousePress(handle, Qt::LeftButton);
        QTest::mouseMove(handle, above);
        QVERIFY(window.find("dropLine")->isVisible());
        QTest::mouseRelease(handle, Qt::LeftButton, {}, above);
        becomes("crop(10, 7, 20, 15) | reduce(max) | edges(magnitude)");
        QCOMPARE(namesOnCards(window), "crop reduce edges");

        click(window, 1, "stepSwitch");
        becomes("crop(10, 7, 20, 15) | off reduce(max) | edges(magnitude)");
        window.onCard(2, "stepName")->setFocus();
        window.press(Qt::Key_Insert);
        becomes("crop(10, 7, 20, 15) | off reduce(max) | edges(magnitude) | edges(magnitude)");
        window.choose(window.onCard<QComboBox>(3, "mode"), "threshold");
        becomes("crop(10, 7, 20, 15) | off reduce(max) | edges(magnitude) | edges(threshold)");
        click(window, 0, "stepRemove");
        becomes("off reduce(max) | edges(magnitude) | edges(threshold)");

        for (history.removeLast(); !history.isEmpty();) {
            undo(window);
            QCOMPARE(window.steps(), history.takeLast());
            QCOMPARE(window.cards().size(), std::ssize(window.workspace.recipe().steps));
        }
        TRY_VERIFY_DRAWN(picture, resultOf(""));
    }

    void selectingACardShowsTheResultUpToThere()
    {
        const std::string steps = "smooth(1) | reduce(mean) | edges";
        TestWindow window(input, "--steps '" + steps + "'", View::Compare);
        auto* picture = window.find<ImageView>("result");
        click(window, 0, "stepName");
        QVERIFY(picture->isVisible());
        TRY_VERIFY_DRAWN(picture, resultOf("smooth(1)"));
        QTRY_VERIFY(window.text("resultCaption").contains("up to step 1, smooth"));
        click(window, 1, "stepName");
        TRY_VERIFY_DRAWN(picture, resultOf("smooth(1) | reduce(mean)"));
        QVERIFY(window.cards()[1]->property("selected").toBool()
                && !window.cards()[0]->property("selected").toBool());
        click(window, 1, "stepName");
        TRY_VERIFY_DRAWN(picture, resultOf(steps));

        click(window, 0, "stepName");
        window.addStep("gray");
        QCOMPARE(namesOnCards(window), "smooth gray reduce edges");
        TRY_VERIFY_DRAWN(picture, resultOf(steps));
    }

    void eachCardShowsItsOwnMeasuredTime()
    {
        TestWindow window("sample:noise:1500x1500x2:uint16",
                          "--steps 'gray | smooth(40) | off edges | crop(0, 0, 2, 2)'",
                          View::Explore);
        const auto timeOn = [&](int card) {
            return window.onCard<QLabel>(card, "stepTime")->text();
        };
        const StepTimes& times = window.model.stepTimes();
        QTRY_VERIFY_WITH_TIMEOUT(times.areMeasured(), patience);
        QCOMPARE(timeOn(0), "not needed");
        QCOMPARE(timeOn(1), qt(durationText(times.secondsOf(1).value())));
        QCOMPARE(timeOn(2), "");
        QCOMPARE(timeOn(3), qt(durationText(times.secondsOf(3).value())));
        window.find<QDoubleSpinBox>("sigma")->setValue(2);
        QCOMPARE(timeOn(1), ""); // No figure of the old recipe stays.
        QTRY_VERIFY_WITH_TIMEOUT(timeOn(1).endsWith('s'), patience);
    }

    void aStepThatDoesNotFitSaysSoOnItsCard()
    {
        TestWindow window(input, "--steps 'resize(2) | crop(0, 0, 60, 60)'", View::Explore);
        click(window, 0, "stepSwitch");
        QVERIFY(!window.onCard(0, "stepProblem")->isVisible());
        VERIFY_CONTAINS(window.onCard<QLabel>(1, "stepProblem")->text(), "leaves the plane");
        undo(window);
        QVERIFY(!window.onCard(1, "stepProblem")->isVisible());
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"),
                         resultOf("resize(2) | crop(0, 0, 60, 60)"));
    }

    void eachChannelHasItsOwnValueFromTheWholeStack()
    {
        const Folder folder;
        Stack planes = noise({20, 16, 1, PixelType::UInt16}, 12, 1);
        for (std::size_t i = 0; i < planes.size(); ++i) {
            for (double& value : planes[i].values)
                value = std::floor(value / (i % 2 == 1 ? 90 : 1) / double(1 + i));
        }
        TestWindow window(folder.save("cells.tif", planes, Axes{2, 3, 2}),
                          "--steps 'convert(uint8)'", View::Explore);
        window.explorer.edit([](ViewState& view) {
            view.isComposite = false;
            view.plane = 3;
        });
        window.choose(window.find<QComboBox>("rangeKind"), "auto");
        Stack channel;
        for (std::size_t i = 1; i < planes.size(); i += 2)
            channel.push_back(planes[i]);
        const Stack stretched = run(*m_device, recipeOf("convert(uint8, auto)"), channel);
        QVERIFY(window.settles());
        QCOMPARE(window.explorer.report().layers[rightSide].levels->at(0).tally.high,
                 largestFinite(stretched[1]));
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), stretched[1]);

        Recipe apart = recipeOf("convert(uint8, auto) | reduce(min, z) | reduce(sum, t)");
        window.workspace.setRecipe(apart);
        apart.planesInFirstFold = 3;
        TRY_VERIFY_DRAWN(window.find<ImageView>("result"), run(*m_device, apart, channel)[0]);
    }

    void theCopiedCommandGivesTheBitsOfAnExport()
    {
        const Folder folder;
        const std::string steps = "stencil(\"I(0,1)*k\", k=0.1) | off smooth(3) | edges(thin, "
                                  "stack) | reduce(sum) | smooth(0.7)";
        TestWindow window(input, "--steps '" + steps + "'", View::Explore);
        click(window, 0, "stepName");
        window.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(shell(folder.path(""), "command " + QApplication::clipboard()->text()).status, 0);
        QSignalSpy saved(&window.exports, &ExportQueue::saved);
        window.exports.add(
            {window.workspace.stack(), window.workspace.recipe(), {folder.path("export.tif")}});
        QTRY_COMPARE_WITH_TIMEOUT(saved.size(), 1, patience);
        for (const char* name : {"result.tif", "export.tif"})
            VERIFY_NO(bitDifference(readStack(folder.path(name)), {resultOf(steps)}));
    }

    void stepsGoToAndFromTextFilesAndWorkspaces()
    {
        const Folder folder;
        TestWindow window(input, "--gray", View::Explore);
        window.trigger("Steps as Text");
        auto* text = window.find<QPlainTextEdit>("stepsText");
        auto* accept = window.find("stepsDialog")
                           ->findChild<QDialogButtonBox*>()
                           ->button(QDialogButtonBox::Ok);
        QCOMPARE(text->toPlainText(), "gray");
        text->setPlainText("# \u00B5m\nsmoth(2)");
        accept->click();
        VERIFY_CONTAINS(window.text("stepsMistake"), "Did you mean smooth?");
        QCOMPARE(text->extraSelections().at(0).cursor.selectedText(), "smoth");
        text->setPlainText("smooth(2)\noff edges\nsmooth(1)");
        accept->click();
        QTRY_VERIFY(!window.find("stepsDialog"));
        const QString steps = "smooth(2) | off edges(magnitude) | smooth(1)";
        QCOMPARE(window.steps(), steps);

        QSignalSpy saved(&window.workspace, &Workspace::saved);
        window.trigger("Save Steps");
        window.nameFile(folder.path("mine.txt"));
        window.model.saveWorkspace(folder.path("work.json"), View::Explore);
        QTRY_COMPARE(saved.size(), 2);
        QCOMPARE(contentsOf(folder.path("mine.txt")),
                 "smooth(2)\noff edges(magnitude)\nsmooth(1)\n");
        undo(window);
        window.trigger("Open Steps");
        window.nameFile(folder.path("mine.txt"));
        QTRY_COMPARE(window.steps(), steps);
        undo(window);
        window.workspace.open(folder.path("work.json"));
        QTRY_COMPARE(window.steps(), steps);
        QVERIFY(!window.onCard<QAbstractButton>(1, "stepSwitch")->isChecked());
    }

    void aLongListScrollsToItsNewCardAndTheWheelChangesNothing()
    {
        TestWindow window(input, "", View::Explore);
        for (int i = 0; i < 14; ++i)
            window.addStep("smooth");
        QWidget* last = window.onCard(13, "sigma");
        QTRY_VERIFY(!last->visibleRegion().isEmpty());
        const QString steps = window.steps();
        QWheelEvent wheel({5, 5}, last->mapToGlobal(QPointF(5, 5)), {}, {0, 120}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(last, &wheel);
        QCOMPARE(window.steps(), steps);
    }

    void anUnfinishedStencilOutlastsChangesToOtherCards()
    {
        TestWindow window(input, "--steps 'gray | stencil(\"1\")'", View::Explore);
        window.find<QPlainTextEdit>("stencilText")->setPlainText("I(0,1)*(");
        click(window, 0, "stepRemove");
        window.addStep("edges");
        window.press(Qt::Key_Up, Qt::AltModifier);
        QCOMPARE(window.onCard<QPlainTextEdit>(1, "stencilText")->toPlainText(), "I(0,1)*(");
    }

    void everyKindOfStepHasACard()
    {
        TestWindow window(input, "", View::Explore);
        for (const StepKind* kind : allStepKinds()) {
            if (const Step step = exampleOf(*kind); step.kernel() || !step.arrayNames().empty())
                continue; // Those need files, which tst_own_steps gives them.
            window.addStep(kind->name);
            QCOMPARE(namesOnCards(window), kind->name);
            QVERIFY(window.settles() && !window.find("banner")->isVisible());
            window.press(Qt::Key_Delete);
        }
    }
};

WINDOW_TEST_MAIN(TestRecipeCards)
#include "tst_recipe_cards.moc"
