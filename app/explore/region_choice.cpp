#include "app/explore/region_choice.h"

#include "app/explore/explorer.h"
#include "app/report/qt_text.h"

#include <QFileInfo>

namespace slicewise {

RegionHome homeOf(const OpenStack& stack)
{
    const StackInfo& info = stack.source->info();
    return {QFileInfo(qt(stack.input.name())).absoluteFilePath().toStdString(),
            info.choices.size() > 1 ? info.chosen : "", info.shape.width, info.shape.height};
}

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

void RegionChoice::setAside(const OpenStack& stack, const std::vector<DrawnRegion>& regions)
{
    if (regions == m_offered)
        return;
    const Waiting waiting{stack.input, regions, regions.empty() || regions == m_saved};
    // A workspace's regions must not take the place of unsaved ones.
    if (const auto [entry, isNew] = m_setAside.try_emplace(homeOf(stack), waiting);
        !isNew && (entry->second.isSaved || !waiting.isSaved))
        entry->second = waiting;
}

std::vector<DrawnRegion> RegionChoice::takeBack(const RegionHome& home,
                                                std::vector<DrawnRegion> offered)
{
    const auto node = m_setAside.extract(home);
    m_offered = node ? std::nullopt : std::optional(offered);
    if (node && node.mapped().isSaved)
        m_saved = node.mapped().regions;
    return node ? node.mapped().regions : offered;
}

void RegionChoice::noteSaved(const std::vector<DrawnRegion>& regions)
{
    m_saved = regions;
    m_offered.reset();
    for (auto& [home, waiting] : m_setAside)
        waiting.isSaved = waiting.isSaved || waiting.regions == regions;
}

UnsavedWork RegionChoice::unsavedWork() const
{
    const std::vector<DrawnRegion>& shown = m_explorer.view().regions;
    UnsavedWork work{"", !shown.empty() && shown != m_saved};
    QStringList sentences;
    const auto nameOf = [](const RegionHome& home) {
        return QFileInfo(qt(home.path)).fileName()
               + qt(home.series.empty() ? "" : " (" + home.series + ")");
    };
    if (work.isInSight) {
        sentences << Explorer::tr("The regions of %1 are in no saved workspace.")
                         .arg(nameOf(homeOf(*m_explorer.workspace().stack())));
    }
    QStringList files;
    for (const auto& [home, waiting] : m_setAside) {
        if (waiting.isSaved || waiting.regions == shown)
            continue;
        work.elsewhere = work.elsewhere.value_or(waiting.input);
        files << nameOf(home);
    }
    if (!files.isEmpty()) {
        sentences << Explorer::tr(
                         "The regions of %1 are unsaved, and wait until you go back there.")
                         .arg(files.join(", "));
    }
    if (!sentences.isEmpty())
        sentences << Explorer::tr("Quitting now loses them.");
    work.sentences = sentences.join(' ');
    return work;
}

} // namespace slicewise
