// The ways in which a TIFF says that its true values are not the stored ones.

#include "app/formats/tiff/tiff_conventions.h"
#include "app/io/convert.h"
#include "app/io/mapped_planes.h"
#include "gpu/core/number_text.h"

#include <cmath>

namespace slicewise {
namespace {

using Function = std::function<double(double)>;

// By ImageJ's numbers for them. Null for one that it does not apply.
Function imageJFunction(int number, const std::array<double, 5>& coefficients)
{
    const auto bound = [coefficients](auto formula) -> Function {
        return [=](double x) { return formula(x, coefficients); };
    };
    using Terms = const std::array<double, 5>&;
    switch (number) {
    case 0:
    case 1:
    case 2:
    case 3:
        return bound([number](double x, Terms k) {
            double sum = 0;
            for (int power = number + 1; power >= 0; --power)
                sum = sum * x + k[power];
            return sum;
        });
    case 4:
        return bound([](double x, Terms k) { return k[0] * std::exp(k[1] * x); });
    case 5:
        return bound([](double x, Terms k) { return k[0] * std::pow(x, k[1]); });
    case 6:
        return bound(
            [](double x, Terms k) { return x == 0 ? -1000 * k[0] : k[0] * std::log(k[1] * x); });
    case 7:
        return bound([](double x, Terms k) {
            return k[3] + (k[0] - k[3]) / (1 + std::pow(x / k[2], k[1]));
        });
    case 8:
        return bound([](double x, Terms k) {
            return x <= k[0] ? 0 : k[1] * std::pow(x - k[0], k[2]) * std::exp((k[0] - x) / k[3]);
        });
    case 9:
        return bound([](double x, Terms k) { return k[0] + k[1] * std::log(x - k[2]); });
    case 10:
        return bound([](double x, Terms k) {
            return x <= k[0] || x >= k[3] ? 0 : k[2] * std::pow((x - k[0]) / (k[3] - x), 1 / k[1]);
        });
    case 11:
        return bound([](double x, Terms k) { return k[0] * std::exp(-k[1] * x) + k[2]; });
    case 12:
        return bound([](double x, Terms k) {
            return k[0] + (k[1] - k[0]) * std::exp(-(x - k[2]) * (x - k[2]) / (2 * k[3] * k[3]));
        });
    case 13:
        return bound([](double x, Terms k) { return k[0] * (1 - std::exp(-k[1] * x)) + k[2]; });
    default:
        return nullptr;
    }
}

// ImageJ calibrates only grey integers of up to 16 bits, and holds signed ones with an offset.
NewSource calibrated(NewSource source, const ValueCalibration& calibration)
{
    constexpr int opticalDensity = 21;
    constexpr double signedOffset = 32768;
    const Shape stored = source->info().shape;
    if (stored.samples > 1 || sizeOf(stored.type) > 2)
        return source;
    Function function = imageJFunction(calibration.function, calibration.coefficients);
    if (calibration.function == opticalDensity && stored.type == PixelType::UInt8) {
        function = [isInverted = source->info().showsInverted](double x) {
            return std::log10(255 / std::max(isInverted ? 255 - x : x, 0.5));
        };
    }
    if (!function)
        return source;
    const bool isSigned = sizeOf(stored.type) == 2 && calibration.function == 0
                          && calibration.coefficients[0] == -signedOffset
                          && calibration.coefficients[1] == 1;
    const double offset = stored.type == PixelType::Int16 ? signedOffset : 0;
    return mapValues(std::move(source), isSigned ? PixelType::Int16 : PixelType::Float32,
                     [function, offset, clips = calibration.clipsAtZero](double x) {
                         const double value = function(x + offset);
                         return clips && value < 0 ? 0 : value;
                     });
}

NewSource gelScaled(NewSource source, const TiffTags& tags)
{
    enum Kind { SquareRoot = 2, Linear = 128 };
    const int kind = static_cast<int>(tags.number<std::uint32_t>(MdGelKind));
    const double scale = double(tags.number<std::uint32_t>(MdGelScale))
                         / std::max(1U, tags.number<std::uint32_t>(MdGelScale, 1));
    if ((kind != SquareRoot && kind != Linear) || scale == 0)
        return source;
    return mapValues(std::move(source), PixelType::Float32,
                     [=](double x) { return (kind == SquareRoot ? x * x : x) * scale; });
}

// Each band has its own. A scaled no-data value could be a true one, so it becomes NaN.
NewSource gdalScaled(NewSource source, const QString& xml, int bands)
{
    static const QRegularExpression item(
        R"re(<Item\b(?=[^>]*role="(scale|offset)")(?=[^>]*sample="(\d+)")[^>]*>([^<]*)<)re");
    std::vector<Rescale> rescales(bands);
    Shape shape = source->info().shape;
    const PixelType stored = shape.type;
    bool isScaled = false;
    for (const auto& found : item.globalMatch(xml)) {
        const int band = found.captured(2).toInt();
        if (band >= bands)
            continue;
        Rescale& rescale = rescales[band];
        (found.captured(1) == "scale" ? rescale.slope : rescale.intercept) =
            found.captured(3).toDouble();
        isScaled = isScaled || rescale != Rescale();
        shape.type = commonType(shape.type, rescale.typeFor(stored));
    }
    if (!isScaled)
        return source;
    return mapPlanes(withNoDataAsNan(std::move(source)), shape,
                     [=](const Plane& from, const Plane& to, int index) {
                         const std::size_t first = std::size_t(index) * shape.samples;
                         convertPlane(from, to, [&](std::span<double> row) {
                             for (std::size_t i = 0; i < row.size(); ++i) {
                                 const Rescale& own =
                                     rescales[(first + i % shape.samples) % rescales.size()];
                                 row[i] = row[i] * own.slope + own.intercept;
                             }
                         });
                     });
}

} // namespace

std::optional<double> noDataOf(const TiffTags& tags)
{
    return parseNumber<double>(tags.text(TIFFTAG_GDAL_NODATA).trimmed().toStdString());
}

NewSource withTrueValues(NewSource source, const TiffTags& tags,
                         const std::optional<ImageJDescription>& imageJ)
{
    if (imageJ && imageJ->values)
        return calibrated(std::move(source), *imageJ->values);
    if (tags.has(MdGelKind) && !tags.has(Agilent))
        return gelScaled(std::move(source), tags);
    if (tags.has(GdalMetadata)) {
        return gdalScaled(std::move(source), tags.text(GdalMetadata),
                          tags.tiff().field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1));
    }
    return source;
}

} // namespace slicewise
