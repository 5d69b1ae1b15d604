#include "app/io/imagej_description.h"

#include "gpu/core/number_text.h"

#include <QString>
#include <fmt/core.h>

#include <cmath>
#include <map>

namespace slicewise {
namespace {

// The text is ASCII, with other characters as Java writes them: \u00B5.
std::string unescaped(std::string_view text)
{
    QString unit = QString::fromUtf8(text.data(), std::ssize(text));
    if (unit.contains(QChar::ReplacementCharacter))
        unit = QString::fromLatin1(text.data(), std::ssize(text));
    for (qsizetype at = 0; (at = unit.indexOf("\\u", at)) >= 0; ++at)
        unit.replace(at, 6, QChar(unit.mid(at + 2, 4).toUShort(nullptr, 16)));
    return unit == "um" || unit.startsWith("micron") ? "µm" : unit.toStdString();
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

// How many of the one make the other, or 0 if that is not known.
double unitsIn(const std::string& other, const std::string& unit)
{
    static const std::map<std::string, double> nanometres{
        {"Å", 0.1}, {"nm", 1}, {"µm", 1e3}, {"mm", 1e6}, {"cm", 1e7}, {"inch", 2.54e7}, {"m", 1e9}};
    if (other.empty() || other == unit)
        return 1;
    return nanometres.contains(other) && nanometres.contains(unit)
               ? nanometres.at(other) / nanometres.at(unit)
               : 0;
}

double secondsIn(std::string_view unit)
{
    return unit == "ms" || unit == "msec" ? 1e-3
           : unit == "us"                 ? 1e-6
           : unit == "min"                ? 60
           : unit.starts_with('h')        ? 3600
                                          : 1;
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
    const auto inUnit = [&](const char* key) { return unitsIn(unescaped(entries[key]), unit); };
    if (isCalibrated && count("slices") > 1) // ImageJ leaves out a spacing of 1.
        entries.try_emplace("spacing", "1");
    return {{count("images"),
             {count("channels"), count("slices"), count("frames")},
             {0, 0, size("spacing") * inUnit("zunit"), unit,
              size("finterval") * secondsIn(entries["tunit"])},
             inUnit("yunit"),
             !entries["cf"].empty()}};
}

std::string imageJText(const Axes& axes, const Calibration& calibration)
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
    add(axes.c > 1, "mode", "grayscale");
    add(calibration.hasSize() && !calibration.unit.empty(), "unit", escaped(calibration.unit));
    add(calibration.z > 0, "spacing", calibration.z);
    add(calibration.seconds > 0, "finterval", calibration.seconds);
    return text;
}

} // namespace slicewise
