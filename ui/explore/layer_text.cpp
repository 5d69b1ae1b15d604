#include "ui/explore/layer_text.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/canvas/annotations.h"
#include "ui/widgets/controls.h"

namespace slicewise {
namespace {

QString readingText(double share)
{
    return tr("reading the stack: %1%").arg(static_cast<int>(100 * share));
}

QString valuesText(const LayerReport& layer)
{
    QStringList values;
    for (const double value : layer.atPointer.values)
        values << valueText(value, layer.shape.type,
                            layer.shape.type == PixelType::Float64 ? 12 : 7);
    return values.join(", ");
}

} // namespace

QString titleOf(Role role)
{
    return std::array{tr("Source"), tr("Result"), tr("Pinned"),
                      tr("Difference")}[static_cast<int>(role)];
}

QString captionOf(const Explorer& explorer, int side)
{
    const LayerReport& layer = explorer.report().layers[side];
    if (!layer.levels)
        return layer.prepass ? readingText(*layer.prepass) : QString();
    QStringList parts{qt(describe(layer.shape))};
    const Excerpt& excerpt = explorer.excerpt();
    if (!excerpt.isWholePlane())
        parts.prepend(tr("part in view"));
    if (excerpt.level > 0) {
        const int level = explorer.workspace().stack()->input.options.level + excerpt.level;
        parts.prepend(side == leftSide && !explorer.view().pinned
                          ? tr("stored level %1").arg(level)
                          : tr("preview on stored level %1").arg(level));
    }
    const Recipe recipe =
        side == leftSide ? explorer.view().pinned.value_or(Recipe()) : explorer.request().recipe;
    if (side == rightSide && recipe.steps.size() < explorer.workspace().recipe().steps.size())
        parts << tr("up to step %1, %2")
                     .arg(recipe.steps.size())
                     .arg(recipe.steps.back().kind().name);
    const Axes& axes = explorer.stack().axes;
    if (layer.depth > 1 && layer.depth != axes.z)
        parts << tr("slice %1 of %2").arg(layer.slice + 1).arg(layer.depth);
    else if (!recipe.hasSteps() && explorer.lengthOf(StackAxis::Slice) != axes.z)
        parts << tr("slice %1 of %2").arg(axes.positionOf(explorer.view().plane).z + 1).arg(axes.z);
    if (recipe.folding().foldsAxesApart() || (recipe.reduces() && recipe.readsAlongZ()))
        parts << tr("from %1").arg(qt(countText(layer.reduced, "slice")));
    else if (recipe.reduces())
        parts << tr("%1 of %2")
                     .arg(qt(reductionNames.nameOf(recipe.folding().first)),
                          qt(countText(layer.reduced, recipe.folding().along == Along::T
                                                          ? "time point"
                                                          : "slice")));
    if (recipe.levels() > 1)
        parts << tr("level %1 of %2")
                     .arg(std::min(explorer.view().level + 1, recipe.levels()))
                     .arg(recipe.levels());
    Tally all;
    for (const Levels& levels : *layer.levels)
        all.add(levels.tally);
    const double shown =
        layer.levels->size() > 1 ? layer.shape.samples : colourSamplesOf(layer.shape).count;
    const double notFinite = shown * layer.shape.width * layer.shape.height - all.count;
    if (all.count == 0)
        parts << tr("no finite values");
    else if (all.low == all.high)
        parts << tr("every value is %1").arg(valueText(all.low, layer.shape.type, 6));
    else
        parts << tr("%1 to %2")
                     .arg(valueText(all.low, layer.shape.type, 4),
                          valueText(all.high, layer.shape.type, 4));
    if (all.count > 0 && notFinite > 0)
        parts << tr("%1 not finite").arg(qt(countText(static_cast<std::uint64_t>(notFinite))));
    if (const auto share = layer.prepass ? layer.prepass : layer.searched)
        parts << readingText(*share);
    return parts.join(", ");
}

QString readOutOf(const Explorer& explorer)
{
    const auto& pointer = explorer.request().pointer;
    const auto& layers = explorer.report().layers;
    const StackInfo& stack = explorer.stack();
    const double coarseness = explorer.excerpt().coarseness;
    QStringList parts;
    for (const int side : bothSides) {
        const PixelBox& at = layers[side].atPointer.box;
        if (pointer && at.width > 0 && side <= explorer.mainSide()) {
            parts << tr("%1 (%2, %3): %4")
                         .arg(titleOf(explorer.view().roleOf(side)))
                         .arg(qRound64((at.left + layers[side].corner.x) * coarseness))
                         .arg(qRound64((at.top + layers[side].corner.y) * coarseness))
                         .arg(valuesText(layers[side]));
        }
    }
    if (const Calibration& voxel = stack.calibration;
        !parts.isEmpty() && voxel.x > 0 && !lengthUnitOf(stack).empty()) {
        parts << tr("at %1, %2")
                     .arg(lengthText(pointer->x * stack.shape.width * voxel.x, ""),
                          lengthText(pointer->y * stack.shape.height * voxel.y,
                                     lengthUnitOf(stack)));
    }
    return parts.join("     ");
}

QString differenceOf(const Explorer& explorer)
{
    const std::optional<Tally>& difference = explorer.report().difference;
    if (!explorer.view().pinned)
        return {};
    if (!difference)
        return explorer.report().isComplete ? tr("No difference: the sizes are not the same")
                                            : QString();
    const auto text = [](double value) { return valueText(value, PixelType::Float64, 4); };
    return tr("Difference: max %1, RMS %2")
        .arg(text(std::max({0.0, -difference->low, difference->high})), text(difference->rms()));
}

} // namespace slicewise
