#include "app/io/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace slicewise {
namespace {

class PickedPlanes final : public BoxSource {
public:
    // The places are empty, unless the planes are to have other positions than they had.
    PickedPlanes(SourcePointer inner, int count, std::function<int(int)> indexOf,
                 std::vector<PlacedPlane> places = {})
        : m_inner(std::move(inner)), m_indexOf(std::move(indexOf)), m_places(std::move(places))
    {
        const StackInfo& whole = m_inner->info();
        info() = whole;
        info().shape = shape(0);
        info().planes = count;
        info().axes = {1, count, 1};
        info().isRagged = false;
        for (int i = 1; whole.isRagged && i < count; ++i)
            info().isRagged = info().isRagged || !(shape(i) == info().shape);
        if (!m_places.empty() || whole.isIrregular || whole.axes.z != whole.planes)
            fitAxes();
    }

    Shape shape(int index) const override { return m_inner->shape(m_indexOf(index)); }
    Position position(int index) const override
    {
        return m_places.empty() ? m_inner->position(m_indexOf(index)) : m_places[index].at;
    }
    int weight(int index) const override
    {
        return m_places.empty() ? m_inner->weight(m_indexOf(index)) : m_places[index].weight;
    }
    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        m_inner->readBox(m_indexOf(index), box, destination);
    }

private:
    void fitAxes()
    {
        const int planes = info().planes;
        std::array<std::set<int>, 3> seen;
        for (int i = 0; i < planes; ++i) {
            const Position at = position(i);
            seen[0].insert(at.c);
            seen[1].insert(at.z);
            seen[2].insert(at.t);
        }
        const Axes axes{int(seen[0].size()), int(seen[1].size()), int(seen[2].size())};
        info().isIrregular = axes.product() != planes;
        if (!info().isIrregular)
            info().axes = axes;
        else if (cyclesThroughChannels(axes.c))
            info().axes = {axes.c, planes / axes.c, 1};
    }

    bool cyclesThroughChannels(int channels) const
    {
        bool cycles = info().planes % channels == 0;
        for (int i = 1; cycles && i < info().planes; ++i)
            cycles = i % channels == 0 || position(i).c > position(i - 1).c;
        return cycles;
    }

    SourcePointer m_inner;
    std::function<int(int)> m_indexOf;
    std::vector<PlacedPlane> m_places;
};

class BoxOfPlanes final : public BoxSource {
public:
    BoxOfPlanes(SourcePointer inner, const PixelBox& box) : m_inner(std::move(inner)), m_box(box)
    {
        info() = m_inner->info();
        info().shape = shapeOf(box, info().shape);
        info().metadata = info().metadata.mapped({.origin = {double(box.left), double(box.top), 0}},
                                                 info().calibration);
        info().levels.clear();
    }

    Position position(int index) const override { return m_inner->position(index); }
    int weight(int index) const override { return m_inner->weight(index); }
    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        m_inner->readBox(index, {m_box.left + box.left, m_box.top + box.top, box.width, box.height},
                         destination);
    }

private:
    SourcePointer m_inner;
    PixelBox m_box;
};

class StandIn final : public BoxSource {
public:
    StandIn(SourcePointer source, SourcePointer pixels, std::function<int(int)> indexOf)
        : m_source(std::move(source)), m_pixels(std::move(pixels)), m_indexOf(std::move(indexOf))
    {
        info() = m_source->info();
        info().shape = m_pixels->info().shape;
    }

    Position position(int index) const override { return m_source->position(index); }
    int weight(int index) const override { return m_source->weight(index); }
    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        m_pixels->readBox(m_indexOf(index), box, destination);
    }

private:
    SourcePointer m_source;
    SourcePointer m_pixels;
    std::function<int(int)> m_indexOf;
};

// Planes that fill no grid lie nowhere, and have no times. They may still have all the channels.
void cutMetadata(PlaneSource& part, const PlaneSource& whole)
{
    StackInfo& info = part.info();
    const Position first = part.position(0);
    const Position start = whole.position(0);
    if (!info.isIrregular && !whole.info().isIrregular) {
        info.metadata = info.metadata.cut({first.c - start.c, first.z - start.z, first.t - start.t},
                                          info.axes, info.calibration);
    } else {
        info.metadata = {.channels = info.metadata.channels};
    }
    info.metadata.fitTo(info.axes);
}

[[noreturn]] void refuse(const char* option, const std::string& name, const char* things, int last)
{
    throw UsageError(
        fmt::format("{} selects nothing: \"{}\" has {} 0 to {}.", option, name, things, last));
}

NewSource selectAlongAxes(const SourcePointer& source, const Selection& selection,
                          const std::string& name)
{
    std::vector<int> kept;
    Position last;
    bool hasChannel = false;
    bool hasSlice = false;
    for (int i = 0; i < source->info().planes; ++i) {
        const Position at = source->position(i);
        last = {std::max(last.c, at.c), std::max(last.z, at.z), std::max(last.t, at.t)};
        hasChannel = hasChannel || at.c == selection.channel.value_or(at.c);
        hasSlice = hasSlice || selection.z.holds(at.z);
        if (selection.admits(at))
            kept.push_back(i);
    }
    if (!hasChannel)
        refuse("--channel", name, "channels", last.c);
    if (!hasSlice)
        refuse("--z", name, "slices", last.z);
    if (kept.empty())
        refuse("--frames", name, "frames", last.t);
    const NewSource part = pickListed(source, std::move(kept));
    cutMetadata(*part, *source);
    return part;
}

} // namespace

NewSource pickPlanes(SourcePointer source, int count, std::function<int(int)> indexOf)
{
    return std::make_shared<PickedPlanes>(std::move(source), count, std::move(indexOf));
}

NewSource standIn(SourcePointer source, SourcePointer pixels, std::function<int(int)> indexOf)
{
    return std::make_shared<StandIn>(std::move(source), std::move(pixels), std::move(indexOf));
}

NewSource pickBox(SourcePointer source, const PixelBox& box)
{
    return std::make_shared<BoxOfPlanes>(std::move(source), box);
}

NewSource pickListed(SourcePointer source, std::vector<int> indices)
{
    const auto count = static_cast<int>(indices.size());
    return pickPlanes(std::move(source), count,
                      [list = std::move(indices)](int i) { return list[i]; });
}

NewSource placePlanes(SourcePointer source, std::vector<PlacedPlane> planes)
{
    for (int Position::*axis : {&Position::c, &Position::z, &Position::t}) {
        std::map<int, int> ranks;
        for (const PlacedPlane& plane : planes)
            ranks.try_emplace(plane.at.*axis);
        for (int next = 0; auto& entry : ranks)
            entry.second = next++;
        for (PlacedPlane& plane : planes)
            plane.at.*axis = ranks[plane.at.*axis];
    }
    std::ranges::stable_sort(planes, {}, [](const PlacedPlane& plane) {
        return std::tuple(plane.at.t, plane.at.z, plane.at.c);
    });
    std::vector<int> indices(planes.size());
    std::ranges::transform(planes, indices.begin(), &PlacedPlane::index);
    const auto count = static_cast<int>(planes.size());
    return std::make_shared<PickedPlanes>(
        std::move(source), count, [list = std::move(indices)](int i) { return list[i]; },
        std::move(planes));
}

NewSource keepWholePlanes(NewSource source, std::uint64_t held, const std::string& path)
{
    const int promised = source->info().planes;
    if (held >= static_cast<std::uint64_t>(promised))
        return source;
    source->info().noteMissing(
        fmt::format("\"{}\" is cut off: it holds {} of {} planes.", path, held, promised));
    return pickPlanes(source, static_cast<int>(held), std::identity());
}

NewSource select(NewSource source, const Selection& selection, const std::string& name)
{
    if (selection.channel || selection.frames != IndexRange() || selection.z != IndexRange())
        source = selectAlongAxes(source, selection, name);
    const int planes = source->info().planes;
    const int begin = selection.slices.begin.value_or(0);
    const int end = std::min(selection.slices.end.value_or(planes), planes);
    if (begin >= end)
        refuse("--slices", name, "planes", planes - 1);
    if (end - begin == planes)
        return source;
    const NewSource part = pickPlanes(source, end - begin, [begin](int i) { return begin + i; });
    cutMetadata(*part, *source);
    return part;
}

} // namespace slicewise
