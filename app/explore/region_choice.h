#pragma once

#include "app/explore/drawn_region.h"

namespace slicewise {

class Explorer;

// Which of the view's regions is chosen, what the pointer draws next, and changes that can be
// undone.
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

private:
    Explorer& m_explorer;
    int m_chosen = 0;
    std::optional<RegionKind> m_tool;
};

} // namespace slicewise
