#include "gpu/lab/grids/grid_advice.h"

#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <utility>

namespace slicewise {
namespace {

struct Pair {
    const LaneResult* without = nullptr;
    const LaneResult* with = nullptr;
};

// Two lanes that the change, and nothing else, leads from one to the other.
template <class Change>
Pair pairFor(std::span<const LaneResult> lanes, Change change)
{
    const auto counts = [](const LaneResult& lane) {
        return lane.strategy.holdsGrids() && lane.runs() && lane.isComplete();
    };
    for (const LaneResult& without : lanes) {
        for (const LaneResult& with : lanes) {
            Strategy changed = without.strategy;
            changed.name = with.strategy.name;
            changed.summary = with.strategy.summary;
            if (counts(without) && counts(with) && change(changed) && changed == with.strategy)
                return {&without, &with};
        }
    }
    return {};
}

std::string effectOf(const Pair& pair)
{
    const std::string time =
        durationText(std::abs(pair.with->wall.median - pair.without->wall.median));
    if (isClearlyLess(pair.with->wall, pair.without->wall))
        return "saves " + time;
    if (isClearlyLess(pair.without->wall, pair.with->wall))
        return "costs " + time;
    return areClose(pair.with->wall, pair.without->wall) ? "makes no measurable difference"
                                                         : "has an effect too noisy to tell";
}

template <class Value>
auto turning(Value Strategy::*field, Value from, Value to)
{
    return [=](Strategy& strategy) { return std::exchange(strategy.*field, to) == from; };
}

} // namespace

std::string adviceOnGrids(std::span<const LaneResult> lanes, bool isGpu)
{
    std::vector<std::string> findings;
    const auto add = [&](const auto& change, const char* subject) {
        if (const Pair pair = pairFor(lanes, change); pair.with)
            findings.push_back(subject + (" " + effectOf(pair)));
    };
    add(turning(&Strategy::allocation, Allocation::EveryIteration, Allocation::Once),
        "allocating once");
    add(turning(&Strategy::addressing, Addressing::Arguments, Addressing::Table), "the table");
    add(turning(&Strategy::addressing, Addressing::Table, Addressing::TableInOneLaunch),
        "one launch");
    if (const Pair pair =
            pairFor(lanes, turning(&Strategy::layout, Layout::Packed, Layout::Pitched));
        pair.with) {
        const ArrayTotals totals = totalsOf(pair.with->arrays);
        findings.push_back(fmt::format("padding wastes {} ({:.0f}%) and {}",
                                       bytesText(totals.paddingBytes), totals.paddingPercent(),
                                       effectOf(pair)));
    }
    return findings.empty() ? ""
                            : fmt::format("In a pass{}, {}.", isGpu ? "" : " on this CPU",
                                          fmt::join(findings, "; "));
}

} // namespace slicewise
