#include "app/explore/region_choice.h"

#include "app/explore/explorer.h"

namespace slicewise {

void RegionChoice::noteChange(const std::vector<DrawnRegion>& before)
{
    const auto setter = [this](const std::vector<DrawnRegion>& regions) {
        return
            [this, regions] { m_explorer.edit([&](ViewState& view) { view.regions = regions; }); };
    };
    if (const std::vector<DrawnRegion>& now = m_explorer.view().regions; before != now)
        m_explorer.workspace().noteChange(setter(before), setter(now));
}

void RegionChoice::replace(const std::vector<DrawnRegion>& regions)
{
    const std::vector<DrawnRegion> before = m_explorer.view().regions;
    m_explorer.edit([&](ViewState& view) { view.regions = regions; });
    noteChange(before);
}

int RegionChoice::chosen() const
{
    return std::min(m_chosen, static_cast<int>(m_explorer.view().regions.size()) - 1);
}

void RegionChoice::choose(int index)
{
    m_chosen = std::max(index, 0);
    m_explorer.edit([this](ViewState& view) {
        if (chosen() < 0 || view.regions[chosen()].kind != RegionKind::Line)
            return;
        const auto inSource = [&shape = m_explorer.stack().shape](QPointF point) {
            return Point{std::min(point.x() / shape.width, 1.0),
                         std::min(point.y() / shape.height, 1.0)};
        };
        const QPolygonF& ends = view.regions[chosen()].points;
        view.line = {inSource(ends[0]), inSource(ends[1])};
    });
}

void RegionChoice::setTool(std::optional<RegionKind> tool)
{
    m_tool = tool;
    emit m_explorer.changed();
}

} // namespace slicewise
