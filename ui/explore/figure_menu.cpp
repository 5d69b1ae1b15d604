#include "ui/explore/figure_menu.h"

#include "ui/explore/figure_writer.h"
#include "ui/explore/layer_view.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"

namespace slicewise {
namespace {

void askForFigure(QWidget* parent, Explorer& explorer, ExportQueue& exports,
                  const FigureLabels& labels, std::optional<StackAxis> axis)
{
    const int side = explorer.mainSide();
    const auto frame = explorer.panes(side).slice->peek();
    if (!frame)
        return;
    const ViewState& view = explorer.view();
    const StackInfo& stack = explorer.stack();
    const Figure figure{stack,
                        styleOf(explorer, side, *frame),
                        frame->caption,
                        depthShareOf(view, stack),
                        explorer.placeOn(StackAxis::Frame),
                        view.level,
                        explorer.patientSidesOf(side),
                        labels,
                        axis,
                        view.framesPerSecond};
    const ExportOrder order{.stack = explorer.workspace().stack(),
                            .recipe = explorer.request().recipe,
                            .draw = std::bind_front(openFigureWriter, figure)};
    askWhereToSave(parent, axis ? tr("MP4 movie (*.mp4)") : tr("PNG (*.png)"),
                   nameBesideInput(explorer.workspace(), axis ? "_movie.mp4" : "_figure.png"),
                   [order, &exports](const std::string& path) {
                       ExportOrder named = order;
                       named.destination.path = path;
                       exports.add(named);
                   });
}

} // namespace

void addFigureItems(QMenu* menu, Explorer& explorer, ExportQueue& exports)
{
    auto* figures = new QMenu(tr("&Figure or Movie"), menu);
    menu->insertMenu(menu->actions().value(1), figures);
    const auto labels = std::make_shared<FigureLabels>();
    const auto add = [&](const QString& text, const QList<QKeySequence>& keys,
                         std::optional<StackAxis> axis) {
        return addItem(figures, text, keys, [=, &explorer, &exports] {
            askForFigure(mainWindowOf(menu), explorer, exports, *labels, axis);
        });
    };
    QAction* picture =
        add(tr("&Figure at Full Resolution..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_F}, {});
    QAction* alongZ = add(tr("Movie Through &Z..."), {}, StackAxis::Slice);
    QAction* alongTime = add(tr("Movie Through &Time..."), {}, StackAxis::Frame);
    figures->addSeparator();
    for (const auto& label :
         {std::pair(tr("With a &Scale Bar"), &FigureLabels::hasScaleBar),
          std::pair(tr("With a Time St&amp"), &FigureLabels::hasStamp),
          std::pair(tr("With &Channel Names"), &FigureLabels::hasChannelNames)}) {
        QAction* item =
            addItem(figures, label.first, {},
                    [labels, field = label.second](bool isOn) { (*labels).*field = isOn; });
        item->setCheckable(true);
        item->setChecked(true);
    }
    // Explore has its contrast only once it has shown the stack. A difference is no result.
    const auto enable = [=, &explorer] {
        const int side = explorer.mainSide();
        picture->setEnabled(explorer.report().layers[side].levels
                            && explorer.view().roleOf(side) != Role::Difference);
        alongZ->setEnabled(picture->isEnabled() && explorer.lengthOf(StackAxis::Slice) > 1);
        alongTime->setEnabled(picture->isEnabled() && explorer.lengthOf(StackAxis::Frame) > 1);
    };
    QObject::connect(&explorer, &Explorer::figuresChanged, figures, enable);
    enable();
}

} // namespace slicewise
