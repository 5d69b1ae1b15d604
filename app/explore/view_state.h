#pragma once

#include "app/explore/drawn_region.h"
#include "gpu/core/arithmetic.h"
#include "gpu/recipe/recipe.h"

#include <algorithm>
#include <map>
#include <set>

namespace slicewise {

enum class Arrangement { SideBySide, Wipe, Overlay };
enum class Contrast { Steady, Slice, Stack, Held };
enum class Role { Source, Result, Pinned, Difference };

inline constexpr Names<Arrangement, 3> arrangementNames{{{
    {Arrangement::SideBySide, "side-by-side"},
    {Arrangement::Wipe, "wipe"},
    {Arrangement::Overlay, "overlay"},
}}};

inline constexpr Names<Contrast, 4> contrastNames{{{
    {Contrast::Steady, "steady"},
    {Contrast::Slice, "slice"},
    {Contrast::Stack, "stack"},
    {Contrast::Held, "held"},
}}};

inline constexpr Names<Role, 4> roleNames{{{
    {Role::Source, "source"},
    {Role::Result, "result"},
    {Role::Pinned, "pinned"},
    {Role::Difference, "difference"},
}}};

// Explore shows two layers: the source or a pinned result, and the result or the difference.
inline constexpr int leftSide = 0;
inline constexpr int rightSide = 1;
inline constexpr std::array bothSides{leftSide, rightSide};

// A place in fractions of the source's width and height, so that it means the same in every layer.
struct Point {
    double x = 0.5;
    double y = 0.5;

    bool operator==(const Point&) const = default;
};

struct Line {
    Point from{0.1, 0.5};
    Point to{0.9, 0.5};

    bool operator==(const Line&) const = default;
};

inline constexpr double leastGamma = 0.1;
inline constexpr double mostGamma = 5;

struct Look {
    Contrast contrast = Contrast::Steady;
    std::map<int, Range<double>> held = {}; // By channel.
    double gamma = 1;
    std::string colourMap = "grey";
};

// All that Explore shows of a stack and a recipe.
struct ViewState {
    int plane = 0;
    double withinSlice = 0.5; // Where in its thickness, for a result that has more slices.
    int level = 0;            // The level of a pyramid that is shown.
    Arrangement arrangement = Arrangement::SideBySide;
    double wipe = 0.5; // The divider's place, as a fraction of the pane's width.
    std::optional<Recipe> pinned;
    bool showsDifference = false;
    bool isComposite = false;
    std::set<int> hiddenChannels;                // These two are for a composite.
    std::map<int, std::uint32_t> channelColours; // In place of the file's.
    bool showsSections = false;
    bool showsProfile = false;
    bool showsValues = true;
    bool showsScaleBar = true;
    Point crosshair;
    Line line;
    std::vector<DrawnRegion> regions;
    bool measuresResult = false; // Otherwise the regions' figures are the source's.
    bool measuresAlongZ = false; // Otherwise through time, if the stack has both.
    double clippedPercent = 0.1; // What automatic contrast clips at each end.
    std::array<Look, 4> looks{{{}, {}, {}, {.colourMap = "blue-red"}}}; // By Role.
    double framesPerSecond = 15;
    bool dropsFrames = false;
    double zoom = 1; // 1 fits the pane.
    Point centre;

    Role roleOf(int side) const
    {
        if (side == leftSide)
            return pinned ? Role::Pinned : Role::Source;
        return pinned && showsDifference ? Role::Difference : Role::Result;
    }
    Look& lookOf(int side) { return looks[static_cast<int>(roleOf(side))]; }
    const Look& lookOf(int side) const { return looks[static_cast<int>(roleOf(side))]; }
};

RegionSize lengthOf(const Line& line, const StackInfo& stack);

bool canComposite(const StackInfo& stack);
bool canSection(const StackInfo& stack);

// The view's plane, or in a composite up to 16 channels with it among them.
std::vector<int> shownPlanes(const ViewState& view, const StackInfo& stack);

// How far through its volume the view is, from 0 to 1.
double depthShareOf(const ViewState& view, const StackInfo& stack);
// The one of so many slices that lies at such a share of the depth.
inline int sliceAtDepth(double share, int slices)
{
    return std::min(static_cast<int>(share * slices), slices - 1);
}

// A projection or a difference has no sections.
bool hasSections(const ViewState& view, const Recipe& recipe, int side, const StackInfo& stack);
// In a wipe or an overlay the sections are drawn from both sides, so both sides must have them.
bool sectionsAreShown(const ViewState& view, const Recipe& recipe, int side,
                      const StackInfo& stack);

} // namespace slicewise
