// Sorts DICOM frames into series, and opens one of them.

#include "app/formats/dicom/dicom_series.h"

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/common/choices.h"
#include "app/formats/dicom/dicom_volume.h"

#include <QCryptographicHash>
#include <QFile>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace slicewise {
namespace {

using Frames = std::vector<DicomFrame>;

// Anonymisers may give many files one identifier, so the bytes decide.
void dropCopies(std::vector<Member>& members)
{
    const auto keyOf = [](const Member& member) {
        return std::pair(member.info.place->identifier, member.info.place->instance);
    };
    std::map<std::pair<std::string, int>, int> counts;
    for (const Member& member : members)
        ++counts[keyOf(member)];
    std::set<QByteArray> contents;
    std::erase_if(members, [&](const Member& member) {
        QFile file(QFile::decodeName(member.name.path.c_str()));
        QCryptographicHash hash(QCryptographicHash::Sha1);
        return counts[keyOf(member)] > 1 && file.open(QIODevice::ReadOnly) && hash.addData(&file)
               && !contents.insert(hash.result()).second;
    });
}

// Frames that all differ in orientation are one turn about an axis, and stay together.
std::vector<Frames> splitByOrientation(const Frames& frames)
{
    std::vector<Frames> stacks;
    for (const DicomFrame& frame : frames) {
        const auto found = std::ranges::find_if(stacks, [&](const Frames& stack) {
            return areParallel(stack[0].place(), frame.place());
        });
        (found == stacks.end() ? stacks.emplace_back() : *found).push_back(frame);
    }
    return stacks.size() == frames.size() ? std::vector<Frames>{frames} : stacks;
}

std::vector<Frames> splitIntoSeries(const std::vector<Member>& members)
{
    // Some converters make up a series for each file.
    std::set<std::string> uids;
    const bool areOneSeries =
        members.size() > 2 && std::ranges::all_of(members, [&](const Member& member) {
            return uids.insert(member.info.place->series).second && member.info.planes == 1
                   && member.info.shape == members[0].info.shape;
        });
    std::vector<Frames> kinds;
    std::map<std::tuple<std::string, bool, int, int>, std::size_t> numbers;
    for (int file = 0; file < std::ssize(members); ++file) {
        const StackInfo& info = members[file].info;
        for (int i = 0; i < info.planes; ++i) {
            const DicomFrame frame{&*info.place, file, i};
            const Shape size = frame.place().position ? info.shape : Shape{0, 0};
            const auto [entry, isNew] =
                numbers.try_emplace({areOneSeries ? "" : info.place->series,
                                     frame.place().isLocaliser, size.width, size.height},
                                    kinds.size());
            (isNew ? kinds.emplace_back() : kinds[entry->second]).push_back(frame);
        }
    }
    std::vector<Frames> all;
    for (const Frames& kind : kinds)
        std::ranges::move(splitByOrientation(kind), std::back_inserter(all));
    return all;
}

// With --join, each file is a stack of its own, and they follow each other by position.
NewSource joinAsAsked(const std::string& name, const std::vector<Member>& members, Frames frames,
                      JoinAxis axis, const Helpers& helpers)
{
    const auto normal = frames[0].place().normal;
    std::ranges::stable_sort(frames, {}, [&](const DicomFrame& frame) {
        return static_cast<float>(depthOf(frame.place(), normal));
    });
    std::set<int> taken;
    std::vector<Member> files;
    for (const DicomFrame& frame : frames) {
        const Member& file = members[frame.fileNumber];
        const auto open = [path = file.name.path, helpers] { return openFile(path, {}, helpers); };
        if (taken.insert(frame.fileNumber).second)
            files.push_back(file.info.planes > 1 ? Member(file.name, open) : file);
    }
    return joinMembers(name, std::move(files), axis);
}

NewSource joinByPlace(const std::string& name, const std::vector<Member>& members, Frames frames)
{
    std::vector<Member> files;
    std::vector<int> indices;
    int start = 0;
    for (int last = -1; DicomFrame & frame : frames) {
        if (std::exchange(last, frame.fileNumber) != frame.fileNumber) {
            start += files.empty() ? 0 : files.back().info.planes;
            files.push_back(members[frame.fileNumber]);
        }
        indices.push_back(start + frame.inFile);
        frame.fileNumber = static_cast<int>(files.size());
    }
    return arrangeFrames(pickListed(concatenate(name, std::move(files)), std::move(indices)),
                         frames, name);
}

} // namespace

NewSource joinDicomSeries(const std::string& name, std::vector<Member> members,
                          const ReadOptions& options, const Helpers& helpers)
{
    dropCopies(members);
    std::vector<Frames> all = splitIntoSeries(members);
    std::vector<Choice> choices;
    for (const Frames& series : all) {
        const Shape& shape = members[series[0].fileNumber].info.shape;
        choices.push_back({std::to_string(choices.size()),
                           fmt::format("{}{}, {} x {}, {}", series[0].file->title,
                                       series[0].place().isLocaliser ? " localiser" : "",
                                       shape.width, shape.height, planeCountText(series.size()))});
    }
    const auto importanceOf = [](const Frames& series) {
        return std::pair(!series[0].place().isLocaliser, series.size());
    };
    const std::size_t chosen =
        choose(choices, options.variable,
               std::ranges::max_element(all, {}, importanceOf) - all.begin(), name);

    Frames& frames = all[chosen];
    for (const DicomFrame& frame : frames) {
        if (!frame.file->refusal.empty())
            throw InputError(cannotRead(members[frame.fileNumber].name.path, frame.file->refusal));
    }
    std::ranges::stable_sort(frames, {},
                             [](const DicomFrame& frame) { return frame.file->instance; });
    NewSource source = joinByPlace(name, members, frames);
    const Axes found = source->info().axes;
    if (options.join && members.size() > 1
        && (options.join != JoinAxis::Z || found.z != found.product()))
        source = joinAsAsked(name, members, frames, *options.join, helpers);
    StackInfo& info = source->info();
    if (choices.size() > 1 || members.size() > 1)
        offerSeries(info, choices, chosen, options.variable, name);
    info.place.reset();
    return info.isIrregular ? source : withUsersAxes(source, arrayOf(info), options, name);
}

} // namespace slicewise
