// Gives the planes of several files their axes.

#include "app/io/file_sets/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace slicewise {
namespace {

bool allShare(const std::vector<Member>& members, int Axes::*axis)
{
    return std::ranges::all_of(members, [&](const Member& member) {
        return !member.info.isIrregular && member.info.axes.*axis == members[0].info.axes.*axis;
    });
}

// Files that follow each other along Z lie in no one place, even if each claims the same.
NewSource withPlaceIfKept(NewSource joined, int depthOfFirst)
{
    if (joined->info().axes.z != depthOfFirst)
        joined->info().metadata.affine.reset();
    return joined;
}

} // namespace

NewSource joinInGrid(const std::string& name, std::vector<Member> members,
                     const std::vector<Position>& cells)
{
    std::vector<PlacedPlane> planes;
    std::vector<std::size_t> owners;
    for (std::size_t file = 0; file < members.size(); ++file) {
        for (int plane = 0; plane < members[file].info.planes; ++plane) {
            planes.push_back({static_cast<int>(planes.size()), members[file].position(plane)});
            owners.push_back(file);
        }
    }
    for (int Position::*axis : {&Position::c, &Position::z, &Position::t}) {
        std::map<int, int> starts; // By cell: first its length, then where it starts.
        for (const PlacedPlane& plane : planes) {
            int& length = starts[cells[owners[plane.index]].*axis];
            length = std::max(length, plane.at.*axis + 1);
        }
        for (int next = 0; auto& cell : starts)
            next += std::exchange(cell.second, next);
        for (PlacedPlane& plane : planes)
            plane.at.*axis += starts[cells[owners[plane.index]].*axis];
    }
    std::map<int, Channel> channels;
    for (const PlacedPlane& plane : planes) {
        const std::size_t file = owners[plane.index];
        const auto first = std::ranges::lower_bound(owners, file) - owners.begin();
        const Position own = members[file].position(static_cast<int>(plane.index - first));
        channels.try_emplace(plane.at.c, members[file].info.metadata.channel(own.c));
    }
    const int depth = members[0].info.axes.z;
    const NewSource source = placePlanes(concatenate(name, std::move(members)), std::move(planes));
    source->info().metadata.channels.clear();
    for (const auto& [place, channel] : channels)
        source->info().metadata.channels.push_back(channel);
    return withPlaceIfKept(source, depth);
}

NewSource joinMembers(const std::string& name, std::vector<Member> members,
                      std::optional<JoinAxis> axis)
{
    if (members.size() == 1)
        return members[0].open();
    const bool hasFrames =
        std::ranges::any_of(members, [](const Member& member) { return member.info.axes.t > 1; });
    const JoinAxis along = axis.value_or(hasFrames ? JoinAxis::T : JoinAxis::Z);
    const bool areRegular = std::ranges::none_of(members, &StackInfo::isIrregular, &Member::info);
    const bool channelsFit = along == JoinAxis::C || allShare(members, &Axes::c);
    const bool othersFit = (along == JoinAxis::Z || allShare(members, &Axes::z))
                           && (along == JoinAxis::T || allShare(members, &Axes::t));
    if (areRegular && (!channelsFit || (axis && !othersFit))) {
        throw UsageError(
            fmt::format("The files of \"{}\" cannot be joined along {}: their {} differ.", name,
                        joinAxisNames.nameOf(along), channelsFit ? "other axes" : "channels"));
    }
    if (channelsFit && othersFit
        && (along == JoinAxis::T || (along == JoinAxis::Z && !hasFrames))) {
        Axes axes = members[0].info.axes;
        const int depth = axes.z;
        NewSource source = concatenate(name, std::move(members));
        const int planes = source->info().planes;
        (along == JoinAxis::T ? axes.t : axes.z) =
            planes / axes.c / (along == JoinAxis::T ? axes.z : 1);
        source->info().axes = axes;
        return withPlaceIfKept(source, depth);
    }
    std::vector<Position> cells(members.size());
    for (int next = 0; Position & cell : cells)
        (along == JoinAxis::C ? cell.c : along == JoinAxis::Z ? cell.z : cell.t) = next++;
    NewSource source = joinInGrid(name, std::move(members), cells);
    if (areRegular && !othersFit)
        source->info().warnings.push_back(
            fmt::format("The frames of \"{}\" differ in their number of slices.", name));
    return source;
}

} // namespace slicewise
