#pragma once

#include "app/explore/drawn_region.h"

#include <QString>

#include <map>

namespace slicewise {

class Explorer;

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

    // Unsaved regions wait under their file's name until that opens again.
    void setAside(const std::string& file, const std::vector<DrawnRegion>& regions);
    std::vector<DrawnRegion> takeBack(const std::string& file);
    void noteSaved(const std::vector<DrawnRegion>& regions);
    // A sentence, or nothing.
    QString unsavedText() const;

private:
    Explorer& m_explorer;
    std::vector<DrawnRegion> m_saved;
    std::map<std::string, std::vector<DrawnRegion>> m_setAside;
    int m_chosen = 0;
    std::optional<RegionKind> m_tool;
};

} // namespace slicewise
