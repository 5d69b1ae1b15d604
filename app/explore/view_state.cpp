#include "app/explore/view_state.h"

#include "gpu/display/frame.h"

#include <numeric>

namespace slicewise {

RegionSize lengthOf(const Line& line, const StackInfo& stack)
{
    const auto inPixels = [&](Point point) {
        return QPointF(point.x * stack.shape.width, point.y * stack.shape.height);
    };
    return sizeOf({RegionKind::Line, "", QList{inPixels(line.from), inPixels(line.to)}}, stack);
}

bool canComposite(const StackInfo& stack)
{
    return stack.axes.c > 1 && stack.shape.samples == 1 && !stack.isRagged;
}

bool canSection(const StackInfo& stack)
{
    return stack.planes > stack.axes.c && !stack.isRagged;
}

std::vector<int> shownPlanes(const ViewState& view, const StackInfo& stack)
{
    if (!view.isComposite || !canComposite(stack))
        return {view.plane};
    const int channel = view.plane % stack.axes.c;
    const int count = std::min(stack.axes.c, mostInComposite);
    const int first = std::min(channel / count * count, stack.axes.c - count);
    std::vector<int> planes(count);
    std::iota(planes.begin(), planes.end(), view.plane - channel + first);
    return planes;
}

double depthShareOf(const ViewState& view, const StackInfo& stack)
{
    return (stack.axes.positionOf(view.plane).z + view.withinSlice) / stack.axes.z;
}

bool hasSections(const ViewState& view, const Recipe& recipe, int side, const StackInfo& stack)
{
    const bool reduces =
        side == leftSide ? view.pinned && view.pinned->reduces() : recipe.reduces();
    return view.showsSections && canSection(stack) && !reduces
           && view.roleOf(side) != Role::Difference;
}

bool sectionsAreShown(const ViewState& view, const Recipe& recipe, int side, const StackInfo& stack)
{
    return hasSections(view, recipe, side, stack)
           && (view.arrangement == Arrangement::SideBySide
               || hasSections(view, recipe, side == leftSide ? rightSide : leftSide, stack));
}

} // namespace slicewise
