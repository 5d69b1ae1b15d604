#include "app/formats/common/units.h"
#include "app/formats/tiff/tiff_conventions.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

Calibration inMicrons(double width, double height, const std::string& unit)
{
    const double factor = lengthOf(unit, "µm");
    return {width * factor, (height > 0 ? height : width) * factor, 0, "µm"};
}

// For texts with a line such as "PixelWidth=3.4e-9".
Calibration statedIn(const QString& text, const char* width, const char* height, const char* unit)
{
    const auto valueOf = [&](const char* key) {
        return capturedBy(QString(R"(%1\s*([-+.\deE]+))").arg(key), text).toDouble();
    };
    return inMicrons(valueOf(width), valueOf(height), unit);
}

Calibration zeissSemSize(const QString& text)
{
    // Where a file has both, the second is the size on the microscope's screen.
    for (const char* key : {"AP_IMAGE_PIXEL_SIZE", "AP_PIXEL_SIZE"}) {
        const QStringList words =
            capturedBy(QString(R"(^%1\s+[^=]*=([^\r\n]*))").arg(key), text).simplified().split(' ');
        if (words.size() == 2)
            return inMicrons(words[0].toDouble(), 0, words[1].toStdString());
    }
    return {};
}

Calibration olympusSize(const TiffTags& tags)
{
    enum Field { Count = 58, Entries = 60, Exponent = 10, Width = 12, Height = 20 };
    const std::string header = tags.bytes(OlympusSis, 1024);
    for (int i = 0; i < numberAt<std::uint16_t>(header, Count); ++i) {
        if (numberAt<std::int16_t>(header, Entries + 8 * i) != 1)
            continue;
        const std::string scale =
            tags.file().textUpTo(numberAt<std::uint32_t>(header, Entries + 8 * i + 4), 32);
        const double metres = std::pow(10.0, numberAt<std::int16_t>(scale, Exponent));
        return inMicrons(metres * numberAt<double>(scale, Width),
                         metres * numberAt<double>(scale, Height), "m");
    }
    return {};
}

Calibration metaSeriesSize(const QString& xml)
{
    const auto valueOf = [&](const char* key) {
        return capturedBy(QString(R"re(id="spatial-calibration-%1"[^>]*value="([^"]*))re").arg(key),
                          xml);
    };
    if (valueOf("state") != "on")
        return {};
    return inMicrons(valueOf("x").toDouble(), valueOf("y").toDouble(),
                     valueOf("units").toStdString());
}

Calibration nihImageSize(const TiffTags& tags)
{
    enum Field { PixelsPerUnit = 160, Unit = 172, Aspect = 272, FirstUnit = 5 };
    constexpr std::array units{"nm", "µm", "mm", "cm", "m", "km", "inch"};
    const std::string header = tags.bytes(NihImage, 512);
    const std::size_t unit = tags.numberIn<std::uint16_t>(header, Unit) - FirstUnit;
    const double width = 1 / tags.numberIn<double>(header, PixelsPerUnit);
    if (unit >= units.size())
        return {};
    return inMicrons(width, width / tags.numberIn<float>(header, Aspect), units[unit]);
}

Calibration geoSize(const TiffTags& tags)
{
    enum Key { Model = 1024, LinearUnits = 3076 };
    enum Value { Geographic = 2, Metre = 9001, Foot = 9002, SurveyFoot = 9003 };
    const std::string directory = tags.bytes(GeoKeys);
    std::map<int, int> keys;
    for (std::size_t at = 8; at < directory.size(); at += 8)
        keys[tags.numberIn<std::uint16_t>(directory, at)] =
            tags.numberIn<std::uint16_t>(directory, at + 6);
    const auto sideOf = [&](int axis) {
        return tags.has(GeoPixelScale)
                   ? std::abs(tags.number<double>(GeoPixelScale, axis))
                   : std::hypot(tags.number<double>(GeoTransformation, axis),
                                tags.number<double>(GeoTransformation, 4 + axis));
    };
    const int units = keys[LinearUnits];
    return {sideOf(0), sideOf(1), 0,
            keys[Model] == Geographic              ? "degree"
            : units == Metre                       ? "m"
            : units == Foot || units == SurveyFoot ? "ft"
                                                   : ""};
}

// Nothing unless the file is an instrument's, whose resolution is that of a screen or a printer.
std::optional<Calibration> instrumentsSize(const TiffTags& tags)
{
    const QString description = tags.text(TIFFTAG_IMAGEDESCRIPTION);
    if (tags.has(FeiHelios) || tags.has(FeiSfeg))
        return statedIn(tags.text(FeiHelios) + tags.text(FeiSfeg),
                        "^PixelWidth=", "^PixelHeight=", "m");
    if (tags.has(ZeissSem))
        return zeissSemSize(tags.text(ZeissSem));
    if (tags.has(Tescan)) // The tag's text follows a preview's bytes.
        return statedIn(QString::fromLatin1(QByteArray::fromStdString(tags.bytes(Tescan))),
                        "PixelSizeX=", "PixelSizeY=", "m");
    if (tags.has(OlympusSis))
        return olympusSize(tags);
    if (tags.has(NihImage))
        return nihImageSize(tags);
    if (tags.has(Tvips)) {
        enum Field { Width = 2724, Height = 2728 };
        const std::string header = tags.bytes(Tvips, Height + 4);
        if (tags.numberIn<std::int32_t>(header, 0) != 2) // Version 1 has only the camera's.
            return Calibration();
        return inMicrons(tags.numberIn<float>(header, Width), tags.numberIn<float>(header, Height),
                         "nm");
    }
    if (tags.has(GeoPixelScale) || tags.has(GeoTransformation))
        return geoSize(tags);
    if (description.startsWith("<MetaData>"))
        return metaSeriesSize(description);
    if (description.startsWith("Aperio "))
        return statedIn(description, "MPP =", "MPP =", "µm");
    if (description.startsWith("# Pixel_size"))
        return statedIn(description, "Pixel_size", " m x", "m");
    return std::nullopt;
}

// Programs write a screen's resolution where they know none.
bool isOfAScreen(double perInch)
{
    return std::ranges::any_of(std::array{72.0, 96.0},
                               [&](double usual) { return std::abs(perInch - usual) < 0.5; });
}

Calibration resolutionsSize(const TiffTags& tags, const std::optional<ImageJDescription>& imageJ)
{
    constexpr std::array units{"inch", "", "inch", "cm", "mm", "µm"}; // tifffile adds the last two.
    const std::size_t number = tags.number<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    const std::string unit = number < units.size() ? units[number] : "";
    const double across = tags.tiff().field(TIFFTAG_XRESOLUTION, 0.0F);
    const double down = tags.tiff().field(TIFFTAG_YRESOLUTION, static_cast<float>(across));
    if (!(across > 0 && down > 0))
        return {};
    const bool isOwn =
        !unit.empty() && across != 1 && !isOfAScreen(across * lengthOf("inch", unit));
    if (imageJ && !imageJ->calibration.unit.empty()) {
        // Inches are what many libraries write unasked, so they count only at a microscope's scale.
        constexpr double finestPrint = 1200;
        const double factor = lengthOf(unit, imageJ->calibration.unit);
        if (factor > 0 && isOwn && number != 0 && (unit != "inch" || across > finestPrint))
            return {factor / across, factor / down, 0, imageJ->calibration.unit};
        return {1 / across, imageJ->yUnit / down, 0, imageJ->calibration.unit};
    }
    if (imageJ && (number == 0 || unit.empty()))
        return across == 1 ? Calibration() : Calibration{1 / across, 1 / down};
    static const QRegularExpression electronMicroscopes("JEOL|Hitachi|Tescan|Phenom|\\bFEI\\b",
                                                        QRegularExpression::CaseInsensitiveOption);
    if (!isOwn || (unit == "inch" && tags.text(TIFFTAG_MAKE).contains(electronMicroscopes)))
        return {};
    return {1 / across, 1 / down, 0, unit};
}

} // namespace

Calibration pixelSizeOf(const TiffTags& tags, const std::optional<ImageJDescription>& imageJ)
{
    const std::optional<Calibration> own = instrumentsSize(tags);
    return own ? *own : resolutionsSize(tags, imageJ);
}

} // namespace slicewise
