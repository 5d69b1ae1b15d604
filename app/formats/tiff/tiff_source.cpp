// Decides by which convention a TIFF is read, and so along which axes its pages lie.

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/arrays/array_axes.h"
#include "app/formats/common/choices.h"
#include "app/formats/common/units.h"
#include "app/formats/tiff/imagej_channels.h"
#include "app/formats/tiff/ome_source.h"
#include "app/formats/tiff/ome_xml.h"
#include "app/formats/tiff/tiff_block.h"
#include "app/formats/tiff/tiff_conventions.h"
#include "app/formats/tiff/tiff_format.h"
#include "app/formats/tiff/tiff_series.h"
#include "app/io/selection.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

// Planes, if the letters have no s, and their samples otherwise.
double layersOf(const ArrayAxes& axes)
{
    double layers = 1;
    for (std::size_t i = 0; i < axes.letters.size(); ++i)
        layers *= axes.letters[i] == 'y' || axes.letters[i] == 'x' ? 1 : double(axes.lengths[i]);
    return layers;
}

int asCount(double count)
{
    return static_cast<int>(
        std::clamp<double>(std::round(count), 1, std::numeric_limits<int>::max()));
}

class TiffOpener {
public:
    TiffOpener(const Opening& opening, const TiffTags& tags, const std::string& description)
        : m_opening(opening),
          m_tags(tags),
          m_imageJ(parseImageJ(description)),
          m_tifffile(QJsonDocument::fromJson(description.c_str()).object()),
          m_record(parseRecord(tags.text(tiffRecordTag).toStdString())),
          m_acquisition(acquisitionOf(tags)),
          m_rules{!m_imageJ && !looksLikeOme(description) && !m_record && !tags.has(ZeissLsm),
                  tags.has(ZeissLsm) ? PageRules::Samples::Channels
                  : m_record         ? PageRules::Samples::Together
                                     : PageRules::Samples::AsTagged,
                  tags.has(ZeissLsm), noDataOf(tags).value_or(0)},
          m_first(tags.tiff(), m_rules),
          m_samples(m_first.shape().samples * m_first.bands()),
          m_sampleLetter(m_first.bands() > 1 || isImageJColour() ? 'c' : 's')
    {
    }

    NewSource open()
    {
        NewSource pages = openPagesInOrder();
        StackInfo& info = pages->info();
        info.calibration = calibration();
        info.noData = noDataOf(m_tags);
        info.showsInverted = m_first.showsInverted();
        if (const char* colours = m_first.otherColours();
            colours && colours != std::string_view("YCbCr")) {
            info.warnings.push_back(
                fmt::format("\"{}\" has {} colours, which are {}.", path(), colours,
                            m_first.isConvertedToRgb() ? "converted to RGB" : "kept as channels"));
        }
        const std::optional<ArrayAxes> stated = statedAxes(info);
        NewSource source = arranged(withTrueValues(std::move(pages), m_tags, m_imageJ), stated);
        describeChannelsAndLevel(source->info());
        return source;
    }

private:
    const std::string& path() const { return m_opening.file->path(); }

    void describeChannelsAndLevel(StackInfo& info) const
    {
        if (m_imageJ && m_imageJ->order == "tzc" && m_imageJ->axes.c == info.axes.c)
            info.metadata.channels = imageJChannelsIn(m_tags, info.axes);
        if (info.levels.empty())
            return;
        std::vector<LevelSize> levels = info.levels;
        for (LevelSize& level : levels)
            level.depth = info.axes.z;
        takeLevel(info, levels, m_opening.options.level);
        if (info.array) {
            info.array->lengths[info.array->letters.find('y')] = info.shape.height;
            info.array->lengths[info.array->letters.find('x')] = info.shape.width;
        }
    }

    // ImageJ counts one page of 48-bit colour as three channels.
    bool isImageJColour() const
    {
        if (!m_imageJ || m_samples == 1 || m_imageJ->axes.c != m_samples)
            return false;
        TiffHandle& tiff = m_tags.tiff();
        return countPages(tiff, TIFFCurrentDirOffset(tiff.get())) * m_samples
               == std::size_t(m_imageJ->images);
    }

    int planesBehindFirstPage() const
    {
        if (m_imageJ)
            return m_first.bands() == 1 && m_sampleLetter == 'c' ? 1 : m_imageJ->images;
        if (m_acquisition)
            return m_acquisition->planesInFirstPage;
        double values = m_tifffile["truncated"].toBool() ? 1 : 0;
        for (const QJsonValue length : m_tifffile["shape"].toArray())
            values *= length.toDouble();
        return asCount(values / double(m_first.shape().elements()) / m_first.bands());
    }

    NewSource openPagesInOrder()
    {
        const int planes = planesBehindFirstPage();
        if (NewSource source = planes > 1 ? openBackToBack(m_opening.file, planes) : nullptr)
            return source;
        const PageList list = listPages(m_opening.file, m_rules);
        m_lostPages = list.lost;
        return openPageSeries(m_opening, list, m_rules, isWholeSlide(m_tags),
                              TIFFIsTiled(m_tags.tiff().get()) != 0);
    }

    Calibration calibration() const
    {
        Calibration voxel = pixelSizeOf(m_tags, m_imageJ);
        Calibration stated = m_acquisition ? m_acquisition->calibration
                             : m_imageJ    ? m_imageJ->calibration
                                           : Calibration();
        if (stated.x > 0 || !voxel.hasSize())
            return stated;
        const double factor = stated.z > 0 ? lengthOf(voxel.unit, stated.unit) : 0;
        if (factor > 0)
            voxel = {voxel.x * factor, voxel.y * factor, stated.z, stated.unit};
        voxel.seconds = stated.seconds;
        return voxel;
    }

    // The axes of the pages, followed by those of one page as tifffile lists them.
    ArrayAxes withPageAxes(const ArrayAxes& pages, const Shape& shape, int samples,
                           char letter) const
    {
        const bool isPlanar =
            m_tags.tiff().field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
        ArrayAxes array;
        const auto add = [&](char name, std::uint64_t length) {
            if (length > 1 || name == 'y' || name == 'x') {
                array.letters += name;
                array.lengths.push_back(length);
            }
        };
        for (std::size_t i = 0; i < pages.letters.size(); ++i)
            add(pages.letters[i], pages.lengths[i]);
        add(letter, isPlanar ? samples : 1);
        add('y', shape.height);
        add('x', shape.width);
        add(letter, isPlanar ? 1 : samples);
        return array;
    }

    ArrayAxes imageJPages() const
    {
        Axes axes = m_imageJ->axes;
        if (m_imageJ->images > 1 && axes.product() != m_imageJ->images)
            axes = {1, m_imageJ->images, 1};
        if (isImageJColour())
            axes.c = 1;
        // slicewise writes as channels what ImageJ cannot open as colour.
        const int samples =
            m_record && m_samples == 1 && axes.c % m_record->samples == 0 ? m_record->samples : 1;
        ArrayAxes pages{{}, m_imageJ->order + "s"};
        for (const char letter : m_imageJ->order)
            pages.lengths.push_back(letter == 'c'   ? axes.c / samples
                                    : letter == 'z' ? axes.z
                                                    : axes.t);
        pages.lengths.push_back(samples);
        return pages;
    }

    // Axes other than channels and time count as Z.
    std::optional<ArrayAxes> tifffileAxes(double layersHeld) const
    {
        ArrayAxes array;
        for (const QJsonValue length : m_tifffile["shape"].toArray())
            array.lengths.push_back(asCount(length.toDouble()));
        const std::string letters = m_tifffile["axes"].toString().toStdString();
        const std::size_t rank = array.lengths.size();
        if (letters.size() == rank && std::ranges::count(letters, 'Y') == 1
            && std::ranges::count(letters, 'X') == 1) {
            for (const char letter : letters) {
                const std::size_t known = std::string_view("YXCET").find(letter);
                array.letters += letter == 'S' ? m_sampleLetter : known < 5 ? "yxcct"[known] : 'z';
            }
        } else {
            const ArrayAxes page = withPageAxes({}, m_first.shape(), m_samples, m_sampleLetter);
            if (rank <= page.lengths.size() + 1
                || !std::equal(page.lengths.rbegin(), page.lengths.rend(), array.lengths.rbegin()))
                return std::nullopt;
            array = {array.lengths, std::string(rank - page.lengths.size(), 'z') + page.letters,
                     true};
        }
        // Each further array that was written to the file follows the first.
        if (const double arrays = layersHeld / layersOf(array); arrays > 1 && fitsPages(array)) {
            const bool hasDepth = array.letters.find('z') != std::string::npos && !array.isGuess;
            array.letters.insert(0, hasDepth || letters.starts_with('T') ? "t" : "z");
            array.lengths.insert(array.lengths.begin(), asCount(std::ceil(arrays)));
            if (arrays != std::floor(arrays))
                return std::nullopt;
        }
        return array;
    }

    bool fitsPages(const ArrayAxes& array) const
    {
        const std::size_t y = array.letters.find("yx");
        double after = 1;
        for (std::size_t i = y + 2; y != std::string::npos && i < array.lengths.size(); ++i)
            after *= double(array.lengths[i]);
        return y != std::string::npos && array.lengths[y] == std::uint64_t(m_first.shape().height)
               && array.lengths[y + 1] == std::uint64_t(m_first.shape().width)
               && (after == 1 || after == m_samples);
    }

    // Nothing if the file states none, or none that fit these pages.
    std::optional<ArrayAxes> statedAxes(StackInfo& info) const
    {
        // A description is about the finest level.
        const Shape shape =
            info.levels.empty()
                ? info.shape
                : shapeOf({0, 0, info.levels[0].width, info.levels[0].height}, info.shape);
        if (info.isRagged || shape.width != m_first.shape().width
            || shape.type != m_first.shape().type)
            return std::nullopt;
        const double held = double(info.planes) * shape.samples;
        if (!m_imageJ && !m_acquisition)
            return tifffileAxes(held);
        ArrayAxes pages = m_acquisition ? m_acquisition->pages : imageJPages();
        if (!pages.lengths.empty() && pages.lengths[0] == 0) {
            pages.lengths[0] = 1;
            pages.lengths[0] = asCount(std::ceil(held / m_samples / layersOf(pages)));
        }
        ArrayAxes array = withPageAxes(pages, shape, m_samples, m_sampleLetter);
        // A program that takes one plane out of a stack may keep the description of all.
        const bool isOneOfMany =
            m_imageJ && held == m_samples && m_lostPages == 0 && info.missing.empty();
        if (layersOf(array) == held || (layersOf(array) > held && !isOneOfMany))
            return array;
        if (layersOf(pages) > 1) {
            info.warnings.push_back(fmt::format("\"{}\" has {:.0f} pages and its description "
                                                "counts {:.0f}, so its axes are not applied.",
                                                path(), held / m_samples, layersOf(pages)));
        }
        return std::nullopt;
    }

    NewSource arranged(NewSource pages, const std::optional<ArrayAxes>& stated) const
    {
        const StackInfo flat = pages->info();
        if (m_lostPages > 0
            && (!stated || layersOf(*stated) <= double(flat.planes) * flat.shape.samples)) {
            pages->info().noteMissing(
                fmt::format("\"{}\" is cut off: it holds {} of {} planes or more.", path(),
                            flat.planes, flat.planes + m_lostPages * flat.axes.c));
        }
        const ArrayAxes own =
            stated ? *stated
                   : withPageAxes({{std::uint64_t(flat.axes.z)}, "z"}, flat.shape,
                                  flat.shape.samples * flat.axes.c, flat.axes.c > 1 ? 'c' : 's');
        if (own.letters.find('p') != std::string::npos
            || (m_acquisition && m_acquisition->slicesKept > 0))
            return onePosition(std::move(pages), own);

        const std::string& given = m_opening.options.axes;
        const ArrayAxes axes = given.empty() ? own : usersAxes(own, given, path());
        const bool keepsPages =
            stated ? fitsPages(axes) : axes.letters.find("yx") == own.letters.find("yx");
        NewSource source = !keepsPages ? acrossPages(std::move(pages), axes)
                           : stated || !given.empty()
                               ? arrangePlanes(std::move(pages), axes, path())
                               : std::move(pages);
        source->info().array = axes;
        return source;
    }

    NewSource onePosition(NewSource pages, const ArrayAxes& axes) const
    {
        const Shape& shape = m_first.shape();
        double positions = 1;
        for (std::size_t i = 0; i < axes.letters.size(); ++i)
            positions *= axes.letters[i] == 'p' ? double(axes.lengths[i]) : 1;
        std::vector<Choice> choices;
        for (int i = 0; i < std::min(asCount(positions), pages->info().planes); ++i)
            choices.push_back(
                {std::to_string(i), fmt::format("position {}, {}", i + 1, describe(shape))});
        const std::string& wanted = m_opening.options.variable;
        const std::size_t chosen = choices.size() > 1 ? choose(choices, wanted, 0, path()) : 0;
        NewSource source = arrangePlanes(std::move(pages), axes, path(), static_cast<int>(chosen));
        if (choices.size() > 1)
            offerSeries(source->info(), choices, chosen, wanted, path());
        if (const int slices = m_acquisition->slicesKept; slices > 0)
            return select(source, {{}, {}, {}, {0, slices}}, path());
        return source;
    }

    // tifffile makes pages of an array's last axes, even if they are not its rows and columns.
    NewSource acrossPages(NewSource pages, const ArrayAxes& axes) const
    {
        const bool isPlanar =
            m_tags.tiff().field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
        double values = 1;
        for (const std::uint64_t length : axes.lengths)
            values *= double(length);
        const StackInfo& flat = pages->info();
        if (flat.isRagged || values != double(flat.planes) * double(flat.shape.elements())
            || (m_samples > 1 && isPlanar != (m_first.bands() > 1))) {
            m_opening.file->fail(
                fmt::format("its pages do not hold an array of {} in order", describe(axes)));
        }
        return openPlanesAsArray(m_opening.file, std::move(pages), axes);
    }

    const Opening& m_opening;
    const TiffTags& m_tags;
    std::optional<ImageJDescription> m_imageJ;
    QJsonObject m_tifffile; // tifffile describes its arrays in JSON.
    std::optional<OutputRecord> m_record;
    std::optional<Acquisition> m_acquisition;
    PageRules m_rules;
    TiffPage m_first;
    int m_samples;
    char m_sampleLetter;
    int m_lostPages = 0;
};

Match recogniseTiff(const Opening& opening)
{
    using namespace std::string_view_literals;
    return matchIf(
        std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                            [&](auto magic) { return opening.start.starts_with(magic); }));
}

NewSource openTiff(const Opening& opening)
{
    TiffHandle tiff(opening.file);
    const TiffTags tags(tiff);
    const std::string description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    std::string omeProblem;
    NewSource source = openOmeTiff(opening, description, omeProblem);
    if (!source)
        source = TiffOpener(opening, tags, description).open();
    StackInfo& info = source->info();
    info.orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    info.record = parseRecord(tags.text(tiffRecordTag).toStdString());
    if (!omeProblem.empty())
        info.noteMissing(omeProblem);
    // libtiff goes on without such a tag, which may be the palette or the description.
    if (hasTagsWithin(tiff, TIFFCurrentDirOffset(tiff.get()), opening.file->size(), UINT64_MAX)) {
        info.noteMissing(fmt::format(
            "\"{}\" is cut off within its tags, so its axes, voxel size or colours may be lost.",
            opening.file->path()));
    }
    return source;
}

} // namespace

Format tiffFormat()
{
    return {.name = "tiff",
            .title = "TIFF",
            .endings = {".tif", ".tiff", ".btf", ".stk", ".lsm", ".svs"},
            .mimeType = "image/tiff",
            .recognise = recogniseTiff,
            .read = openTiff,
            .writers = {tiffWriter(), omeTiffWriter()}};
}

} // namespace slicewise
