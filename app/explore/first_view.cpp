#include "app/explore/first_view.h"

namespace slicewise {
namespace {

// The sum of more channels would be white.
bool opensInComposite(const StackInfo& stack)
{
    return canComposite(stack) && stack.axes.c <= 8;
}

} // namespace

ViewState forNewStack(ViewState view, const OpenStack& stack)
{
    const PlaneSource& source = *stack.source;
    const ViewState fresh;
    // A scan's first slice is mostly air.
    const Axes& axes = source.info().axes;
    view.plane = source.info().metadata.affine && !source.info().isIrregular
                     ? axes.planeAt({0, axes.z / 2, 0})
                     : 0;
    view.withinSlice = 0; // A result with more slices opens on its first.
    view.hiddenChannels.clear();
    view.channelColours.clear();
    view.pinned.reset();
    view.showsDifference = false;
    view.isComposite = opensInComposite(source.info());
    view.crosshair = view.centre = fresh.centre;
    view.line = fresh.line;
    view.zoom = firstZoomFor(stack);
    for (Look& look : view.looks)
        look = {Contrast::Steady, {}, look.gamma, look.colourMap};
    if (const auto& window = source.info().metadata.window; window && source.info().axes.c == 1) {
        view.lookOf(leftSide).contrast = Contrast::Held;
        view.lookOf(leftSide).held[0] = {(*window)[0], (*window)[1]};
    }
    std::string& map = view.lookOf(leftSide).colourMap;
    map = source.info().showsInverted ? "inverted" : map == "inverted" ? "grey" : map;
    return view;
}

ViewState forNeighbour(ViewState view, const Position& at, const StackInfo& before,
                       const OpenStack& stack)
{
    const StackInfo& info = stack.source->info();
    // Limits and colours that were set for other values would show nothing, or mislead.
    if (info.shape.type != before.shape.type || info.showsInverted != before.showsInverted)
        view.looks = forNewStack(view, stack).looks;
    view.plane =
        info.axes.planeAt({std::min(at.c, info.axes.c - 1), std::min(at.z, info.axes.z - 1),
                           std::min(at.t, info.axes.t - 1)});
    view.isComposite = opensInComposite(info) == opensInComposite(before)
                           ? canComposite(info) && view.isComposite
                           : opensInComposite(info);
    view.zoom = firstZoomFor(stack) > 1 ? std::max(view.zoom, firstZoomFor(stack)) : view.zoom;
    return view;
}

Sight guessedSightOf(const ViewState& view, const Shape& shape)
{
    constexpr double paneSide = 768;
    const double across = paneSide * view.zoom * shape.width / std::max(shape.width, shape.height);
    const double width = std::min(1.0, paneSide / across);
    const double height = std::min(1.0, paneSide / across * shape.width / shape.height);
    return {{view.centre.x - width / 2, view.centre.y - height / 2, width, height}, across};
}

} // namespace slicewise
