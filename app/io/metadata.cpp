#include "app/io/metadata.h"

#include "gpu/core/channel_tints.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace slicewise {
namespace {

template <class Value>
void keepRange(std::vector<Value>& values, int first, int count)
{
    values = std::int64_t(first) + count <= std::ssize(values)
                 ? std::vector(values.begin() + first, values.begin() + first + count)
                 : std::vector<Value>();
}

// Nothing unless every name has a wavelength, such as "525 nm", and each gets another colour. The
// many channels of a spectrum may share theirs.
std::vector<std::uint32_t> tintsByWavelength(const std::vector<Channel>& channels)
{
    static const QRegularExpression wavelength(R"(\b(\d{3}) ?nm\b)");
    static const std::map<int, std::uint32_t> upToNanometres{{480, 0x0080FF}, {500, 0x00FFFF},
                                                             {560, 0x00FF00}, {590, 0xFFB000},
                                                             {650, 0xFF4040}, {999, 0xFF00FF}};
    std::vector<std::uint32_t> tints;
    for (const Channel& channel : channels) {
        const auto match = wavelength.match(QString::fromStdString(channel.name));
        const std::uint32_t tint = upToNanometres.lower_bound(match.captured(1).toInt())->second;
        const bool isSpectrum = channels.size() > upToNanometres.size();
        if (!match.hasMatch() || (!isSpectrum && std::ranges::count(tints, tint) > 0))
            return {};
        tints.push_back(tint);
    }
    return tints;
}

} // namespace

Affine::Vector Affine::operator()(const Vector& index) const
{
    return Geometry{.shape = {}, .sides = sides, .corner = origin}.toWorld(index);
}

double Affine::sideLength(int axis) const
{
    return std::hypot(sides[axis][0], sides[axis][1], sides[axis][2]);
}

bool Affine::isSound() const
{
    const auto& [x, y, z] = sides;
    double volume = 0;
    for (int i = 0; i < 3; ++i)
        volume += x[i] * (y[(i + 1) % 3] * z[(i + 2) % 3] - y[(i + 2) % 3] * z[(i + 1) % 3]);
    return std::isnormal(volume) && std::isfinite(origin[0] + origin[1] + origin[2]);
}

Metadata Metadata::mapped(const Affine& toOwnIndex, const Calibration& calibration) const
{
    Metadata result = *this;
    const std::array voxel{calibration.x, calibration.y, calibration.z};
    for (int axis = 0; axis < 3; ++axis) {
        // An origin alone cannot place an axis that is turned or mirrored.
        const bool keepsDirection = toOwnIndex.sides[axis][axis] == toOwnIndex.sideLength(axis)
                                    && toOwnIndex.sides[axis][axis] > 0;
        result.origin[axis] =
            keepsDirection ? origin[axis] + toOwnIndex.origin[axis] * voxel[axis] : 0;
    }
    if (affine) {
        const Affine turning{affine->sides};
        for (int axis = 0; axis < 3; ++axis)
            result.affine->sides[axis] = turning(toOwnIndex.sides[axis]);
        result.affine->origin = (*affine)(toOwnIndex.origin);
        if (!result.affine->isSound())
            result.affine.reset();
    }
    return result;
}

Metadata Metadata::cut(const Position& first, const Axes& lengths,
                       const Calibration& calibration) const
{
    Metadata result = mapped({.origin = {0, 0, double(first.z)}}, calibration);
    keepRange(result.channels, first.c, lengths.c);
    keepRange(result.times, first.t, lengths.t);
    return result;
}

void Metadata::fitTo(const Axes& axes)
{
    const auto isFinite = [](double value) { return std::isfinite(value); };
    if (std::ssize(channels) != axes.c || std::ranges::count(channels, Channel()) == axes.c)
        channels.clear();
    if (std::ssize(times) != axes.t || !std::ranges::all_of(times, isFinite))
        times.clear();
    if (affine && !affine->isSound())
        affine.reset();
    if (!std::ranges::all_of(origin, isFinite))
        origin = {};
}

Channel Metadata::channel(int index) const
{
    return index < std::ssize(channels) ? channels[index] : Channel();
}

bool Metadata::hasColours() const
{
    return std::ranges::any_of(channels, [](const Channel& own) { return own.colour.has_value(); });
}

std::uint32_t Metadata::colourOf(int index, int channelCount) const
{
    constexpr std::uint32_t white = 0xFFFFFF;
    return channel(index).colour.value_or(
        channelCount == 1 ? white : channelTints[index % channelTints.size()]);
}

std::uint32_t Metadata::tintOf(int index, int channelCount) const
{
    const auto stated = channel(index).colour;
    const bool areAlike = std::ranges::count(channels, stated, &Channel::colour) == channelCount;
    if (areAlike && channelCount > 1) {
        if (const std::vector<std::uint32_t> tints = tintsByWavelength(channels);
            index < std::ssize(tints))
            return tints[index];
    }
    return areAlike || stated == 0U ? Metadata().colourOf(index, channelCount)
                                    : colourOf(index, channelCount);
}

// The closest pair of an axis and a direction goes first, so that no direction is taken twice.
bool keepsSides(const Geometry& result)
{
    const auto& sides = result.sides;
    return sides[0][0] > 0 && sides[0][1] == 0 && sides[1][1] > 0 && sides[2][2] >= 0;
}

std::string facingOf(const Affine& affine)
{
    std::string letters(3, ' ');
    std::array<bool, 3> isTaken{};
    for (int round = 0; round < 3; ++round) {
        std::tuple<double, int, int> closest{-1, 0, 0};
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < 3 && letters[axis] == ' '; ++i) {
                const double cosine = std::abs(affine.sides[axis][i]) / affine.sideLength(axis);
                closest = isTaken[i] ? closest : std::max(closest, {cosine, axis, i});
            }
        }
        const auto [cosine, axis, i] = closest;
        letters[axis] = (affine.sides[axis][i] > 0 ? "RAS" : "LPI")[i];
        isTaken[i] = true;
    }
    return letters;
}

std::string colourText(std::uint32_t colour)
{
    return fmt::format("#{:06X}", colour);
}

std::optional<std::uint32_t> parseColour(const std::string& text)
{
    static const QRegularExpression digits("^#?([[:xdigit:]]{6})$");
    const auto found = digits.match(QString::fromStdString(text));
    return found.hasMatch() ? std::optional(found.captured(1).toUInt(nullptr, 16)) : std::nullopt;
}

double intervalOf(const std::vector<double>& times)
{
    constexpr double jitter = 0.1; // Of an interval. Clocks tick, and cameras are not punctual.
    if (times.size() < 2)
        return 0;
    const double mean = (times.back() - times.front()) / double(times.size() - 1);
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (!(std::abs(times[i] - times[i - 1] - mean) <= jitter * mean))
            return 0;
    }
    return mean;
}

} // namespace slicewise
