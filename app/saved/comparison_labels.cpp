#include "app/saved/comparison_labels.h"

#include "app/saved/command_line.h"
#include "gpu/recipe/flags.h"

#include <QDateTime>

namespace slicewise {

Comparison labelled(Comparison comparison, const OpenStack& stack, const Recipe& recipe)
{
    comparison.input = stack.input.name();
    comparison.recipe = optionText(withoutIdleSteps(recipe));
    comparison.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    const StackInfo& info = stack.source->info();
    comparison.isOneChannel = (recipe.reduces() || recipe.needsWholeStack()) && info.axes.c > 1;
    comparison.slicesInStack = stack.planesToRace(recipe);
    comparison.stack = {info.shape, info.planes};
    comparison.machine = "slicewise " SLICEWISE_VERSION
                         + (comparison.machine.empty() ? "" : ", " + comparison.machine);
    comparison.command = compareCommandFor(stack.input, comparison);
    return comparison;
}

} // namespace slicewise
