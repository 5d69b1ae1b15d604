#include "app/formats/tiff/imagej_description.h"

#include "app/formats/common/units.h"
#include "gpu/core/number_text.h"

#include <QString>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace slicewise {
namespace {

// ImageJ reads a description as Java properties: Latin-1, with any character also as in \u00B5.
std::string unescaped(std::string_view text)
{
    QString unit = QString::fromLatin1(text.data(), std::ssize(text));
    for (qsizetype at = 0; (at = unit.indexOf("\\u", at)) >= 0; ++at)
        unit.replace(at, 6, QChar(unit.mid(at + 2, 4).toUShort(nullptr, 16)));
    return usualUnit(unit.toStdString());
}

std::string escaped(const std::string& text)
{
    std::string ascii;
    for (const char16_t code : QString::fromStdString(text).toStdU16String()) {
        const bool isPlain = code >= ' ' && code < 0x7F && code != '\\' && code != '=';
        ascii += isPlain ? std::string(1, char(code)) : fmt::format("\\u{:04X}", unsigned(code));
    }
    return ascii;
}

} // namespace

std::optional<ImageJDescription> parseImageJ(std::string_view text)
{
    if (!text.starts_with("ImageJ=") && !text.starts_with("SCIFIO="))
        return std::nullopt;
    std::map<std::string_view, std::string_view> entries;
    for (const std::string_view line : splitText(text, "\r\n")) {
        if (const auto parts = splitText(line, "="); parts.size() == 2)
            entries[parts[0]] = parts[1];
    }
    const auto count = [&](const char* key) {
        return std::max(1, parseNumber<int>(entries[key]).value_or(1));
    };
    const auto size = [&](const char* key) {
        const double value = std::abs(parseNumber<double>(entries[key]).value_or(0));
        return std::isfinite(value) ? value : 0;
    };
    const bool isCalibrated = !entries["unit"].empty() && !entries["unit"].starts_with("pixel");
    const std::string unit = isCalibrated ? unescaped(entries["unit"]) : "";
    const auto inUnit = [&](const char* key) {
        return entries[key].empty() ? 1 : lengthOf(unescaped(entries[key]), unit);
    };
    if (isCalibrated && count("slices") > 1) // ImageJ leaves out a spacing of 1.
        entries.try_emplace("spacing", "1");
    const double second = entries["tunit"].empty() ? 1 : secondsIn(unescaped(entries["tunit"]));
    ImageJDescription description{
        count("images"),
        {count("channels"), count("slices"), count("frames")},
        {0, 0, size("spacing") * inUnit("zunit"), unit, size("finterval") * second},
        inUnit("yunit")};
    if (const auto function = parseNumber<int>(entries["cf"])) {
        ValueCalibration& values = description.values.emplace();
        values = {*function, {}, entries["zeroclip"] == "true"};
        for (int i = 0; const char* key : {"c0", "c1", "c2", "c3", "c4"})
            values.coefficients[i++] = parseNumber<double>(entries[key]).value_or(0);
    }
    if (const std::string_view order = entries["order"];
        std::ranges::is_permutation(order, description.order))
        description.order.assign(order.rbegin(), order.rend());
    return description;
}

std::string imageJText(const Axes& axes, const Calibration& calibration, bool isComposite)
{
    std::string text = fmt::format("ImageJ=1.11a\nimages={}\n", axes.c * axes.z * axes.t);
    const auto add = [&](bool isWanted, const char* key, const auto& value) {
        if (isWanted)
            text += fmt::format("{}={}\n", key, value);
    };
    add(axes.c > 1, "channels", axes.c);
    add(axes.z > 1, "slices", axes.z);
    add(axes.t > 1, "frames", axes.t);
    add(axes.c > 1 || axes.t > 1, "hyperstack", "true");
    add(axes.c > 1, "mode", isComposite ? "composite" : "grayscale");
    add(calibration.hasSize() && !calibration.unit.empty(), "unit", escaped(calibration.unit));
    // A spacing of 0 says that there is none, where leaving it out would say 1.
    add(calibration.z > 0 || (calibration.hasSize() && axes.z > 1), "spacing", calibration.z);
    add(calibration.seconds > 0, "finterval", calibration.seconds);
    return text;
}

} // namespace slicewise
