#include "app/io/input_text.h"

#include "gpu/core/number_text.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

std::optional<RawLayout> rawLayoutIn(const std::string& text)
{
    auto parts = splitText(text, ":");
    RawLayout layout;
    layout.isBigEndian = parts.back() == "be";
    if (parts.size() > 2 && (layout.isBigEndian || parts.back() == "le"))
        parts.pop_back();
    const auto sides = splitText(parts[0], "xX");
    if (parts.size() < 2 || parts.size() > 3 || sides.size() != 3)
        return std::nullopt;
    const auto type = pixelTypeNames.find(parts[1]);
    const auto offset = parseNumber<std::uint64_t>(parts.size() > 2 ? parts[2] : "0");
    layout.width = parseNumber<int>(sides[0]).value_or(0);
    layout.height = parseNumber<int>(sides[1]).value_or(0);
    layout.planes = parseNumber<int>(sides[2]).value_or(0);
    if (!type || !offset || layout.width < 1 || layout.height < 1 || layout.planes < 1)
        return std::nullopt;
    layout.type = *type;
    layout.offset = *offset;
    return layout;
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
    const auto ends = splitText(text, ":");
    const auto isValid = [](auto end) { return end.empty() || parseNumber<int>(end) >= 0; };
    if (ends.size() != 2 || !isValid(ends[0]) || !isValid(ends[1])) {
        throw UsageError(fmt::format(
            "{} needs A:B, counted from 0, such as 0:10 or 5:, not \"{}\".", option, text));
    }
    return {parseNumber<int>(ends[0]), parseNumber<int>(ends[1])};
}

RawLayout parseRawLayout(const std::string& text)
{
    if (const auto layout = rawLayoutIn(text))
        return *layout;
    throw UsageError(fmt::format("--raw needs WxHxN:TYPE[:OFFSET][:be], such as "
                                 "512x512x100:uint16, not \"{}\". TYPE is one of {}.",
                                 text, pixelTypeNames.joined(", ")));
}

JoinAxis parseJoinAxis(const std::string& text)
{
    if (const auto axis = joinAxisNames.find(text))
        return *axis;
    throw UsageError(
        fmt::format("--join cannot be \"{}\". Choose from {}.", text, joinAxisNames.joined(", ")));
}

} // namespace

int parseIndex(const std::string& option, const std::string& text)
{
    const int index = parseNumber<int>(splitText(text, "")[0]).value_or(-1);
    if (index < 0)
        throw UsageError(fmt::format("{} needs a number from 0 up, not \"{}\".", option, text));
    return index;
}

void setInputOption(Input& input, const std::string& option, const std::string& text)
{
    if (option == "--variable")
        input.options.variable = text;
    else if (option == "--axes")
        input.options.axes = text;
    else if (option == "--raw")
        input.options.raw = parseRawLayout(text);
    else if (option == "--join")
        input.options.join = parseJoinAxis(text);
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
    const auto& [variable, axes, raw, join] = input.options;
    const auto& [channel, frames, slices, z] = input.selection;
    add("--variable", variable);
    add("--axes", axes);
    add("--raw", raw ? rawText(*raw) : "");
    add("--join", join ? joinAxisNames.nameOf(*join) : "");
    add("--channel", channel ? std::to_string(*channel) : "");
    add("--frames", rangeText(frames));
    add("--z", rangeText(z));
    add("--slices", rangeText(slices));
    return given;
}

} // namespace slicewise
