#include "ui/explore/measure_menu.h"

#include "app/explore/measured_tables.h"
#include "app/report/qt_text.h"
#include "gpu/recipe/steps_text.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QClipboard>

namespace slicewise {
namespace {

QList<QAction*> addDrawingTools(QMenu* menu, Explorer& explorer,
                                const std::function<void()>& showExplore)
{
    const std::array items{
        std::pair(tr("Draw a &Rectangle"), Qt::Key_R), std::pair(tr("Draw an &Ellipse"), Qt::Key_E),
        std::pair(tr("Draw a Poly&gon"), Qt::Key_G), std::pair(tr("Draw a L&ine"), Qt::Key_I)};
    QList<QAction*> tools;
    for (const auto& entry : regionKindNames.entries) {
        const RegionKind kind = entry.value;
        const auto& item = items[static_cast<int>(kind)];
        QAction* tool = addItem(menu, item.first, {item.second}, [&explorer, kind, showExplore] {
            showExplore();
            explorer.regions().setTool(explorer.regions().tool() == kind ? std::nullopt
                                                                         : std::optional(kind));
        });
        tool->setCheckable(true);
        tool->setIcon(themedIcon(qt(std::string(entry.name))));
        QObject::connect(&explorer, &Explorer::changed, tool, [tool, &explorer, kind] {
            tool->setChecked(explorer.regions().tool() == kind);
        });
        tools << tool;
    }
    return tools;
}

// The box is in the source's pixels, so it goes first, in the place of any crop there.
void cropToChosenRegion(Explorer& explorer, Viewport& viewport)
{
    const PixelBox box =
        explorer.view().regions[explorer.regions().chosen()].boxIn(explorer.stack().shape);
    const Step crop = parseSteps(QString("crop(%1, %2, %3, %4)")
                                     .arg(box.left)
                                     .arg(box.top)
                                     .arg(box.width)
                                     .arg(box.height)
                                     .toStdString())[0];
    std::vector<Step> steps = explorer.workspace().recipe().steps;
    if (!steps.empty() && &steps[0].kind() == &crop.kind())
        steps.erase(steps.begin());
    steps.insert(steps.begin(), crop);
    explorer.workspace().setSteps(steps);

    constexpr double shareOfPane = 0.9;
    const QSizeF whole(explorer.stack().shape.width, explorer.stack().shape.height);
    const double zoom = std::min(whole.width() / box.width, whole.height() / box.height);
    viewport.show(std::max(1.0, shareOfPane * zoom),
                  {(box.left + box.width / 2.0) / whole.width(),
                   (box.top + box.height / 2.0) / whole.height()});
}

// The mark of UTF-8 lets a spreadsheet read units such as µm².
QList<QAction*> addTableItems(QMenu* menu, Workspace& workspace, const QString& title,
                              const QString& ending, const std::function<std::string(char)>& table)
{
    QAction* copy = addItem(menu, tr("Copy the %1").arg(title), {},
                            [table] { QApplication::clipboard()->setText(qt(table('\t'))); });
    QAction* save = addItem(menu, tr("Save the %1 as CSV...").arg(title), {}, [=, &workspace] {
        askWhereToSave(mainWindowOf(menu), tr("CSV (*.csv)"), nameBesideInput(workspace, ending),
                       [&workspace, text = "\uFEFF" + table(',')](const std::string& path) {
                           workspace.saveText(path, text);
                       });
    });
    copy->setIconText(tr("Copy"));
    save->setIconText(tr("Save CSV"));
    return {copy, save};
}

} // namespace

MeasureActions addMeasureItems(QMenu* menu, Explorer& explorer, const RegionMeasurer& measurer,
                               Viewport& viewport, const std::function<void()>& showExplore)
{
    const QList<QAction*> tools = addDrawingTools(menu, explorer, showExplore);
    QAction* stop = addItem(menu, tr("&Stop Drawing"), {Qt::Key_Escape},
                            [&explorer] { explorer.regions().setTool(std::nullopt); });
    menu->addSeparator();
    // The key is a card's too, so it is the picture's only while that has the focus.
    QAction* remove = addItem(menu, tr("&Delete the Region"), {Qt::Key_Delete}, [&explorer] {
        std::vector<DrawnRegion> regions = explorer.view().regions;
        const int chosen = explorer.regions().chosen();
        regions.erase(regions.begin() + chosen);
        explorer.regions().replace(regions);
        explorer.regions().choose(std::min(chosen, static_cast<int>(regions.size()) - 1));
    });
    remove->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    remove->setIconText(tr("Delete"));
    QAction* crop = addItem(menu, tr("&Crop to the Region"), {},
                            [&explorer, &viewport] { cropToChosenRegion(explorer, viewport); });
    crop->setIconText(tr("Crop"));
    menu->addSeparator();
    const QList<QAction*> ofTable =
        addTableItems(menu, explorer.workspace(), tr("Table"), "_regions.csv",
                      [&explorer, &measurer](char separator) {
                          return regionsTable(explorer, measurer, separator);
                      });
    const QList<QAction*> ofProfile =
        addTableItems(menu, explorer.workspace(), tr("Line Profile"), "_profile.csv",
                      [&explorer](char separator) { return profileTable(explorer, separator); });
    const auto enable = [=, &explorer, &measurer] {
        const int chosen = explorer.regions().chosen();
        const PixelBox box =
            chosen < 0 ? PixelBox() : explorer.view().regions[chosen].boxIn(explorer.stack().shape);
        stop->setEnabled(explorer.regions().tool().has_value());
        remove->setEnabled(chosen >= 0);
        crop->setEnabled(box.width > 0 && box.height > 0);
        for (QAction* action : ofTable)
            action->setEnabled(measurer.isDone());
        for (QAction* action : ofProfile)
            action->setEnabled(explorer.view().showsProfile);
    };
    QObject::connect(&explorer, &Explorer::changed, menu, enable);
    // The status bar is cleared once the file has opened, so the message must come after that.
    QObject::connect(
        &explorer, &Explorer::regionsCleared, menu,
        [menu] { sayInStatusBar(menu, tr("Ctrl+Z brings back the last file's regions")); },
        Qt::QueuedConnection);
    QObject::connect(&measurer, &RegionMeasurer::measured, menu, enable);
    enable();
    return {tools, QList{remove, crop} + ofTable};
}

} // namespace slicewise
