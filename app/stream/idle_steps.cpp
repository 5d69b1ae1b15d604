#include "app/stream/idle_steps.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

// The axes of an irregular stack do not tell.
bool variesAlong(const PlaneSource& source, int Position::*axis)
{
    for (int i = 1; i < source.info().planes; ++i) {
        if (source.position(i).*axis != source.position(0).*axis)
            return true;
    }
    return false;
}

void warnOfIdleReduction(std::vector<std::string>& warnings, const PlaneSource& source,
                         const Recipe& recipe)
{
    const Along along = recipe.folding().along;
    if (along == Along::Both)
        return;
    const bool isAlongZ = along == Along::Z;
    if (variesAlong(source, isAlongZ ? &Position::z : &Position::t)
        || !variesAlong(source, isAlongZ ? &Position::t : &Position::z))
        return;
    warnings.push_back(fmt::format(
        "--along {} folds nothing, because the input has one {} and several {}.{}",
        alongNames.nameOf(along), isAlongZ ? "slice" : "frame", isAlongZ ? "frames" : "slices",
        source.info().isJoined
            ? fmt::format(" If its files are {}, add --join {}.", isAlongZ ? "slices" : "frames",
                          alongNames.nameOf(along))
            : ""));
}

void warnOfFlatVolumes(std::vector<std::string>& warnings, const StackInfo& stack,
                       const Recipe& recipe)
{
    if (recipe.readsAlongZ() && stack.axes.z == 1 && stack.planes > 1) {
        warnings.push_back(fmt::format("The steps along Z find one slice in each volume. If the "
                                       "planes are slices, say so with {}.",
                                       stack.isJoined ? "--join z" : "--axes"));
    }
}

} // namespace

std::vector<std::string> warningsFor(const PlaneSource& source, const Recipe& recipe)
{
    std::vector<std::string> warnings = source.info().warnings;
    warnOfIdleReduction(warnings, source, recipe);
    warnOfFlatVolumes(warnings, source.info(), recipe);
    return warnings;
}

} // namespace slicewise
