#include "ui/explore/region_editor.h"

#include "ui/explore/region_outline.h"
#include "ui/widgets/controls.h"

namespace slicewise {
namespace {

constexpr double reachOfPointer = 7;

std::string unusedNameAmong(const std::vector<DrawnRegion>& regions)
{
    for (std::size_t number = regions.size() + 1;; ++number) {
        std::string name = tr("Region %1").arg(number).toStdString();
        if (std::ranges::count(regions, name, &DrawnRegion::name) == 0)
            return name;
    }
}

} // namespace

// A box takes whole pixels, and a line ends at their centres.
QPointF RegionEditor::inPixels(QPointF position, RegionKind kind) const
{
    const auto snapped = [kind](double share, int size) {
        const double place = std::clamp(share, 0.0, 1.0) * size;
        return kind == RegionKind::Polygon ? place
               : kind == RegionKind::Line  ? std::min(std::floor(place), size - 1.0) + 0.5
                                           : std::round(place);
    };
    const Point at = m_pane.toSource(position);
    const Shape& shape = m_explorer.stack().shape;
    return {snapped(at.x, shape.width), snapped(at.y, shape.height)};
}

QTransform RegionEditor::toPane() const
{
    const Shape& shape = m_explorer.stack().shape;
    const QPointF corner = m_pane.toWidget({0, 0});
    const QPointF across = (m_pane.toWidget({1, 0}) - corner) / shape.width;
    const QPointF down = (m_pane.toWidget({0, 1}) - corner) / shape.height;
    return {across.x(), across.y(), down.x(), down.y(), corner.x(), corner.y()};
}

void RegionEditor::paint(QPainter& painter) const
{
    for (int i = 0; const DrawnRegion& region : m_explorer.view().regions)
        drawRegion(painter, region, toPane(), m_pane.rect(), i++ == m_explorer.regions().chosen());
    if (isDrawing())
        drawRegion(painter, *m_draft, toPane(), m_pane.rect(), true);
}

bool RegionEditor::press(QPointF position)
{
    const auto tool = m_explorer.regions().tool();
    if (!tool) {
        m_draft.reset();
        return grab(position);
    }
    const QPointF at = inPixels(position, *tool);
    if (!isDrawing()) {
        m_draft = {*tool, "", QList{at, at}};
    } else if (QLineF(toPane().map(m_draft->points[0]), position).length() <= reachOfPointer) {
        closePolygon();
    } else {
        m_draft->points.back() = at;
        m_draft->points << at;
    }
    return true;
}

// The chosen region's corners come first, and then the region that was drawn last.
bool RegionEditor::grab(QPointF position)
{
    const std::vector<DrawnRegion>& regions = m_explorer.view().regions;
    const int chosen = m_explorer.regions().chosen();
    for (int i = 0; chosen >= 0 && i < regions[chosen].points.size(); ++i) {
        if (QLineF(toPane().map(regions[chosen].points[i]), position).length() <= reachOfPointer) {
            m_drag = {regions, chosen, i, position};
            return true;
        }
    }
    const QPointF reach(reachOfPointer / 2, reachOfPointer / 2);
    for (auto i = static_cast<int>(regions.size()); i-- > 0;) {
        if (outlineOf(regions[i], toPane())
                .intersects(QRectF(position - reach, position + reach))) {
            m_drag = {regions, i, -1, position};
            m_explorer.regions().choose(i);
            return true;
        }
    }
    return false;
}

bool RegionEditor::move(QPointF position)
{
    if (isDrawing()) {
        m_draft->points.back() = inPixels(position, m_draft->kind);
        return true;
    }
    m_draft.reset();
    if (!m_drag)
        return false;
    std::vector<DrawnRegion> regions = m_drag->before;
    DrawnRegion& region = regions[m_drag->region];
    if (m_drag->corner >= 0) {
        region.points[m_drag->corner] = inPixels(position, region.kind);
    } else {
        const Shape& shape = m_explorer.stack().shape;
        const QRectF bounds = region.points.boundingRect();
        const Point from = m_pane.toSource(m_drag->from);
        const Point to = m_pane.toSource(position);
        const auto within = [](double pixels, double before, double after) {
            return std::max(-std::floor(before), std::min(std::round(pixels), std::floor(after)));
        };
        region.points.translate(
            within((to.x - from.x) * shape.width, bounds.left(), shape.width - bounds.right()),
            within((to.y - from.y) * shape.height, bounds.top(), shape.height - bounds.bottom()));
    }
    m_explorer.edit([&](ViewState& view) { view.regions = regions; });
    m_explorer.regions().choose(m_drag->region);
    return true;
}

bool RegionEditor::release()
{
    if (const auto drag = std::exchange(m_drag, std::nullopt)) {
        m_explorer.regions().noteChange(drag->before);
        return true;
    }
    if (!isDrawing())
        return false;
    if (m_draft->kind != RegionKind::Polygon)
        finishDraft();
    return true;
}

bool RegionEditor::closePolygon()
{
    if (!isDrawing() || m_draft->kind != RegionKind::Polygon)
        return false;
    m_draft->points.removeLast();
    finishDraft();
    return true;
}

bool RegionEditor::takeBackCorner()
{
    if (!isDrawing())
        return false;
    m_draft->points.remove(m_draft->points.size() - 2);
    if (m_draft->points.size() < 2)
        m_draft.reset();
    return true;
}

// A click without a drag draws nothing, and keeps the tool.
void RegionEditor::finishDraft()
{
    DrawnRegion region = std::exchange(m_draft, std::nullopt).value();
    const bool isLine = region.kind == RegionKind::Line;
    if (isLine ? region.points[0] == region.points[1]
               : region.pixelsIn(m_explorer.stack().shape).empty())
        return;
    std::vector<DrawnRegion> regions = m_explorer.view().regions;
    region.name = unusedNameAmong(regions);
    regions.push_back(region);
    m_explorer.regions().replace(regions);
    m_explorer.regions().setTool(std::nullopt);
    m_explorer.regions().choose(static_cast<int>(regions.size()) - 1);
}

} // namespace slicewise
