#include "ui/explore/figure_menu.h"

#include "ui/explore/figure_writer.h"
#include "ui/explore/layer_view.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/save_dialogs.h"

namespace slicewise {
namespace {

FigureLayer layerOf(const PictureStyle& style, const Frame& frame)
{
    return {style, frame.caption.channel, frame.channelCount()};
}

Figure figureOf(const Explorer& explorer, const Frame& frame)
{
    const int side = explorer.mainSide();
    const ViewState& view = explorer.view();
    Figure figure;
    figure.source = explorer.workspace().stack()->source;
    figure.result = layerOf(styleOf(explorer, side, frame), frame);
    if (const auto source = explorer.panes(leftSide).slice->peek();
        source && side == rightSide && view.arrangement == Arrangement::Overlay) {
        figure.result.style = asOverlay(figure.result.style, frame);
        figure.underlay = layerOf(styleOf(explorer, leftSide, *source), *source);
    }
    figure.regions = view.regions;
    figure.depthShare = depthShareOf(view, explorer.stack());
    figure.frame = explorer.placeOn(StackAxis::Frame);
    figure.level = view.level;
    figure.patientSides = explorer.patientSidesOf(side);
    figure.framesPerSecond = view.framesPerSecond;
    return figure;
}

void askForFigure(QWidget* parent, Explorer& explorer, ExportQueue& exports,
                  const FigureLabels& labels, std::optional<StackAxis> axis)
{
    const auto frame = explorer.panes(explorer.mainSide()).slice->peek();
    if (!frame)
        return;
    Figure figure = figureOf(explorer, *frame);
    figure.labels = labels;
    figure.movieAxis = axis;
    const auto stack = explorer.workspace().stack();
    const Recipe& recipe = explorer.request().recipe;
    const ExportOrder order{.stack = stack,
                            .recipe = recipe,
                            .drawings = drawingsOf(figure, stack, recipe, explorer.view().pinned)};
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
    for (const auto& label : {std::pair(tr("With a &Scale Bar"), &FigureLabels::hasScaleBar),
                              std::pair(tr("With a Time St&amp"), &FigureLabels::hasStamp),
                              std::pair(tr("With &Channel Names"), &FigureLabels::hasChannelNames),
                              std::pair(tr("With the &Regions"), &FigureLabels::hasRegions)}) {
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
        const Recipe& recipe = explorer.request().recipe;
        const auto keeps = [&](Along axis) {
            return !recipe.reduces()
                   || (recipe.folding().along != axis && recipe.folding().along != Along::Both);
        };
        alongZ->setEnabled(picture->isEnabled() && keeps(Along::Z)
                           && explorer.lengthOf(StackAxis::Slice) > 1);
        alongTime->setEnabled(picture->isEnabled() && keeps(Along::T)
                              && explorer.lengthOf(StackAxis::Frame) > 1);
    };
    QObject::connect(&explorer, &Explorer::figuresChanged, figures, enable);
    enable();
}

} // namespace slicewise
