#include "ui/compare/compare_menus.h"

#include "app/compare/experiments.h"
#include "app/report/qt_text.h"
#include "app/saved/saved_json.h"
#include "ui/compare/code_dialog.h"
#include "ui/compare/sizes_dialog.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"

#include <QMenu>

namespace slicewise {

void addExportItems(QMenu* menu, Racer& racer, QWidget* plot)
{
    const qsizetype before = menu->actions().size();
    const auto add = [&](const QString& text, const QString& filter, const QString& name,
                         ComparisonFormat format) {
        return menu->addAction(text, menu, [=, &racer] {
            askWhereToSave(plot->window(), filter, name,
                           [=, &racer](const std::string& path) { racer.save(path, format); });
        });
    };
    add(QMenu::tr("&Comparison as JSON..."), QMenu::tr("JSON (*.json)"), "comparison.json",
        ComparisonFormat::Json)
        ->setShortcut(Qt::CTRL | Qt::Key_S);
    add(QMenu::tr("Report as &HTML..."), QMenu::tr("Web page (*.html)"), "report.html",
        ComparisonFormat::Html);
    add(QMenu::tr("Comparison's &Table as CSV..."), QMenu::tr("CSV (*.csv)"), "comparison.csv",
        ComparisonFormat::Csv);
    add(QMenu::tr("Timeline for &Perfetto..."), QMenu::tr("JSON (*.json)"), "trace.json",
        ComparisonFormat::Trace);
    menu->addAction(QMenu::tr("Comparison's Plot as P&NG..."), menu, [plot, &racer] {
        askWhereToSave(plot->window(), QMenu::tr("PNG (*.png)"), "plot.png",
                       [picture = plot->grab().toImage(), &racer](const std::string& path) {
                           racer.workspace().savePicture(path, picture);
                       });
    });

    const auto enable = [added = menu->actions().mid(before), &racer] {
        for (QAction* action : added)
            action->setEnabled(racer.report().comparison.isComplete());
    };
    QObject::connect(&racer, &Racer::reported, menu, enable);
    enable();
}

RunActions addRunItems(QMenu* menu, Racer& racer)
{
    QAction* pause = addItem(menu, tr("&Pause"), {Qt::Key_Space},
                             [&racer] { racer.setPaused(!racer.isPaused()); });
    QObject::connect(&racer, &Racer::pausedChanged, pause, [&racer, pause] {
        pause->setText(racer.isPaused() ? tr("Res&ume") : tr("&Pause"));
    });
    QAction* restart = addItem(menu, tr("&Restart"), {Qt::CTRL | Qt::Key_R}, [&racer] {
        racer.restartRace();
        racer.setPaused(false);
    });
    QAction* realTime =
        addItem(menu, tr("Real &Time"), {}, [&racer](bool isOn) { racer.setRealTime(isOn); });
    realTime->setCheckable(true);
    QAction* sameSlice = addItem(menu, tr("&Same Slice"), {Qt::CTRL | Qt::Key_G},
                                 [&racer](bool isOn) { racer.setOnSameSlice(isOn); });
    sameSlice->setCheckable(true);
    sameSlice->setToolTip(
        tr("Hold all lanes' pictures on the same slice, to see that they are equal (Ctrl+G)"));
    menu->addSeparator();
    QAction* addLane =
        addItem(menu, tr("&Add a Lane"), {Qt::CTRL | Qt::Key_L}, [&racer] { racer.addLane(); });
    QObject::connect(&racer, &Racer::strategiesChanged, addLane, [&racer, addLane] {
        addLane->setEnabled(racer.strategies().size() < mostLanes);
    });
    QAction* code = addItem(menu, tr("Show the &Code"), {Qt::CTRL | Qt::Key_K},
                            [menu, &racer] { showCode(mainWindowOf(menu), racer); });
    return {{pause, restart}, {sameSlice, code, addLane, pause, restart}};
}

void addExperimentItems(QMenu* menu, Racer& racer)
{
    menu->addAction(QMenu::tr("&Your Sizes..."), Qt::CTRL | Qt::Key_Y, menu,
                    [menu, &racer] { askForSizes(mainWindowOf(menu), racer); });
    menu->addSeparator();
    for (const Experiment& experiment : allExperiments()) {
        QAction* action = menu->addAction(experiment.title, menu, [&] {
            racer.open(experiment.input, experiment.recipe,
                       experiment.lanesOn(racer.worker().machine()->device));
        });
        action->setEnabled(false);
        QObject::connect(&racer.worker(), &Worker::started, action, [&, action] {
            const Capabilities& device = racer.worker().machine()->device;
            action->setEnabled(experiment.lanesOn(device).size() > 1);
            for (const Strategy& strategy : experiment.strategies) {
                if (const std::string reason = whyUnsupported(strategy, device);
                    !reason.empty() && !action->isEnabled())
                    action->setToolTip(plainToolTip(qt(reason)));
            }
        });
    }
    menu->setToolTipsVisible(true);
    menu->addSeparator();
    menu->addAction(QMenu::tr("A &Recording from a GPU"), menu,
                    [&racer] { racer.workspace().open(builtInRecording); });
}

} // namespace slicewise
