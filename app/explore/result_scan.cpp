#include "app/explore/result_scan.h"

#include "app/explore/view_state.h"
#include "app/stream/volume_order.h"

#include <numeric>

namespace slicewise {

std::vector<int> PlaneColumn::planesAt(int place) const
{
    std::vector<int> planes(channels);
    std::iota(planes.begin(), planes.end(), first + place * stride);
    return planes;
}

ResultScan::ResultScan(DevicePlanes& supply, int reader, Layer& layer, const PlaneColumn& column,
                       std::optional<double> onlyAt)
    : m_supply(supply), m_reader(reader), m_layer(layer), m_column(column), m_onlyAt(onlyAt)
{
    start();
}

void ResultScan::start()
{
    const Recipe& recipe = m_layer.recipe();
    const StackInfo& stack = m_layer.stack();
    m_order.clear();
    m_made = 0;
    m_places = m_column.count;
    if (recipe.volumes) {
        m_depth = plan(recipe, stack.shape).geometry.axes.z;
        const int only = sliceAtDepth(m_onlyAt.value_or(0), m_depth);
        m_slices = {only, m_onlyAt ? only + 1 : m_depth};
        const Position at = stack.axes.positionOf(m_column.first);
        const int frames = divideUp(m_column.count, stack.axes.z);
        m_order = planesInOrder(stack, recipe, {{at.c, at.c + 1}, {at.t, at.t + frames}, m_slices});
        m_places = frames * m_slices.length();
        m_layer.aimAt(m_slices, m_column.channels);
    }
    m_scan.emplace(m_supply, m_reader, recipe.volumes ? static_cast<int>(m_order.size()) : m_places,
                   [this](int place) { return planesAt(place); });
}

void ResultScan::repeat()
{
    if (m_order.empty() && !m_layer.recipe().volumes)
        m_scan->repeat();
    else
        start();
}

std::vector<int> ResultScan::planesAt(int place) const
{
    return m_order.empty() ? m_column.planesAt(place)
                           : PlaneColumn{m_order[place], 1, 1, m_column.channels}.planesAt(0);
}

void ResultScan::advance(const Visit& visit)
{
    m_scan->advance([&](int place, const std::vector<Batch>& planes) {
        if (m_order.empty())
            visit(place, m_layer.compute(planes, planesAt(place)));
        else
            feed(place, planes, visit);
    });
}

void ResultScan::feed(int place, const std::vector<Batch>& planes, const Visit& visit)
{
    do {
        if (const auto result = m_layer.takeTurn(planes, planesAt(place)))
            visit(m_made++, *result);
    } while (m_layer.hasPendingTurn());
    if (place + 1 == std::ssize(m_order) && m_layer.recipe().foldsZ())
        visit(0, m_layer.total());
}

} // namespace slicewise
