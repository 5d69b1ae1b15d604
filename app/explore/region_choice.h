#pragma once

#include "app/explore/drawn_region.h"
#include "app/window/view_controller.h"

#include <map>

namespace slicewise {

class Explorer;

// Regions are in pixels, so they belong to one series of a file, at one size.
struct RegionHome {
    std::string path;
    std::string series; // Empty if the file has only one.
    int width = 0;
    int height = 0;

    auto operator<=>(const RegionHome&) const = default;
};

RegionHome homeOf(const OpenStack& stack);

// Which of the view's regions is chosen, what the pointer draws next, changes that can be
// undone, and which regions are in no saved workspace.
class RegionChoice {
public:
    explicit RegionChoice(Explorer& explorer) : m_explorer(explorer) { }

    // Makes the change from those regions to the view's one step that can be undone.
    void noteChange(const std::vector<DrawnRegion>& before);
    void replace(const std::vector<DrawnRegion>& regions);

    // -1 if there is none. A chosen line becomes that of the profile.
    int chosen() const;
    void choose(int index);

    std::optional<RegionKind> tool() const { return m_tool; }
    void setTool(std::optional<RegionKind> tool);

    // Regions that were drawn or changed on a stack wait until that opens again.
    void setAside(const OpenStack& stack, const std::vector<DrawnRegion>& regions);
    // Those that wait for this home, or else the offered ones.
    std::vector<DrawnRegion> takeBack(const RegionHome& home, std::vector<DrawnRegion> offered);
    void noteSaved(const std::vector<DrawnRegion>& regions);
    UnsavedWork unsavedWork() const;

private:
    struct Waiting {
        Input input;
        std::vector<DrawnRegion> regions;
        bool isSaved = false;
    };

    Explorer& m_explorer;
    std::vector<DrawnRegion> m_saved;
    // What the open stack was given, unless it has regions of its own.
    std::optional<std::vector<DrawnRegion>> m_offered{std::in_place};
    std::map<RegionHome, Waiting> m_setAside;
    int m_chosen = 0;
    std::optional<RegionKind> m_tool;
};

} // namespace slicewise
