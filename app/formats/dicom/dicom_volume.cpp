#include "app/formats/dicom/dicom_volume.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace slicewise {
namespace {

constexpr double stepsPerMillimetre = 1e4; // Closer positions are the same, but for rounding.
constexpr double evenness = 0.1;           // Of a slice's distance.

double rounded(double millimetres)
{
    return std::round(millimetres * stepsPerMillimetre) / stepsPerMillimetre;
}

// Numbers the slices. Returns their depths, or nothing unless every frame has its own position.
std::vector<double> numberSlices(const std::vector<DicomFrame>& frames,
                                 std::vector<PlacedPlane>& planes)
{
    const FramePlace& first = frames[0].place();
    const bool havePositions = std::ranges::all_of(frames, [&](const DicomFrame& frame) {
        return frame.place().position && areParallel(frame.place(), first);
    });
    const bool areOfOneTurn = !havePositions && first.position;
    std::vector<std::tuple<double, int, std::size_t>> order;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const DicomFrame& frame = frames[i];
        const double inTurn = frame.file->isCine ? 0 : areOfOneTurn ? double(i) : frame.fileNumber;
        order.emplace_back(havePositions ? depthOf(frame.place(), first.normal) : inTurn,
                           frame.place().step, i);
    }
    std::ranges::sort(order);
    const double tolerance =
        havePositions ? std::max(1 / stepsPerMillimetre, first.thickness / 100) : 0.5;
    std::vector<double> depths;
    std::map<std::pair<std::size_t, int>, std::vector<std::size_t>> slices;
    for (const auto& [depth, step, i] : order) {
        if (depths.empty() || depth - depths.back() > tolerance)
            depths.push_back(depth);
        slices[{depths.size(), step}].push_back(i);
    }
    for (int z = 0; const auto& slice : slices) {
        for (const std::size_t i : slice.second)
            planes[i].at.z = z;
        ++z;
    }
    return havePositions && slices.size() == depths.size() ? depths : std::vector<double>();
}

// Echoes and the like are channels only where they share a slice.
void numberChannels(const std::vector<DicomFrame>& frames, std::vector<PlacedPlane>& planes)
{
    std::map<std::vector<double>, int> channels;
    std::map<int, std::set<std::vector<double>>> bySlice;
    std::size_t mostInASlice = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        auto& own = bySlice[planes[i].at.z];
        own.insert(frames[i].place().channel);
        channels.try_emplace(frames[i].place().channel);
        mostInASlice = std::max(mostInASlice, own.size());
    }
    for (int next = 0; auto& channel : channels)
        channel.second = next++;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const auto& own = bySlice[planes[i].at.z];
        const std::vector<double>& key = frames[i].place().channel;
        planes[i].at.c = channels.size() == mostInASlice
                             ? channels[key]
                             : int(std::distance(own.begin(), own.find(key)));
    }
}

// Where the files number their time points, a missing frame leaves its hole at the right time.
void numberTimes(const std::vector<DicomFrame>& frames, std::vector<PlacedPlane>& planes)
{
    std::map<std::pair<int, int>, std::vector<std::size_t>> repeats;
    std::map<std::vector<double>, int> times;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        repeats[{planes[i].at.z, planes[i].at.c}].push_back(i);
        times.try_emplace(frames[i].place().time);
    }
    for (int next = 0; auto& time : times)
        time.second = next++;
    const auto timeOf = [&](std::size_t i) { return times[frames[i].place().time]; };
    std::size_t most = 0;
    bool areDistinct = true;
    for (auto& [slice, own] : repeats) {
        std::ranges::stable_sort(own, {}, timeOf);
        most = std::max(most, own.size());
        areDistinct = areDistinct && std::ranges::adjacent_find(own, {}, timeOf) == own.end();
    }
    for (const auto& [slice, own] : repeats) {
        for (int t = 0; const std::size_t i : own)
            planes[i].at.t = areDistinct && times.size() == most ? timeOf(i) : t++;
    }
}

void takeSpacing(const std::vector<double>& depths, bool haveOneThickness, const std::string& name,
                 StackInfo& info)
{
    const double mean = (depths.back() - depths.front()) / double(depths.size() - 1);
    bool isEven = true;
    std::vector<double> gaps;
    for (std::size_t i = 1; i < depths.size(); ++i) {
        gaps.push_back(depths[i] - depths[i - 1]);
        isEven = isEven && std::abs(depths[i] - depths[0] - double(i) * mean) <= evenness * mean;
    }
    std::ranges::sort(gaps);
    const double usual = gaps[(gaps.size() - 1) / 2];
    const bool haveHoles =
        haveOneThickness && std::ranges::all_of(gaps, [&](double gap) {
            return std::abs(gap / usual - std::max(1.0, std::round(gap / usual))) <= evenness;
        });
    info.calibration.z = isEven ? rounded(mean) : 0;
    if (!isEven && haveHoles && gaps.back() > 1.5 * usual) {
        info.noteMissing(fmt::format(
            "\"{}\" is missing slices: most are {:.4g} mm apart, and some up to {:.4g} mm.", name,
            usual, gaps.back()));
    } else if (!isEven) {
        info.warnings.push_back(fmt::format(
            "The slices of \"{}\" are from {:.4g} to {:.4g} mm apart, so it has no Z spacing.",
            name, gaps.front(), gaps.back()));
    }
}

// Z goes from the first slice to the last, which under a tilted gantry is not along the normal.
// DICOM's x and y point left and back, and those of RAS right and forward.
std::optional<Affine> affineOf(const FramePlace& first, const FramePlace& last,
                               const StackInfo& info)
{
    const Calibration& voxel = info.calibration;
    const int gaps = info.axes.z - 1;
    if (!first.position || !last.position || !first.directions || (gaps > 0 && voxel.z <= 0))
        return std::nullopt;
    Affine affine;
    for (int i = 0; i < 3; ++i) {
        const double sign = i < 2 ? -1 : 1;
        const double step = gaps > 0
                                ? ((*last.position)[i] - (*first.position)[i]) / gaps
                                : first.normal[i] * (first.thickness > 0 ? first.thickness : 1);
        affine.sides[0][i] = sign * (*first.directions)[i] * voxel.x;
        affine.sides[1][i] = sign * (*first.directions)[3 + i] * voxel.y;
        affine.sides[2][i] = sign * step;
        affine.origin[i] = sign * (*first.position)[i];
    }
    return affine.isSound() ? std::optional(affine) : std::nullopt;
}

} // namespace

double depthOf(const FramePlace& frame, const std::array<double, 3>& normal)
{
    return frame.position
               ? std::inner_product(normal.begin(), normal.end(), frame.position->begin(), 0.0)
               : 0;
}

bool areParallel(const FramePlace& first, const FramePlace& second)
{
    constexpr double rounding = 0.01;
    return std::ranges::equal(first.normal, second.normal,
                              [](double a, double b) { return std::abs(a - b) < rounding; });
}

NewSource arrangeFrames(SourcePointer planes, const std::vector<DicomFrame>& frames,
                        const std::string& name)
{
    std::vector<PlacedPlane> places(frames.size());
    for (std::size_t i = 0; i < places.size(); ++i)
        places[i].index = static_cast<int>(i);
    const std::vector<double> depths = numberSlices(frames, places);
    numberChannels(frames, places);
    numberTimes(frames, places);
    const auto [lowest, highest] =
        std::ranges::minmax(places, {}, [](const PlacedPlane& plane) { return plane.at.z; });
    NewSource source = placePlanes(std::move(planes), std::move(places));
    StackInfo& info = source->info();
    if (depths.size() > 1) {
        const auto thicknessOf = [](const DicomFrame& frame) { return frame.place().thickness; };
        takeSpacing(depths,
                    std::ranges::count(frames, thicknessOf(frames[0]), thicknessOf)
                        == std::ssize(frames),
                    name, info);
    }
    if (!info.isIrregular) {
        info.metadata.affine =
            affineOf(frames[lowest.index].place(), frames[highest.index].place(), info);
    } else {
        info.noteMissing(fmt::format(
            "\"{}\" is missing frames: its slices do not all have the same echoes and time points.",
            name));
    }
    return source;
}

} // namespace slicewise
