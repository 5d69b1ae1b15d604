#include "ui/compare/compare_menus.h"

#include "app/compare/experiments.h"
#include "app/report/qt_text.h"
#include "ui/compare/code_dialog.h"
#include "ui/compare/sizes_dialog.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"

#include <QMenu>

namespace slicewise {

void addExportItems(QMenu* menu, Workspace& workspace, QWidget* plot)
{
    const qsizetype before = menu->actions().size();
    const auto add = [&](const QString& text, const QString& filter, const QString& name,
                         ComparisonFormat format) {
        return menu->addAction(text, menu, [=, &workspace] {
            askWhereToSave(plot->window(), filter, name, [=, &workspace](const std::string& path) {
                workspace.save(path, format);
            });
        });
    };
    add(QMenu::tr("&Comparison as JSON..."), QMenu::tr("JSON (*.json)"), "comparison.json",
        ComparisonFormat::Json)
        ->setShortcut(Qt::CTRL | Qt::Key_S);
    add(QMenu::tr("Report as &HTML..."), QMenu::tr("Web page (*.html)"), "report.html",
        ComparisonFormat::Html);
    add(QMenu::tr("&Table as CSV..."), QMenu::tr("CSV (*.csv)"), "comparison.csv",
        ComparisonFormat::Csv);
    add(QMenu::tr("Timeline for &Perfetto..."), QMenu::tr("JSON (*.json)"), "trace.json",
        ComparisonFormat::Trace);
    menu->addAction(QMenu::tr("Plot as P&NG..."), menu, [plot, &workspace] {
        askWhereToSave(plot->window(), QMenu::tr("PNG (*.png)"), "plot.png",
                       [picture = plot->grab().toImage(), &workspace](const std::string& path) {
                           workspace.save(path, picture);
                       });
    });

    const auto enable = [added = menu->actions().mid(before), &workspace] {
        for (QAction* action : added)
            action->setEnabled(workspace.raceReport().comparison.isComplete());
    };
    QObject::connect(&workspace, &Workspace::raceReported, menu, enable);
    enable();
}

RunActions addRunItems(QMenu* menu, Workspace& workspace)
{
    QAction* pause = addItem(menu, tr("&Pause"), {Qt::Key_Space},
                             [&workspace] { workspace.setPaused(!workspace.isPaused()); });
    QObject::connect(&workspace, &Workspace::pausedChanged, pause, [&workspace, pause] {
        pause->setText(workspace.isPaused() ? tr("Res&ume") : tr("&Pause"));
    });
    QAction* restart = addItem(menu, tr("&Restart"), {Qt::CTRL | Qt::Key_R}, [&workspace] {
        workspace.restartRace();
        workspace.setPaused(false);
    });
    QAction* realTime = addItem(menu, tr("Real &Time"), {},
                                [&workspace](bool isOn) { workspace.setRealTime(isOn); });
    realTime->setCheckable(true);
    QAction* sameSlice = addItem(menu, tr("&Same Slice"), {Qt::CTRL | Qt::Key_G},
                                 [&workspace](bool isOn) { workspace.setOnSameSlice(isOn); });
    sameSlice->setCheckable(true);
    sameSlice->setToolTip(
        tr("Hold all lanes' pictures on the same slice, to see that they are equal (Ctrl+G)"));
    menu->addSeparator();
    QAction* addLane = addItem(menu, tr("&Add a Lane"), {Qt::CTRL | Qt::Key_L},
                               [&workspace] { workspace.addLane(); });
    QObject::connect(&workspace, &Workspace::strategiesChanged, addLane, [&workspace, addLane] {
        addLane->setEnabled(workspace.strategies().size() < mostLanes);
    });
    QAction* code = addItem(menu, tr("Show the &Code"), {Qt::CTRL | Qt::Key_K}, [menu, &workspace] {
        showCode(menu->parentWidget()->window(), workspace);
    });
    return {{pause, restart}, {sameSlice, code, addLane, pause, restart}};
}

void addExperimentItems(QMenu* menu, Workspace& workspace)
{
    menu->addAction(QMenu::tr("&Your Sizes..."), Qt::CTRL | Qt::Key_Y, menu,
                    [menu, &workspace] { askForSizes(menu->parentWidget()->window(), workspace); });
    menu->addSeparator();
    for (const Experiment& experiment : allExperiments()) {
        QAction* action = menu->addAction(experiment.title, menu, [&] {
            workspace.open(experiment.input, experiment.recipe,
                           experiment.lanesOn(workspace.machine()->device));
        });
        action->setEnabled(false);
        QObject::connect(&workspace, &Workspace::started, action, [&, action] {
            const Capabilities& device = workspace.machine()->device;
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
                    [&workspace] { workspace.open(builtInRecording); });
}

} // namespace slicewise
