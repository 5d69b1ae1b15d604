#include "gpu/lab/changes.h"

namespace slicewise {
namespace {

std::string changeOfAllocation(Allocation from, Allocation to)
{
    if (to == Allocation::Once)
        return "allocate once";
    if (to == Allocation::EveryIteration)
        return "allocate on every slice";
    if (to == Allocation::Pool)
        return from == Allocation::DefaultPool ? "raise the pool's release threshold"
                                               : "allocate from a pool that keeps its memory";
    return "allocate from a default pool";
}

} // namespace

std::vector<std::string> changesBetween(const Strategy& from, const Strategy& to, bool hasDevice)
{
    std::vector<std::string> changes;
    const auto note = [&](bool was, bool is, const char* toTrue, const char* toFalse) {
        if (was != is)
            changes.emplace_back(is ? toTrue : toFalse);
    };
    if (from.allocation != to.allocation)
        changes.push_back(changeOfAllocation(from.allocation, to.allocation));
    if (from.arrays != to.arrays) {
        constexpr std::array ways{"pass the planes through shared buffers",
                                  "give each plane arrays of its own",
                                  "put all arrays in one slab"};
        changes.emplace_back(ways.at(static_cast<std::size_t>(to.arrays)));
    }
    if (from.addressing != to.addressing) {
        constexpr std::array ways{"pass pointers as arguments", "launch each grid from a table",
                                  "launch all grids at once from a table"};
        changes.emplace_back(ways.at(static_cast<std::size_t>(to.addressing)));
    }
    note(from.downloads, to.downloads, "copy each result back", "leave results on the device");
    const bool wasResident = from.input != Residence::Host;
    const bool isResident = to.input != Residence::Host;
    if (hasDevice)
        note(wasResident, isResident, "keep the input on the device", "upload each slice");
    if (!isResident && !from.pinned && to.pinned && from.inFlight < to.inFlight) {
        changes.emplace_back("overlap copies from pinned memory");
    } else if (hasDevice) {
        if (!isResident || to.downloads) {
            note(from.pinned, to.pinned, "pin the host memory", "use ordinary host memory");
            note(from.inFlight > to.inFlight, from.inFlight < to.inFlight,
                 "keep more slices in flight", "keep fewer slices in flight");
        }
        note(from.waits, to.waits, "wait for each slice", "stop waiting for each slice");
    }
    if (!to.batched)
        note(from.graph, to.graph, "replay the loop as a graph", "launch without a graph");
    if (!from.fused && !from.batched && to.fused && to.batched) {
        changes.emplace_back("fuse the steps over batches of slices");
    } else {
        note(from.fused, to.fused, "fuse the steps", "keep the steps separate");
        note(from.batched, to.batched, "batch the slices", "launch slice by slice");
    }
    note(from.layout == Layout::Pitched, to.layout == Layout::Pitched, "pitch the rows",
         "pack the rows");
    return changes;
}

} // namespace slicewise
