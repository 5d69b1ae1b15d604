#include "app/workspace/open_stack.h"

#include "app/io/selection.h"
#include "gpu/options/recipe_options.h"

#include <QDateTime>

namespace slicewise {

OpenStack::OpenStack(Input wanted, std::size_t mostRaceBytes)
    : input(std::move(wanted)),
      source(openSource(input)),
      cache(source),
      m_mostRaceBytes(mostRaceBytes)
{
    cache.get(0);
}

Batch OpenStack::slicesFor(const Recipe& recipe) const
{
    const bool takesAll =
        !recipe.reduces() || planesInFirstGroup(recipe.along) == source->info().planes;
    const std::scoped_lock lock(m_mutex);
    HostStack& planes = m_raced[takesAll ? std::nullopt : std::optional(recipe.along)];
    if (planes.count() == 0) {
        planes = readFirstPlanes(
            takesAll ? *source : *PlaneGroups(source, recipe.along).planesOf(0), m_mostRaceBytes);
    }
    return planes.batch();
}

Comparison OpenStack::labelled(Comparison comparison, const Recipe& recipe) const
{
    comparison.input = input.name();
    comparison.recipe = optionText(recipe);
    comparison.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    const StackInfo& info = source->info();
    comparison.isOneChannel = recipe.reduces() && info.axes.c > 1;
    comparison.slicesInStack = recipe.reduces() ? planesInFirstGroup(recipe.along) : info.planes;
    return comparison;
}

int OpenStack::planesInFirstGroup(Along along) const
{
    const std::scoped_lock lock(m_mutex);
    int& size = m_groupSizes[along];
    if (size == 0)
        size = PlaneGroups(source, along).ends()[0];
    return size;
}

} // namespace slicewise
