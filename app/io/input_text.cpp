#include "app/io/input_text.h"

#include "app/io/letters.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"

#include <fmt/core.h>

#include <filesystem>

namespace slicewise {
namespace {

constexpr int largestIndex = std::numeric_limits<int>::max();

std::optional<int> indexIn(std::string_view text)
{
    const auto index = typedWhole(text, 0, largestIndex);
    return index ? std::optional(static_cast<int>(*index)) : std::nullopt;
}

std::optional<RawLayout> rawLayoutIn(const std::string& text)
{
    constexpr Names<bool, 2> bigEndianNames{{{
        {true, "be", {"ieee-be", "big"}},
        {false, "le", {"ieee-le", "little"}},
    }}};
    auto parts = splitText(text, ":");
    const auto isBigEndian = bigEndianNames.find(parts.back());
    if (parts.size() > 2 && isBigEndian.has_value())
        parts.pop_back();
    const auto sides = typedSides(parts[0], largestIndex);
    if (parts.size() < 2 || parts.size() > 3 || sides.size() != 3)
        return std::nullopt;
    const auto type = pixelTypeNames.find(parts[1]);
    const auto offset =
        typedWhole(parts.size() > 2 ? parts[2] : "0", 0, std::numeric_limits<std::int64_t>::max());
    if (!type || !offset)
        return std::nullopt;
    return RawLayout{sides[0],
                     sides[1],
                     sides[2],
                     *type,
                     static_cast<std::uint64_t>(*offset),
                     isBigEndian.value_or(false)};
}

std::string rangeText(const IndexRange& range)
{
    const auto end = [](std::optional<int> index) { return index ? std::to_string(*index) : ""; };
    return range == IndexRange() ? "" : end(range.begin) + ":" + end(range.end);
}

std::string rawText(const RawLayout& raw)
{
    return fmt::format("{}x{}x{}:{}:{}{}", raw.width, raw.height, raw.planes,
                       pixelTypeNames.nameOf(raw.type), raw.offset, raw.isBigEndian ? ":be" : "");
}

IndexRange parseRange(const std::string& option, const std::string& text)
{
    const std::string plain = plainText(text);
    const auto ends = splitText(plain, ":");
    const auto isValid = [](auto end) { return end.empty() || indexIn(end).has_value(); };
    if (ends.size() != 2 || !isValid(ends[0]) || !isValid(ends[1])) {
        throw UsageError(fmt::format(
            "{} needs A:B, counted from 0, such as 0:10 or 5:, not \"{}\".", option, text));
    }
    return {indexIn(ends[0]), indexIn(ends[1])};
}

RawLayout parseRawLayout(const std::string& text)
{
    if (const auto layout = rawLayoutIn(plainText(text)))
        return *layout;
    throw UsageError(fmt::format("--raw needs WxHxN:TYPE[:OFFSET][:be], such as "
                                 "512x512x100:uint16, not \"{}\". TYPE is one of {}.",
                                 text, pixelTypeNames.joined(", ")));
}

JoinAxis parseJoinAxis(const std::string& text)
{
    if (const auto axis = joinAxisNames.find(plainText(text)))
        return *axis;
    throw UsageError(
        fmt::format("--join cannot be \"{}\". Choose from {}.", text, joinAxisNames.joined(", ")));
}

double parseInterval(const std::string& text)
{
    constexpr double longest = 1e9;
    std::string number = lowered(plainText(text));
    double unit = 1;
    for (const auto& [name, seconds] :
         {std::pair("ms", 1e-3), {"s", 1}, {"min", 60}, {"h", 3600}}) {
        if (number.ends_with(name)) {
            number = number.substr(0, number.rfind(name));
            unit = seconds;
            break;
        }
    }
    const double seconds = typedNumber(number, Percent::Refused).value_or(0) * unit;
    if (!(seconds > 0 && seconds <= longest)) {
        throw UsageError(fmt::format("--interval needs a time above 0, such as 0.5, 40ms or 2min, "
                                     "not \"{}\".",
                                     text));
    }
    return seconds;
}

} // namespace

int parseIndex(const std::string& option, const std::string& text)
{
    const int index = indexIn(text).value_or(-1);
    if (index < 0)
        throw UsageError(fmt::format("{} needs a number from 0 up, not \"{}\".", option, text));
    return index;
}

bool isSample(std::string_view path)
{
    return path.starts_with("sample:");
}

std::string typedInput(const std::string& typed)
{
    const std::string plain = lowered(plainText(typed));
    std::error_code missing;
    return isSample(plain) && !std::filesystem::exists(typed, missing) ? plain : typed;
}

void setInputOption(Input& input, const std::string& option, const std::string& text)
{
    if (option == "--variable")
        input.options.variable = text;
    else if (option == "--axes")
        input.options.axes = lowered(plainText(text));
    else if (option == "--raw")
        input.options.raw = parseRawLayout(text);
    else if (option == "--join")
        input.options.join = parseJoinAxis(text);
    else if (option == "--level")
        input.options.level = parseIndex(option, text);
    else if (option == "--voxel")
        input.voxel = parseVoxelSize(text);
    else if (option == "--interval")
        input.interval = parseInterval(text);
    else if (option == "--hyperstack")
        input.hyperstack = lowered(plainText(text));
    else if (option == "--channel")
        input.selection.channel = parseIndex(option, text);
    else if (option == "--frames")
        input.selection.frames = parseRange(option, text);
    else if (option == "--z")
        input.selection.z = parseRange(option, text);
    else if (option == "--slices")
        input.selection.slices = parseRange(option, text);
    else
        throw UsageError(fmt::format("There is no option {}.", option));
}

std::vector<std::pair<std::string, std::string>> inputOptionsOf(const Input& input)
{
    std::vector<std::pair<std::string, std::string>> given;
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty())
            given.emplace_back(option, value);
    };
    const auto& [variable, axes, raw, join, level] = input.options;
    const auto& [channel, frames, slices, z] = input.selection;
    add("--variable", variable);
    add("--axes", axes);
    add("--raw", raw ? rawText(*raw) : "");
    add("--join", join ? joinAxisNames.nameOf(*join) : "");
    add("--level", level > 0 ? std::to_string(level) : "");
    add("--voxel", input.voxel ? voxelOptionText(*input.voxel) : "");
    add("--interval", input.interval ? exactText(*input.interval) : "");
    add("--hyperstack", input.hyperstack);
    add("--channel", channel ? std::to_string(*channel) : "");
    add("--frames", rangeText(frames));
    add("--z", rangeText(z));
    add("--slices", rangeText(slices));
    return given;
}

} // namespace slicewise
