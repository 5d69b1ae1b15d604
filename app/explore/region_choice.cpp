#include "app/explore/region_choice.h"

#include "app/explore/explorer.h"

#include <QFileInfo>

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

void RegionChoice::setAside(const std::string& file, const std::vector<DrawnRegion>& regions)
{
    if (!regions.empty() && regions != m_saved)
        m_setAside[file] = regions;
}

std::vector<DrawnRegion> RegionChoice::takeBack(const std::string& file)
{
    const auto node = m_setAside.extract(file);
    return node ? node.mapped() : std::vector<DrawnRegion>();
}

void RegionChoice::noteSaved(const std::vector<DrawnRegion>& regions)
{
    m_saved = regions;
    std::erase_if(m_setAside, [&](const auto& entry) { return entry.second == regions; });
}

QString RegionChoice::unsavedText() const
{
    const std::vector<DrawnRegion>& shown = m_explorer.view().regions;
    QStringList sentences;
    if (!shown.empty() && shown != m_saved)
        sentences << Explorer::tr("The regions are in no saved workspace.");
    QStringList files;
    for (const auto& [file, regions] : m_setAside) {
        if (regions != shown)
            files << QFileInfo(QString::fromStdString(file)).fileName();
    }
    if (!files.isEmpty())
        sentences
            << Explorer::tr("To save the regions of %1, open it again.").arg(files.join(", "));
    return sentences.join(' ');
}

} // namespace slicewise
