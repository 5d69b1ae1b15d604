#include "app/workspace/open_stack.h"

#include "gpu/options/recipe_options.h"

namespace slicewise {

OpenStack::OpenStack(std::string inputName, const SliceRange& slices, std::size_t mostBytes)
    : input(std::move(inputName)),
      source(openSource(input, slices)),
      firstPlanes(readFirstPlanes(*source, mostBytes))
{
}

Comparison OpenStack::labelled(Comparison comparison, const Recipe& recipe) const
{
    comparison.input = input;
    comparison.recipe = optionText(recipe);
    comparison.slicesInStack = source->info().planes;
    return comparison;
}

} // namespace slicewise
