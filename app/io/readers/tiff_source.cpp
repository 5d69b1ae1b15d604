// Decides which pages of a TIFF are planes, and along which axes.

#include "app/io/imagej_description.h"
#include "app/io/readers/array_source.h"
#include "app/io/readers/formats.h"
#include "app/io/readers/ome_source.h"
#include "app/io/readers/ome_xml.h"
#include "app/io/readers/plane_order.h"
#include "app/io/readers/tiff_chain.h"
#include "app/io/readers/tiff_page.h"
#include "app/io/readers/tiff_pages.h"
#include "app/io/selection.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

// MetaMorph's STK has one page, and a tag with an entry for each plane.
int metaMorphPlanes(const TiffHandle& tiff)
{
    constexpr ttag_t uic2 = 33629;
    std::uint32_t count = 0;
    const void* entries = nullptr;
    const TIFFField* field = TIFFFindField(tiff.get(), uic2, TIFF_ANY);
    if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff.get(), uic2, &count, &entries);
    return static_cast<int>(std::clamp<std::uint32_t>(count, 1, std::numeric_limits<int>::max()));
}

// tifffile describes its arrays in JSON. Axes other than channels and time count as Z.
std::optional<PlaneOrder> tifffileOrder(const QJsonObject& json)
{
    const QJsonArray shape = json["shape"].toArray();
    const QString letters = json["axes"].toString();
    if (letters.isEmpty() || letters.size() != shape.size())
        return std::nullopt;
    Axes axes;
    std::string order;
    for (qsizetype i = letters.indexOf('Y') - 1; i >= 0; --i) {
        const int length = shape[i].toInt();
        if (length <= 1 || letters[i] == 'S')
            continue;
        if (axes.product() * length > std::numeric_limits<int>::max())
            return std::nullopt;
        const char letter = letters[i] == 'C' ? 'C' : letters[i] == 'T' ? 'T' : 'Z';
        (letter == 'C' ? axes.c : letter == 'T' ? axes.t : axes.z) *= length;
        if (!order.ends_with(letter))
            order += letter;
    }
    return PlaneOrder(axes, order);
}

// With axes after X, tifffile may have made its pages of other axes than Y and X.
bool arePagesRowsAndColumns(const QJsonObject& json, const Shape& page)
{
    const QString letters = json["axes"].toString();
    const QJsonArray shape = json["shape"].toArray();
    const auto isOrLacks = [&](char letter, int length) {
        return !letters.contains(letter) || shape[letters.indexOf(letter)].toInt() == length;
    };
    return isOrLacks('Y', page.height) && isOrLacks('X', page.width);
}

// The source's planes are in the order of the file.
NewSource applyOrder(NewSource source, const PlaneOrder& order, const QJsonObject& json,
                     const std::string& path)
{
    if (arePagesRowsAndColumns(json, source->info().shape)) {
        if (order.isOurs())
            return source;
        if (order.namesEachAxisOnce() && order.axes().product() == source->info().planes)
            return inOurOrder(std::move(source), order);
    }
    source->info().warnings.push_back(fmt::format(
        "The axes of \"{}\", {}, cannot be applied, so its planes stay in the order of the file.",
        path, json["axes"].toString().toStdString()));
    return source;
}

// 1, unless tifffile has left out all pages but the first.
int tifffilePlanes(const QJsonObject& json, const Shape& shape)
{
    double planes = json["truncated"].toBool() ? 1 / static_cast<double>(shape.elements()) : 0;
    for (const QJsonValue length : json["shape"].toArray())
        planes *= length.toDouble();
    return planes > 1 ? static_cast<int>(
               std::min<double>(std::round(planes), std::numeric_limits<int>::max()))
                      : 1;
}

Calibration calibrationOf(const TiffHandle& tiff, const std::optional<ImageJDescription>& imageJ)
{
    Calibration calibration = imageJ ? imageJ->calibration : Calibration();
    const int unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const double across = tiff.field(TIFFTAG_XRESOLUTION, 0.0F);
    const double down = tiff.field(TIFFTAG_YRESOLUTION, static_cast<float>(across));
    // Programs write a screen's resolution where they know none.
    const bool isKnown = imageJ
                             ? !calibration.unit.empty() || across != 1
                             : unit != RESUNIT_NONE && across != 1 && across != 72 && across != 96;
    if (isKnown && across > 0 && down > 0) {
        calibration.x = 1 / across;
        calibration.y = (imageJ ? imageJ->yUnit : 1) / down;
        if (!imageJ)
            calibration.unit = unit == RESUNIT_INCH ? "inch" : "cm";
    }
    return calibration;
}

// Past 4 GB, ImageJ gives only the first of such planes a page. And where all have one, looking at
// the second is enough.
NewSource openBackToBack(const FilePointer& file, int planes, const Axes& axes)
{
    TiffHandle tiff(file);
    const TiffPage first(tiff, false);
    const auto offset = first.plainOffset();
    if (!offset)
        return nullptr;
    const Shape& shape = first.shape();
    const ArrayLayout layout{
        {{std::uint64_t(axes.t), std::uint64_t(axes.z), std::uint64_t(axes.c),
          std::uint64_t(shape.height), std::uint64_t(shape.width), std::uint64_t(shape.samples)},
         "tzcyxs"},
        first.plainType()};
    // Programs that keep a stack's description with a part of it have their tags where the other
    // planes would be.
    const double end = double(*offset) + double(shape.bytes()) * planes;
    const auto areTagsInTheWay = [&] {
        return hasTagsWithin(tiff, TIFFCurrentDirOffset(tiff.get()), *offset + shape.bytes(),
                             std::uint64_t(std::min(end, double(file->size()))));
    };
    if (areTagsInTheWay())
        return nullptr;
    const std::size_t pages = countPages(tiff, TIFFCurrentDirOffset(tiff.get()));
    if (!TIFFLastDirectory(tiff.get()) && TIFFReadDirectory(tiff.get())) {
        const TiffPage second(tiff, false);
        if (!(second.shape() == shape) || second.plainOffset() != *offset + shape.bytes()
            || (planes > 2 && TIFFLastDirectory(tiff.get())) || areTagsInTheWay())
            return nullptr;
    }
    NewSource source = openFileArray("tiff", file, *offset, layout);
    if (pages > std::size_t(planes)) {
        source->info().warnings.push_back(fmt::format(
            "\"{}\" has more pages than the {} that its description counts: {} left out.",
            file->path(), planes, pages - planes));
    }
    return source;
}

NewSource openPageByPage(const FilePointer& file, bool appliesColourTags,
                         const std::optional<Axes>& promised, bool isPromise)
{
    PageList list = listPages(file, appliesColourTags);
    std::vector<PageEntry>& pages = list.pages;
    const auto isReduced = [](const PageEntry& page) { return page.kind & FILETYPE_REDUCEDIMAGE; };
    std::erase_if(pages, [](const PageEntry& page) { return page.kind & FILETYPE_MASK; });
    const bool areAllReduced = std::ranges::all_of(pages, isReduced);
    if (!areAllReduced)
        std::erase_if(pages, isReduced);
    if (pages.empty())
        file->fail(list.lost > 0 ? "the file is cut off" : "it holds only masks");
    const PageEntry first = pages[0];
    if (!first.isReadable)
        throw InputError(list.firstProblem);
    const std::size_t others = std::erase_if(pages, [&](const PageEntry& page) {
        return !page.isReadable || page.shape.type != first.shape.type || page.bands != first.bands
               || page.shape.samples != first.shape.samples
               || (areAllReduced && !(page.shape == first.shape));
    });

    NewSource source = openPages(file, std::move(pages), appliesColourTags);
    StackInfo& info = source->info();
    const int held = info.planes;
    if (others > 0 && !areAllReduced) {
        info.warnings.push_back(
            fmt::format("\"{}\" has pages of another type or number of samples: "
                        "the {} like the first are used, and {} left out.",
                        file->path(), held, others));
    }
    // tifffile may have made samples of one of its axes.
    if (promised && first.bands == 1
        && (promised->product() == held
            || (promised->product() > held && (isPromise || list.lost > 0)))) {
        info.axes = *promised;
        info.planes = static_cast<int>(promised->product());
        return keepWholePlanes(source, held, file->path());
    }
    if (promised && isPromise && (promised->c > 1 || promised->t > 1)) {
        info.warnings.push_back(fmt::format(
            "\"{}\" has {} planes and its description counts {:.0f}, so its axes are not applied.",
            file->path(), held, promised->product()));
    }
    if (list.lost > 0) {
        info.warnings.push_back(fmt::format("\"{}\" is cut off: it holds {} of {} planes or more.",
                                            file->path(), held, held + list.lost * first.bands));
    }
    return source;
}

NewSource openPlainOrImageJ(const FilePointer& file, TiffHandle& tiff,
                            const std::string& description)
{
    const auto imageJ = parseImageJ(description);
    const Calibration calibration = calibrationOf(tiff, imageJ);
    const bool appliesColourTags = !imageJ && !looksLikeOme(description);
    const TiffPage first(tiff, appliesColourTags);
    const QJsonObject json = QJsonDocument::fromJson(description.c_str()).object();
    const int planes = imageJ
                           ? imageJ->images
                           : std::max(metaMorphPlanes(tiff), tifffilePlanes(json, first.shape()));
    const std::optional<PlaneOrder> order = tifffileOrder(json);
    std::optional<Axes> axes;
    if (imageJ)
        axes = imageJ->axes;
    else if (order && order->isOurs())
        axes = order->axes();
    if (planes > 1 && (!axes || axes->product() != planes))
        axes = {1, planes, 1};
    if (axes && axes->product() > std::numeric_limits<int>::max())
        axes.reset();
    const bool isMinIsWhite =
        tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 1) == PHOTOMETRIC_MINISWHITE;

    NewSource source = planes > 1 ? openBackToBack(file, planes, *axes) : nullptr;
    if (!source)
        source = openPageByPage(file, appliesColourTags, axes, imageJ || planes > 1);
    if (order)
        source = applyOrder(source, *order, json, file->path());
    StackInfo& info = source->info();
    info.calibration = calibration;
    if (imageJ && imageJ->calibratesValues) {
        info.warnings.push_back(fmt::format(
            "\"{}\" has a calibration function, which is not applied: its values are those stored, "
            "not those that ImageJ shows.",
            file->path()));
    }
    info.showsInverted = imageJ && isMinIsWhite;
    if (const char* colours = first.otherColours();
        colours && colours != std::string_view("YCbCr")) {
        info.warnings.push_back(fmt::format(
            "\"{}\" has {} colours, which are {}.", file->path(), colours,
            first.isConvertedToRgb() ? "converted to RGB" : "kept as they are and treated as RGB"));
    }
    return source;
}

} // namespace

NewSource openTiff(const Opening& opening)
{
    using namespace std::string_view_literals;
    if (std::ranges::none_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                             [&](auto magic) { return opening.start.starts_with(magic); }))
        return nullptr;
    TiffHandle tiff(opening.file);
    const std::string description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    std::string warning;
    NewSource source = openOmeTiff(opening, description, warning);
    if (!source)
        source = openPlainOrImageJ(opening.file, tiff, description);
    if (!warning.empty())
        source->info().warnings.push_back(warning);
    // libtiff goes on without such a tag, which may be the palette or the description.
    if (hasTagsWithin(tiff, TIFFCurrentDirOffset(tiff.get()), opening.file->size(), UINT64_MAX)) {
        source->info().warnings.push_back(fmt::format(
            "\"{}\" is cut off within its tags, so its axes, voxel size or colours may be lost.",
            opening.file->path()));
    }
    return source;
}

} // namespace slicewise
