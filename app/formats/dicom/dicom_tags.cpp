// What a DICOM file's tags say about its values and the size of its pixels.

#include "app/formats/dicom/dicom_tags.h"

#include "app/formats/common/palette.h"
#include "app/formats/dicom/dicom_values.h"
#include "app/io/input.h"
#include "app/io/input_file.h"
#include "app/io/mapped_planes.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

using gdcm::DataSet;
using gdcm::Tag;

const Tag sliceThickness(0x0018, 0x0050);
const Tag spacingBetweenSlices(0x0018, 0x0088);
const Tag frameTime(0x0018, 0x1063);
const Tag imagerPixelSpacing(0x0018, 0x1164);
const Tag scannedPixelSpacing(0x0018, 0x2010);
const Tag ultrasoundRegions(0x0018, 0x6011);
const Tag photometricInterpretation(0x0028, 0x0004);
const Tag numberOfFrames(0x0028, 0x0008);
const Tag pixelSpacing(0x0028, 0x0030);
const Tag rescaleIntercept(0x0028, 0x1052);
const Tag rescaleSlope(0x0028, 0x1053);
const Tag modalityTable(0x0028, 0x3000);
const Tag tableDescriptor(0x0028, 0x3002);
const Tag tableData(0x0028, 0x3006);
const Tag pixelMeasures(0x0028, 0x9110);
const Tag frameWindow(0x0028, 0x9132);
const Tag windowCentre(0x0028, 0x1050);
const Tag windowWidth(0x0028, 0x1051);
const Tag valueTransformation(0x0028, 0x9145);
const Tag realWorldMapping(0x0040, 0x9096);
const Tag realWorldIntercept(0x0040, 0x9224);
const Tag realWorldSlope(0x0040, 0x9225);
const Tag presentationShape(0x2050, 0x0020);
const Tag imagePlanePixelSpacing(0x3002, 0x0011);
const Tag doseGridScaling(0x3004, 0x000E);

// A descriptor gives a table's length, where 0 stands for 65,536. Entries of 8 bits may take one
// byte or two.
std::vector<double> entriesOf(const DataSet& tags, const Tag& descriptor, const Tag& data)
{
    const auto stated =
        static_cast<std::size_t>(firstOr(binaryNumbersOf<std::uint16_t>(tags, descriptor), 0));
    const std::size_t length = stated == 0 ? 1 << 16 : stated;
    std::vector<double> entries = bytesOf(tags, data).size() < 2 * length
                                      ? binaryNumbersOf<std::uint8_t>(tags, data)
                                      : binaryNumbersOf<std::uint16_t>(tags, data);
    entries.resize(entries.size() < length ? 0 : length);
    return entries;
}

// Rows, then columns, in millimetres. Empty unless all regions that show lengths agree.
std::vector<double> ultrasoundSpacing(const DataSet& tags)
{
    constexpr int centimetres = 3;
    std::vector<double> spacing;
    for (const DataSet& region : itemsOf(tags, ultrasoundRegions)) {
        const auto side = [&](std::uint16_t unit, std::uint16_t step) {
            const bool isLength =
                firstOr(binaryNumbersOf<std::uint16_t>(region, {0x0018, unit}), 0) == centimetres;
            return isLength
                       ? 10 * std::abs(firstOr(binaryNumbersOf<double>(region, {0x0018, step}), 0))
                       : 0;
        };
        const std::vector own{side(0x6026, 0x602E), side(0x6024, 0x602C)};
        if (own[0] == 0 || own[1] == 0)
            continue;
        if (!spacing.empty() && own != spacing)
            return {};
        spacing = own;
    }
    return spacing;
}

} // namespace

std::vector<Rescale> rescalesOf(const DataSet& tags, int frames)
{
    if (!itemsOf(tags, modalityTable).empty())
        return std::vector<Rescale>(frames);
    const FrameTags byFrame(tags);
    const double dose = firstOr(numbersOf(tags, doseGridScaling), 1);
    const bool hasSlope = !byFrame.numbers(valueTransformation, rescaleSlope).empty();
    const std::vector<DataSet> mappings = itemsOf(tags, realWorldMapping);
    std::vector<Rescale> rescales;
    for (int frame = 0; frame < frames; ++frame) {
        Rescale own{firstOr(byFrame.numbers(valueTransformation, rescaleSlope, frame), dose),
                    firstOr(byFrame.numbers(valueTransformation, rescaleIntercept, frame), 0)};
        // The mapping is from stored values, so it counts only where no rescaling changes them.
        if (own == Rescale() && (mappings.empty() || !hasSlope)) {
            const DataSet mapping = mappings.empty()
                                        ? byFrame.holding(realWorldMapping, realWorldSlope, frame)
                                        : mappings[0];
            own = {firstOr(binaryNumbersOf<double>(mapping, realWorldSlope), 1),
                   firstOr(binaryNumbersOf<double>(mapping, realWorldIntercept), 0)};
        }
        rescales.push_back({own.slope == 0 ? 1 : own.slope, own.intercept});
    }
    return rescales;
}

NewSource withModalityTable(NewSource source, const DataSet& tags, const std::string& path)
{
    const std::vector<DataSet> tables = itemsOf(tags, modalityTable);
    if (tables.empty() || source->info().shape.samples > 1)
        return source;
    constexpr std::uint16_t pixelRepresentation = 0x0103;
    const std::vector<double> descriptor =
        imageNumberOf(tags, pixelRepresentation) == 1
            ? binaryNumbersOf<std::int16_t>(tables[0], tableDescriptor)
            : binaryNumbersOf<std::uint16_t>(tables[0], tableDescriptor);
    const std::vector<double> entries = entriesOf(tables[0], tableDescriptor, tableData);
    if (descriptor.size() != 3 || entries.empty())
        throw InputError(cannotRead(path, "its modality table is damaged"));
    return mapValues(std::move(source), PixelType::UInt16,
                     [entries, first = descriptor[1]](double stored) {
                         return entries[std::size_t(
                             std::clamp(stored - first, 0.0, double(entries.size() - 1)))];
                     });
}

bool hasRampPalette(const DataSet& tags)
{
    Palette palette;
    std::array<std::vector<double>, 3> colours;
    double brightest = 255;
    for (std::uint16_t i = 0; i < 3; ++i) {
        colours[i] = entriesOf(tags, Tag(0x0028, 0x1101 + i), Tag(0x0028, 0x1201 + i));
        if (colours[i].empty() || colours[i].size() != colours[0].size())
            return false;
        brightest = std::max(brightest, std::ranges::max(colours[i]));
    }
    for (std::size_t i = 0; i < colours[0].size(); ++i) {
        const auto level = [&](int colour) { return int(255 * colours[colour][i] / brightest); };
        palette.push_back({level(0), level(1), level(2)});
    }
    return kindOfPalette(palette) == PaletteKind::RisingRamp;
}

bool showsInverted(const DataSet& tags)
{
    return textOf(tags, photometricInterpretation) == "MONOCHROME1"
           || textOf(tags, presentationShape) == "INVERSE";
}

std::optional<std::array<double, 2>> windowOf(const DataSet& tags)
{
    const FrameTags byFrame(tags);
    const double centre = firstOr(byFrame.numbers(frameWindow, windowCentre), NAN);
    const double width = firstOr(byFrame.numbers(frameWindow, windowWidth), 0);
    if (!std::isfinite(centre + width) || width <= 0)
        return std::nullopt;
    return std::array{centre - width / 2, centre + width / 2};
}

Calibration calibrationOf(const DataSet& tags)
{
    const FrameTags byFrame(tags);
    std::vector<double> spacing = byFrame.numbers(pixelMeasures, pixelSpacing);
    for (const Tag& other : {imagerPixelSpacing, scannedPixelSpacing, imagePlanePixelSpacing}) {
        if (spacing.size() != 2)
            spacing = numbersOf(tags, other);
    }
    if (spacing.size() != 2)
        spacing = ultrasoundSpacing(tags);
    spacing.resize(2);
    const double thickness = firstOr(byFrame.numbers(pixelMeasures, sliceThickness), 0);
    // The distance between rows comes first.
    return {spacing[1], spacing[0],
            std::abs(firstOr(byFrame.numbers(pixelMeasures, spacingBetweenSlices), thickness)),
            "mm", firstOr(numbersOf(tags, frameTime), 0) / 1000};
}

int imageNumberOf(const DataSet& tags, std::uint16_t element)
{
    return static_cast<int>(firstOr(binaryNumbersOf<std::uint16_t>(tags, {0x0028, element}), 0));
}

int framesOf(const DataSet& tags)
{
    return static_cast<int>(std::clamp<double>(firstOr(numbersOf(tags, numberOfFrames), 1), 1,
                                               std::numeric_limits<int>::max()));
}

} // namespace slicewise
