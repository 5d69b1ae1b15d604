// The axes that microscopes' programs state in tags of their own.

#include "app/formats/common/units.h"
#include "app/formats/tiff/tiff_conventions.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace slicewise {
namespace {

void addAxis(Acquisition& acquisition, char letter, std::int64_t length)
{
    acquisition.pages.letters += letter;
    acquisition.pages.lengths.push_back(std::max<std::int64_t>(length, 1));
}

void addOpenAxis(Acquisition& acquisition, char letter)
{
    acquisition.pages.letters += letter;
    acquisition.pages.lengths.push_back(0);
}

// A page has all channels as its samples.
Acquisition readLsm(const TiffTags& tags)
{
    enum Field { Size = 4, Z = 16, Time = 24, Voxel = 40, Scan = 88, Interval = 112, Places = 264 };
    if (tags.file().size() > UINT32_MAX)
        tags.file().fail("it is a Zeiss LSM file of over 4 GB, whose offsets wrap round");
    std::string header = tags.bytes(ZeissLsm, Places + 8);
    header.resize(std::min<std::size_t>(header.size(), tags.numberIn<std::uint32_t>(header, Size)));
    const auto count = [&](int at) { return std::max(1, tags.numberIn<std::int32_t>(header, at)); };
    const auto side = [&](int axis) {
        return 1e6 * tags.numberIn<double>(header, Voxel + 8 * axis);
    };
    // In scans along a line, the rows of a page are steps in depth or in time.
    const int scan = tags.numberIn<std::uint16_t>(header, Scan);
    const bool rowsAreDepths = scan == 1 || scan == 4 || scan == 8 || scan == 9;
    const bool rowsAreTimes = scan == 2 || scan == 5 || scan == 10;

    Acquisition lsm;
    addAxis(lsm, 'p', std::int64_t(count(Places)) * count(Places + 4));
    addAxis(lsm, 't', rowsAreTimes ? 1 : count(Time));
    addAxis(lsm, 'z', rowsAreDepths ? 1 : count(Z));
    lsm.calibration = {side(0), rowsAreTimes ? 0 : side(rowsAreDepths ? 2 : 1),
                       rowsAreDepths || count(Z) == 1 ? 0 : side(2), "µm",
                       rowsAreTimes ? 0 : tags.numberIn<double>(header, Interval)};
    return lsm;
}

// ScanImage's settings are lines of MATLAB, whose names have changed from version to version.
Acquisition readScanImage(const TiffTags& tags, const QString& settings)
{
    const auto text = [&](const char* names) {
        return capturedBy(QString(R"(\.(?:%1) ?= ?([^\r\n]*))").arg(names), settings).trimmed();
    };
    const auto number = [&](const char* names) { return text(names).toDouble(); };
    const auto count = [&](const char* names) { return std::max(1, text(names).toInt()); };
    const auto isOn = [&](const char* names) {
        return text(names) == "true" || text(names) == "1";
    };
    const QJsonValue regions = QJsonDocument::fromJson(
        tags.text(TIFFTAG_ARTIST).toLatin1())["RoiGroups"]["imagingRoiGroup"]["rois"];
    if (isOn("mroiEnable") && regions.toArray().size() > 1)
        tags.file().fail("it is a ScanImage file whose pages hold several regions (mROI)");

    const auto listed = text("channelSave|channelsSave").count(QRegularExpression(R"(\b\d+\b)"));
    const bool hasStack = text(R"(hStackManager\.enable)") != "false";
    const int slices = !hasStack ? 1
                       : text("actualNumSlices").isEmpty()
                           ? count("numSlices|stackNumSlices|numberOfZSlices")
                           : count("actualNumSlices");
    const int averaged = count("logAverageFactor|acqNumAveragedFrames|numAvgFramesSave");
    const int repeats = count("framesPerSlice|acqNumFrames|numberOfFrames") / averaged;
    const bool isFast = text("stackMode").isEmpty() ? isOn(R"(hFastZ\.enable|fastZEnable)")
                                                    : text("stackMode").contains("fast");
    Acquisition scan;
    addOpenAxis(scan, 't');
    if (slices > 1 && isFast) {
        const int extra =
            std::max(count("numFramesPerVolumeWithFlyback") - slices * repeats,
                     isOn("discardFlybackFrames|fastZDiscardFlybackFrames")
                         ? text("numDiscardFlybackFrames|fastZNumDiscardFrames").toInt()
                         : 0);
        // Before version 2020, a fast stack took one frame of each slice whatever the setting.
        const int taken = text("stackMode").isEmpty() ? 1 : std::max(1, repeats);
        if (extra % taken != 0)
            tags.file().fail(
                "it is a fast ScanImage stack with repeated slices and flyback frames");
        addAxis(scan, 'z', std::int64_t(slices) + extra / taken);
        addAxis(scan, 't', taken);
        scan.slicesKept = extra > 0 ? slices : 0;
        scan.calibration.seconds = taken > 1 ? 0 : 1 / number("scanVolumeRate");
    } else if (slices > 1) {
        addAxis(scan, 'z', slices);
        addAxis(scan, 't', repeats);
    } else {
        scan.calibration.seconds = averaged / number("scanFrameRate|frameRate");
    }
    addAxis(scan, 'c', listed > 0 ? listed : count("numberOfChannelsSave"));
    if (slices > 1) {
        scan.calibration.z = std::abs(number("actualStackZStepSize|stackZStepSize|zStepSize"));
        scan.calibration.unit = "µm";
    }
    return scan;
}

Acquisition readFluoView(const TiffTags& tags)
{
    enum Field { First = 284, EachBytes = 100, Size = 16, Step = 28, Unit = 36 };
    constexpr int dimensions = 10;
    const std::string header = tags.bytes(FluoViewHeader, First + dimensions * EachBytes);
    Acquisition view;
    view.calibration.unit = "µm";
    for (int i = dimensions - 1; i >= 0; --i) {
        const std::string entry =
            header.substr(std::min<std::size_t>(First + i * EachBytes, header.size()), EachBytes);
        if (entry.size() < EachBytes)
            continue;
        const QString name = QString::fromLatin1(entry.c_str()).toUpper();
        const std::string unit = QString::fromLatin1(entry.c_str() + Unit).toStdString();
        const double step = std::abs(tags.numberIn<double>(entry, Step));
        const char letter = name == "Z"                            ? 'z'
                            : name == "T" || name == "TIME"        ? 't'
                            : name == "CH" || name == "WAVELENGTH" ? 'c'
                                                                   : 'p';
        if (i < 2 || letter == 'z') {
            Calibration& voxel = view.calibration;
            (i == 0 ? voxel.x : i == 1 ? voxel.y : voxel.z) = step * lengthOf(unit, "µm");
        } else if (letter == 't') {
            view.calibration.seconds = step * secondsIn(unit);
        }
        if (i >= 2)
            addAxis(view, letter, tags.numberIn<std::int32_t>(entry, Size));
    }
    return view;
}

// An STK has one page, and a tag with an entry for each plane.
Acquisition readMetaMorph(const TiffTags& tags)
{
    enum Setting { IsCalibrated = 3, PixelWidth, PixelHeight, UnitName };
    enum Field { Distance = 0, Day = 8, Milliseconds = 12, EachBytes = 24 };
    const auto word = [](std::string_view bytes, std::size_t at) {
        return numberAt<std::uint32_t>(bytes, at);
    };
    const auto fraction = [&](std::string_view bytes, std::size_t at) {
        return std::abs(double(numberAt<std::int32_t>(bytes, at)))
               / std::max(1U, word(bytes, at + 4));
    };
    Acquisition stack;
    stack.planesInFirstPage = static_cast<int>(
        std::clamp<std::uint64_t>(tags.count(MetaMorphPlanes), 1, std::numeric_limits<int>::max()));
    const std::string settings = tags.bytes(MetaMorphSettings, 8 * tags.count(MetaMorphSettings));
    std::map<std::uint32_t, std::uint32_t> values;
    for (std::size_t at = 0; at < settings.size(); at += 8)
        values[word(settings, at)] = word(settings, at + 4);
    const std::string planes = tags.bytes(MetaMorphPlanes, 2 * EachBytes);
    const double distance = fraction(planes, Distance);
    if (values[IsCalibrated] != 0) {
        const auto dataOf = [&](Setting setting) {
            return tags.file().textUpTo(values[setting], 64);
        };
        const std::string unit = dataOf(UnitName) + std::string(5, '\0');
        stack.calibration = {fraction(dataOf(PixelWidth), 0), fraction(dataOf(PixelHeight), 0), 0,
                             usualUnit(QString::fromLatin1(unit.c_str() + 4).toStdString())};
        stack.calibration.z = distance * lengthOf("µm", stack.calibration.unit);
    }
    const auto timeOf = [&](int plane) {
        return 86400.0 * word(planes, plane * EachBytes + Day)
               + 1e-3 * word(planes, plane * EachBytes + Milliseconds);
    };
    const bool isMovie = stack.planesInFirstPage > 1 && distance == 0 && timeOf(1) > timeOf(0);
    if (stack.planesInFirstPage > 1)
        addAxis(stack, isMovie ? 't' : 'z', stack.planesInFirstPage);
    return stack;
}

// Olympus lists the axes in the section [Dimension], the slowest first.
Acquisition readOlympus(const TiffTags& tags)
{
    Acquisition sis;
    const QString section = capturedBy(R"(^\[Dimension\]([^\[]*))", tags.text(OlympusIni));
    for (const auto& line : QRegularExpression(R"((\w+)=(\d+))").globalMatch(section)) {
        const QString name = line.captured(1);
        addAxis(sis,
                name == "Band"   ? 'c'
                : name == "Time" ? 't'
                : name == "Z"    ? 'z'
                                 : 'p',
                line.captured(2).toInt());
    }
    return sis;
}

void refuseUnsupported(const TiffTags& tags)
{
    constexpr std::uint32_t ndTiffMark = 483729;
    constexpr std::uint32_t indexMapMark = 54773648;
    const InputFile& file = tags.file();
    const auto mark = tags.numberIn<std::uint32_t>(file.textUpTo(8, 4), 0);
    const QString description = tags.text(TIFFTAG_IMAGEDESCRIPTION);
    const int photometric = tags.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (tags.has(MicroManager) && mark == ndTiffMark)
        file.fail("it is part of a Micro-Manager NDTiff data set, whose index is not supported");
    if (tags.has(MicroManager) && mark == indexMapMark && description.trimmed().isEmpty())
        file.fail("it is a Micro-Manager stack that was never closed, and lacks its OME metadata");
    if (tags.has(TIFFTAG_DNGVERSION) || photometric == PHOTOMETRIC_CFA)
        file.fail(
            "it is a camera's raw picture (DNG or CFA), whose colour mosaic is not supported");
    if (tags.has(TIFFTAG_SUBIFD)
        && tags.tiff().field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) == FILETYPE_REDUCEDIMAGE
        && TIFFLastDirectory(tags.tiff().get()))
        file.fail("its page is a preview of a picture in a SubIFD, as in TIFF/EP and raw files");
}

} // namespace

std::optional<Acquisition> acquisitionOf(const TiffTags& tags)
{
    refuseUnsupported(tags);
    const QString software = tags.text(TIFFTAG_SOFTWARE);
    const QString description = tags.text(TIFFTAG_IMAGEDESCRIPTION);
    if (tags.has(ZeissLsm))
        return readLsm(tags);
    if (software.startsWith("SI."))
        return readScanImage(tags, software);
    if (description.startsWith("state.") || description.contains("scanimage.SI"))
        return readScanImage(tags, description);
    if (tags.has(FluoViewHeader))
        return readFluoView(tags);
    if (tags.has(MetaMorphPlanes))
        return readMetaMorph(tags);
    if (tags.has(OlympusIni))
        return readOlympus(tags);
    if (software.startsWith("PerkinElmer-QPI") || software.startsWith("IndicaLabsImageWriter"))
        return Acquisition{{{0}, "c"}};
    return std::nullopt;
}

bool isWholeSlide(const TiffTags& tags)
{
    static const QRegularExpression scanners(
        "^(PerkinElmer-QPI|IndicaLabs|Philips DP|ScanOutputManager|Ventana)");
    const QString description = tags.text(TIFFTAG_IMAGEDESCRIPTION).trimmed();
    return tags.has(Hamamatsu) || description.startsWith("Aperio ")
           || description.endsWith("</scn>") || tags.text(TIFFTAG_SOFTWARE).contains(scanners);
}

} // namespace slicewise
