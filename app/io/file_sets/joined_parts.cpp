#include "app/io/file_sets/joined_parts.h"

#include "app/io/file_sets/folded_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace slicewise {
namespace {

const PartRecord& partOf(const Member& member)
{
    return *member.info.record->part;
}

// The planes of a stack that a selection leaves, worked out without visiting the others.
class Cut {
public:
    Cut(const Axes& whole, const Selection& selection) : m_whole(whole)
    {
        const auto clip = [](const IndexRange& range, int length, int& begin) {
            begin = std::min(range.begin.value_or(0), length);
            return std::clamp(range.end.value_or(length), begin, length) - begin;
        };
        const auto channel = selection.channel
                                 ? std::optional(std::min(*selection.channel, whole.c - 1))
                                 : std::nullopt;
        m_box = {clip({channel, channel ? std::optional(*channel + 1) : std::nullopt}, whole.c,
                      m_corner.c),
                 clip(selection.z, whole.z, m_corner.z),
                 clip(selection.frames, whole.t, m_corner.t)};
        m_count = clip(selection.slices, static_cast<int>(m_box.product()), m_first);
    }

    int count() const { return m_count; }
    Position position(int index) const
    {
        const Position at = m_box.positionOf(m_first + index);
        return {m_corner.c + at.c, m_corner.z + at.z, m_corner.t + at.t};
    }
    int plane(int index) const { return m_whole.planeAt(position(index)); }

private:
    Axes m_whole;
    Axes m_box;
    Position m_corner;
    int m_first = 0;
    int m_count = 0;
};

Cut cutOf(const Member& member)
{
    return {partOf(member).whole, partOf(member).cut};
}

// What all parts select alike is the job's own choice, such as one channel, and leaves no gap.
Selection sharedSelection(const std::vector<Member>& parts)
{
    Selection shared = partOf(parts[0]).cut;
    const auto keepIfShared = [&](auto field) {
        if (std::ranges::any_of(parts, [&](const Member& part) {
                return partOf(part).cut.*field != shared.*field;
            }))
            shared.*field = {};
    };
    keepIfShared(&Selection::channel);
    keepIfShared(&Selection::frames);
    keepIfShared(&Selection::slices);
    keepIfShared(&Selection::z);
    return parts.size() > 1 ? shared : Selection{shared.channel, {}, {}};
}

void noteGaps(const std::string& name, const std::vector<Member>& parts, StackInfo& info)
{
    const Axes& whole = partOf(parts[0]).whole;
    std::vector<bool> isHeld(static_cast<std::size_t>(whole.product()));
    int repeated = 0;
    for (const Member& part : parts) {
        const Cut cut = cutOf(part);
        for (int i = 0; i < cut.count(); ++i) {
            repeated += isHeld[cut.plane(i)];
            isHeld[cut.plane(i)] = true;
        }
    }
    Selection shared = partOf(parts[0]).number ? Selection() : sharedSelection(parts);
    shared.slices = {};
    const Cut job(whole, shared);
    int lacking = 0;
    int firstLacking = 0;
    for (int i = job.count(); i-- > 0;) {
        if (!isHeld[job.plane(i)]) {
            ++lacking;
            firstLacking = i;
        }
    }
    if (const auto& number = partOf(parts[0]).number; number && lacking > 0) {
        info.noteMissing(fmt::format("A part of \"{}\" is missing: it has {} of the {} that --part "
                                     "has cut, and lacks {} of {} planes.",
                                     name, parts.size(), number->count, lacking, job.count()));
    } else if (lacking > 0
               && (parts.size() == 1 || sharedSelection(parts).slices == IndexRange())) {
        info.noteMissing(fmt::format("A part of \"{}\" is missing: {} of the {} planes that they "
                                     "were cut from are in none, the first being plane {}.",
                                     name, lacking, job.count(), firstLacking));
    }
    if (repeated > 0)
        info.noteMissing(
            fmt::format("The parts of \"{}\" overlap, by {} of the planes that they were cut from.",
                        name, repeated));
}

// A part's reduced planes follow those of earlier parts along the axis that was folded. Empty if
// the file does not have the planes of its record.
std::vector<PlacedPlane> placesOfPart(const StackInfo& file,
                                      std::map<std::pair<int, int>, int>& earlier)
{
    const PartRecord& part = *file.record->part;
    const Cut cut(part.whole, part.cut);
    if (part.levels > 1 || (part.reduction == Reduction::None && cut.count() != file.planes))
        return {};
    std::vector<PlacedPlane> places;
    std::map<std::pair<int, int>, int> groups; // By the step left, then the channel: their sizes.
    for (int i = 0; i < cut.count(); ++i) {
        const Position at = cut.position(i);
        if (part.reduction == Reduction::None)
            places.push_back({0, at});
        else
            ++groups[{part.along == Along::Z ? at.t : part.along == Along::T ? at.z : 0, at.c}];
    }
    for (const auto& [group, size] : groups) {
        const auto [step, channel] = group;
        const int turn = earlier[group]++;
        places.push_back(
            {0,
             part.along == Along::T ? Position{channel, step, turn} : Position{channel, turn, step},
             part.reduction == Reduction::Mean ? size : 1});
    }
    return std::ssize(places) == file.planes ? places : std::vector<PlacedPlane>();
}

bool wereCutAlong(JoinAxis axis, const std::vector<Member>& parts)
{
    const auto startOf = [&](const Member& part) {
        const Position at = cutOf(part).position(0);
        return axis == JoinAxis::C ? at.c : axis == JoinAxis::Z ? at.z : at.t;
    };
    return std::ranges::count(parts, startOf(parts[0]), startOf) < std::ssize(parts);
}

// The joined stack starts where its first part does.
Metadata metadataOfSelected(const std::vector<Member>& parts)
{
    std::map<int, Channel> channels;
    for (const Member& part : parts) {
        for (int i = 0; const Channel& channel : part.info.metadata.channels)
            channels.try_emplace(cutOf(part).position(0).c + i++, channel);
    }
    Metadata metadata = parts[0].info.metadata;
    metadata.channels.clear();
    for (const auto& [index, channel] : channels)
        metadata.channels.push_back(channel);
    return metadata;
}

bool areOfOneJob(const std::vector<Member>& members)
{
    return std::ranges::all_of(members, [&](const Member& member) {
        return isPart(member) && partOf(member).job == partOf(members[0]).job
               && partOf(member).whole == partOf(members[0]).whole && cutOf(member).count() > 0;
    });
}

} // namespace

bool isPart(const Member& member)
{
    return member.info.record && member.info.record->part;
}

NewSource withRecordedAxes(const NewSource& source)
{
    const StackInfo& info = source->info();
    std::map<std::pair<int, int>, int> earlier;
    std::vector<PlacedPlane> places =
        info.record && info.record->part ? placesOfPart(info, earlier) : std::vector<PlacedPlane>();
    for (int next = 0; PlacedPlane & place : places)
        place = {next++, place.at};
    return places.empty() ? source : placePlanes(source, std::move(places));
}

NewSource joinParts(const std::string& name, std::vector<Member>& members,
                    std::optional<JoinAxis> axis)
{
    if (!areOfOneJob(members))
        return nullptr;
    std::ranges::stable_sort(members, {}, [](const Member& part) { return cutOf(part).plane(0); });
    const PartRecord& job = partOf(members[0]);
    std::vector<PlacedPlane> places;
    std::map<std::pair<int, int>, int> earlier;
    bool fitsRecords = !axis || members.size() == 1 || wereCutAlong(*axis, members);
    for (const Member& part : members) {
        const std::vector<PlacedPlane> own = placesOfPart(part.info, earlier);
        fitsRecords = fitsRecords && !own.empty();
        for (const PlacedPlane& place : own)
            places.push_back({static_cast<int>(places.size()), place.at, place.weight});
    }
    const bool hasWeights =
        fitsRecords
        && std::ranges::count(places, places[0].weight, &PlacedPlane::weight) < std::ssize(places);
    NewSource source = fitsRecords ? placePlanes(concatenate(name, members), std::move(places))
                                   : joinMembers(name, members, axis);
    const bool isFolded = fitsRecords && job.number && job.reduction != Reduction::None;
    if (isFolded)
        source = foldParts(source, job.reduction, job.along);
    StackInfo& info = source->info();
    if (fitsRecords) {
        info.calibration = job.calibration;
        info.metadata = job.number ? job.metadata : metadataOfSelected(members);
        info.isJoined = true;
        info.hasWeights = hasWeights && !isFolded;
        info.record = members[0].info.record;
    }
    noteGaps(name, members, info);
    if (!info.missing.empty() || info.isIrregular)
        info.metadata = {.channels = info.metadata.channels};
    return source;
}

std::string mixOfParts(const std::string& name, const std::vector<Member>& members,
                       std::optional<JoinAxis> axis)
{
    const auto first = std::ranges::find_if(members, isPart);
    if (first == members.end())
        return {};
    // The same cut of several stacks is a series, and so is a whole channel beside another file.
    const bool haveOneCut = std::ranges::all_of(members, [&](const Member& member) {
        return isPart(member) && partOf(member).cut == partOf(*first).cut;
    });
    const bool areChannels =
        axis == JoinAxis::C && std::ranges::all_of(members, [](const Member& member) {
            return !isPart(member)
                   || partOf(member).cut == Selection{partOf(member).cut.channel, {}, {}};
        });
    const auto stranger = std::ranges::find_if(members, [&](const Member& member) {
        return !isPart(member) || partOf(member).job != partOf(*first).job;
    });
    if ((haveOneCut && !partOf(*first).number) || areChannels || stranger == members.end())
        return {};
    return fmt::format("\"{}\" mixes parts with other files: \"{}\" is no part of the input and "
                       "recipe that made \"{}\".",
                       name, stranger->name.path, first->name.path);
}

} // namespace slicewise
