#pragma once

// Explore shows a large plane through an excerpt: a box of one of its levels, a little larger than
// what the panes show. The recipe runs on that alone.

#include "app/explore/view_state.h"
#include "app/stream/open_stack.h"
#include "gpu/display/frame.h"

namespace slicewise {

// What the panes show of the source.
struct Sight {
    Region region;
    double pixelsAcross = 1; // How wide the whole source would be on the screen.
};

struct Excerpt {
    int level = 0; // 0 is the stack itself, and 1 the first of its coarser ones.
    PixelBox box;
    bool isCrop = false;      // The box is that of the recipe's first step, which is then left out.
    std::string refusal = {}; // Why the recipe cannot be shown.
    // The rest follows from those.
    Region extent = {};
    double coarseness = 1;

    bool isSameAs(const Excerpt& other) const
    {
        return level == other.level && box == other.box && isCrop == other.isCrop
               && refusal == other.refusal;
    }
    bool isWholePlane() const { return extent.width == 1 && extent.height == 1; }
    bool isWholeStack() const { return level == 0 && isWholePlane(); }

    // From fractions of the excerpt to those of the source, and back.
    Region inSource(const Region& region) const;
    Point within(Point point) const;
    bool holds(Point point) const;

    Recipe adapted(const Recipe& recipe, const OpenStack& stack) const;
};

// The last excerpt, if that still serves. The recipes are those of the two sides.
Excerpt excerptFor(const OpenStack& stack, const std::array<Recipe, 2>& recipes, const Sight& sight,
                   const Excerpt& last = {});

// It reads nothing yet.
std::shared_ptr<const OpenStack> openExcerpt(const std::shared_ptr<const OpenStack>& stack,
                                             const Excerpt& excerpt);

// 1, unless even the coarsest level would take too long to show whole.
double firstZoomFor(const OpenStack& stack);

} // namespace slicewise
