#include "app/workspace/open_stack.h"

#include "gpu/options/recipe_options.h"

#include <QDateTime>

namespace slicewise {

OpenStack::OpenStack(std::string inputName, const SliceRange& slices, std::size_t mostBytes)
    : input(std::move(inputName)),
      source(openSource(input, slices)),
      firstPlanes(readFirstPlanes(*source, mostBytes))
{
}

Batch OpenStack::slicesFor(const Recipe& recipe) const
{
    const int step = recipe.reduces() ? source->info().axes.c : 1;
    const Batch& held = firstPlanes.batch();
    return {held.first, divideUp(held.count, step), held.stride * step};
}

Comparison OpenStack::labelled(Comparison comparison, const Recipe& recipe) const
{
    comparison.input = input;
    comparison.recipe = optionText(recipe);
    comparison.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    const StackInfo& info = source->info();
    comparison.isOneChannel = recipe.reduces() && info.axes.c > 1;
    comparison.slicesInStack = comparison.isOneChannel ? info.planes / info.axes.c : info.planes;
    return comparison;
}

} // namespace slicewise
