// The files in fixtures/release_0.1 were written by the program of commit 2090a12. Every later
// version must open them as they are.

#include "app/explore/view_state_json.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QSettings>

using namespace slicewise;
using namespace slicewise::test;

class TestReleasedFiles : public QObject {
    Q_OBJECT

    static QJsonObject jsonIn(const std::string& path)
    {
        return QJsonDocument::fromJson(contentsOf(path)).object();
    }

private slots:
    void aWorkspaceWithEveryFlagOpensWhole()
    {
        const std::string path = FIXTURES "/release_0.1/workspace.json";
        TestWindow window(path, "");
        QCOMPARE(window.steps(),
                 "gray | resize(size=50x40, method=bilinear, antialias=no) | smooth(0.5) | "
                 "stencil(\"(I(0,0)/S + I(-S,-S))*k\", border=valid, S=2, k=1) | "
                 "edges(thin, threshold=9000.5, border=valid) | reduce(mean, along=z) | "
                 "pyramid(2) | convert(uint8)");
        QCOMPARE(window.cards().size(), 8);
        QCOMPARE(viewStateJson(window.explorer.view()), jsonIn(path)["explore"].toObject());
        QCOMPARE(window.racer.strategies().at(2).name, "grids-once");
        QVERIFY(window.settles());
        VERIFY_CONTAINS(window.text("resultCaption"),
                        "23 x 18 uint8, mean of 7 slices, level 2 of 2");
        VERIFY_CONTAINS(window.text("sourceCaption"), "23 x 15 float64");
    }

    void aComparisonOpensWholeAndItsRecipeGivesTheSameBits()
    {
        const std::string path = FIXTURES "/release_0.1/comparison.json";
        const QJsonObject file = jsonIn(path);
        const QJsonObject lane = file["strategies"][1].toObject();
        TestWindow window(path, "");
        QTRY_VERIFY_WITH_TIMEOUT(window.racer.recording() && window.comparison().lanes.size() == 3,
                                 patience);
        QVERIFY(window.workspace.recipe() == parseRecipe(file["recipe"].toString().toStdString()));
        const LaneResult saved = window.comparison().lanes[1];
        QCOMPARE(qt(saved.strategy.name), lane["name"].toString());
        QCOMPARE(1000 * saved.wall.median, lane["wall_ms"]["median"].toDouble());
        QCOMPARE(std::ssize(saved.history), lane["history"].toArray().size());
        QCOMPARE(std::ssize(window.comparison().sweep.points),
                 file["sweep"]["points"].toArray().size());
        QVERIFY(!window.comparison().lanes[2].arrays.empty());

        window.racer.restartRace();
        WAIT_FOR_VERDICT(window);
        QCOMPARE(qt(window.comparison().lanes[0].digest), lane["digest"].toString());
    }

    void settingsOpenWhole()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, FIXTURES "/release_0.1");
        const Settings settings = loadSettings();
        QCOMPARE(settings.problem, "");
        QCOMPARE(settings.theme, Theme::Light);
        Input channel("/data/R&D, 1.tif");
        channel.selection.channel = 1;
        QVERIFY(settings.recent == std::vector({Input("/data/zellen/größe.npy"), channel}));

        WindowModel model(Backend::Cpu, {});
        MainWindow window(model, settings);
        window.show();
        QCOMPARE(window.size(), QSize(1300, 750));
        QCOMPARE(window.settings().view, View::Explore);
        const ViewState& view = model.controller<Explorer>().view();
        QVERIFY(view.arrangement == Arrangement::Wipe && view.showsSections);
        QVERIFY(!settings.ofViews["lane_split"].toByteArray().isEmpty());
    }
};

WINDOW_TEST_MAIN(TestReleasedFiles)
#include "tst_released_files.moc"
