#include "app/formats/tiff/ome_source.h"

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/common/choices.h"
#include "app/formats/tiff/ome_xml.h"
#include "app/formats/tiff/plane_order.h"
#include "app/formats/tiff/tiff_conventions.h"
#include "app/formats/tiff/tiff_format.h"
#include "app/formats/tiff/tiff_levels.h"
#include "app/io/file_sets/file_set.h"
#include "app/io/parallel.h"
#include "app/io/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t longestXml = 256 << 20;

constexpr PageRules omeRules{false, PageRules::Samples::Together};

struct PageAddress {
    int file = 0;
    int page = 0;
};

class OmeSource final : public BoxSource {
public:
    // Only the planes in the table may be read.
    OmeSource(std::vector<std::string> paths, std::vector<std::vector<PageEntry>> pages,
              std::map<int, PageAddress> table)
        : m_table(std::move(table)),
          m_files([paths = std::move(paths), pages = std::move(pages)](int file) {
              return openPages(std::make_shared<const InputFile>(paths[file]), pages[file],
                               omeRules);
          })
    {
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        const PageAddress& address = m_table.at(index);
        m_files.at(address.file)->readBox(address.page, box, destination);
    }

private:
    std::map<int, PageAddress> m_table;
    FileSet m_files;
};

// Names in the metadata lead only to files beside the opened one.
std::string beside(const std::string& opened, std::string name)
{
    std::ranges::replace(name, '\\', '/');
    return fs::path(opened).replace_filename(fs::path(name).filename());
}

std::set<std::string> filesNamedIn(const OmeDocument& document)
{
    std::set<std::string> names;
    for (const OmeImage& image : document.images) {
        for (const OmeRun& run : image.runs)
            names.insert(run.fileName);
    }
    return names;
}

class OmeOpener {
public:
    // ownUuid is that of the opened file, which is a TIFF unless it is a companion.
    OmeOpener(const Opening& opening, const OmeDocument& document, std::size_t image,
              std::string ownUuid, bool isTiff)
        : m_opening(opening),
          m_image(document.images[image]),
          m_ownUuid(std::move(ownUuid)),
          m_isTiff(isTiff),
          m_namesOneFile(filesNamedIn(document).size() == 1)
    {
        if (m_image.runs.empty() && m_isTiff)
            m_image.runs.emplace_back();
    }

    // Null if none of its planes is there.
    NewSource open()
    {
        findFiles();
        const auto isColour = [](const auto& pages) {
            return !pages.empty() && pages[0].shape.samples > 1;
        };
        if (const auto colour = std::ranges::find_if(m_pages, isColour); colour != m_pages.end())
            countSamplesAsOneChannel(colour->front().shape.samples);
        if (m_image.axes.product() > std::numeric_limits<int>::max())
            m_opening.file->fail("its OME metadata claims more than 2,147,483,647 planes");
        std::map<int, PageAddress> table = planeTable();
        if (table.empty())
            return nullptr;
        countUnusedPages(table);
        std::vector<int> present;
        present.reserve(table.size());
        for (const auto& entry : table)
            present.push_back(entry.first);

        const int firstFile = table.begin()->second.file;
        const int promised = static_cast<int>(m_image.axes.product());
        const auto file = std::make_shared<const InputFile>(m_paths[firstFile]);
        const StackInfo info = describeLevel(file, table.begin()->second);
        NewSource source =
            std::make_shared<OmeSource>(m_paths, std::move(m_pages), std::move(table));
        source->info() = info;
        const auto held = static_cast<int>(present.size());
        TiffHandle tiff(file);
        const TiffPage first(tiff, omeRules);
        source->info().showsInverted = first.showsInverted();
        source->info().noData = noDataOf(TiffTags(tiff));
        if (const int samples = m_shape->samples; samples > 1 && !first.isOnePicture()) {
            const Axes& axes = m_image.axes;
            source = arrangePlanes(
                source,
                {{std::uint64_t(axes.t), std::uint64_t(axes.z), std::uint64_t(axes.c) * samples},
                 "tzc"},
                m_opening.file->path());
            std::vector<int> channels;
            for (const int plane : present) {
                for (int sample = 0; sample < samples; ++sample)
                    channels.push_back(plane * samples + sample);
            }
            present = channels;
        }
        if (held == promised)
            return source;
        source->info().noteMissing(fmt::format("\"{}\" holds {} of {} planes. {}",
                                               m_opening.file->path(), held, promised,
                                               whatIsMissing()));
        return pickListed(source, present);
    }

    std::size_t unusedPages() const { return m_unusedPages; }

    std::string whatIsMissing() const
    {
        if (m_missing.empty())
            return "The others are cut off or were never written.";
        return "Missing or unreadable: " + firstFewOf(m_missing) + ".";
    }

private:
    // It also puts the level's pages in the place of the finest.
    StackInfo describeLevel(const FilePointer& file, const PageAddress& first)
    {
        const PageEntry& page = m_pages[first.file][first.page];
        const PageLevels levels(file, page, 1, {}, omeRules);
        const std::vector<LevelSize> sizes = levels.sizes(m_image.axes.z);
        const std::size_t level = chooseLevel(sizes.size(), m_opening.options, file->path());
        for (std::vector<PageEntry>& pages : m_pages)
            levels.replace(pages, level);
        StackInfo info{"tiff", page.shape, static_cast<int>(m_image.axes.product()), m_image.axes,
                       m_image.calibration};
        takeLevel(info, sizes, level);
        info.files = m_paths;
        info.isTiled = page.readsBoxes;
        info.metadata.channels = m_image.channels;
        for (const auto& [frame, seconds] : m_image.times)
            info.metadata.times.push_back(seconds);
        if (info.calibration.seconds <= 0 && std::ssize(m_image.times) == m_image.axes.t)
            info.calibration.seconds = intervalOf(info.metadata.times);
        return info;
    }

    // A file may have been renamed, so its own identifier counts for more than its name. And a
    // TIFF that names only one file means itself, even if another has taken that name.
    void findFiles()
    {
        const std::string& opened = m_opening.file->path();
        std::set<std::string> names;
        for (const OmeRun& run : m_image.runs)
            names.insert(run.fileName);
        std::map<std::string, int> numbers;
        for (const OmeRun& run : m_image.runs) {
            std::string path = beside(opened, run.fileName);
            std::error_code missing;
            const bool isOwn =
                m_namesOneFile || run.fileName.empty()
                || (!run.uuid.empty() && run.uuid == m_ownUuid)
                || (names.size() == 1 && m_ownUuid.empty() && !fs::exists(path, missing));
            path = isOwn && m_isTiff ? opened : path;
            const auto [known, isNew] = numbers.try_emplace(path, static_cast<int>(m_paths.size()));
            if (isNew)
                m_paths.push_back(path);
            m_fileOfRun.push_back(known->second);
        }
        m_pages.resize(m_paths.size());
        inParallel(static_cast<int>(m_paths.size()), [this](int file) {
            try {
                m_pages[file] =
                    listPages(std::make_shared<const InputFile>(m_paths[file]), omeRules).pages;
            } catch (const InputError&) { // The file is named below, as one without pages.
            }
        });
        for (std::size_t file = 0; file < m_paths.size(); ++file) {
            if (m_pages[file].empty())
                m_missing.push_back(fs::path(m_paths[file]).filename());
        }
    }

    // Older writers count RGB as three channels, and leave out SamplesPerPixel.
    void countSamplesAsOneChannel(int samples)
    {
        std::size_t pages = 0;
        for (const auto& ofFile : m_pages)
            pages += ofFile.size();
        if (m_image.axes.c % samples == 0 && m_image.axes.product() == double(pages) * samples)
            m_image.axes.c /= samples;
    }

    std::map<int, PageAddress> planeTable()
    {
        const PlaneOrder order(m_image.axes, m_image.order);
        const Axes& axes = m_image.axes;
        std::map<int, PageAddress> table;
        for (std::size_t i = 0; i < m_image.runs.size(); ++i) {
            const OmeRun& run = m_image.runs[i];
            if (run.first.c >= axes.c || run.first.z >= axes.z || run.first.t >= axes.t)
                continue;
            const std::vector<PageEntry>& pages = m_pages[m_fileOfRun[i]];
            const int first = run.firstPage.value_or(0);
            const std::int64_t number = order.numberOf(run.first);
            const auto count = std::min<std::int64_t>(
                {run.planes.value_or(run.firstPage ? 1 : pages.size()), std::ssize(pages) - first,
                 static_cast<std::int64_t>(axes.product()) - number});
            for (int step = 0; step < count; ++step) {
                const PageEntry& page = pages[first + step];
                if (!m_shape && page.isReadable && page.bands == 1)
                    m_shape = page.shape;
                if (page.isReadable && page.shape == m_shape)
                    table[order.planeOf(number + step)] = {m_fileOfRun[i], first + step};
            }
        }
        return table;
    }

    void countUnusedPages(const std::map<int, PageAddress>& table)
    {
        const auto isFullPage = [](const PageEntry& page) {
            return (page.kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
        };
        std::size_t pages = 0;
        for (const auto& ofFile : m_pages)
            pages += std::ranges::count_if(ofFile, isFullPage);
        m_unusedPages = pages - std::min(pages, table.size());
    }

    const Opening& m_opening;
    OmeImage m_image;
    std::string m_ownUuid;
    bool m_isTiff;
    bool m_namesOneFile;
    std::size_t m_unusedPages = 0;
    std::vector<std::string> m_paths;
    std::vector<int> m_fileOfRun;
    std::vector<std::vector<PageEntry>> m_pages; // By file.
    std::vector<std::string> m_missing;
    std::optional<Shape> m_shape;
};

// Each file of a set of positions describes them all. A file may have been renamed, so its
// identifier counts for more than its name.
std::size_t firstImageIn(const std::string& path, const std::string& ownUuid,
                         const OmeDocument& document)
{
    for (const bool byName : {false, true}) {
        const auto isOwn = [&](const OmeRun& run) {
            return byName ? beside(path, run.fileName) == path
                          : !ownUuid.empty() && run.uuid == ownUuid;
        };
        for (std::size_t i = 0; i < document.images.size(); ++i) {
            if (std::ranges::any_of(document.images[i].runs, isOwn))
                return i;
        }
    }
    return 0;
}

// Null if none of the image's planes is there. The problem then says why.
NewSource openImage(const Opening& opening, const OmeDocument& document, const std::string& ownUuid,
                    bool isTiff, std::string& problem)
{
    std::vector<Choice> choices;
    choices.reserve(document.images.size());
    for (const OmeImage& image : document.images) {
        choices.push_back(
            {std::to_string(choices.size()),
             fmt::format("{}{}{} x {}, {:.0f} planes", image.name, image.name.empty() ? "" : ", ",
                         image.width, image.height, image.axes.product())});
    }
    const std::string& path = opening.file->path();
    const std::size_t chosen =
        choose(choices, opening.options.variable, firstImageIn(path, ownUuid, document), path);
    OmeOpener opener(opening, document, chosen, ownUuid, isTiff);
    NewSource source = opener.open();
    if (!source) {
        problem = "describes planes that are not there. " + opener.whatIsMissing();
        return nullptr;
    }
    StackInfo& info = source->info();
    offerSeries(info, choices, chosen, opening.options.variable, path);
    const std::set<std::string> names = filesNamedIn(document);
    for (const std::string& name : names) {
        if (names.size() > 1 && !name.empty())
            info.otherSeriesFiles.push_back(beside(path, name));
    }
    if (choices.size() == 1 && opener.unusedPages() > 0) {
        info.warnings.push_back(
            fmt::format("\"{}\" has pages that its OME metadata does not describe: {} left out.",
                        opening.file->path(), opener.unusedPages()));
    }
    return source;
}

std::string xmlIn(const FilePointer& file)
{
    if (!looksLikeOme(Opening(file, {}).start))
        return TiffHandle(file).field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    if (file->size() > longestXml)
        file->fail("its XML is longer than 256 MiB");
    return file->text(0, file->size());
}

Match recogniseOmeCompanion(const Opening& opening)
{
    return matchIf(looksLikeOme(opening.start));
}

NewSource openOmeCompanion(const Opening& opening)
{
    const auto document = parseOme(xmlIn(opening.file));
    std::string problem = "is damaged, or describes no TIFF files.";
    if (document && !document->images.empty() && !document->images[0].runs.empty()) {
        if (NewSource source = openImage(opening, *document, "", false, problem))
            return source;
    }
    problem.pop_back();
    opening.file->fail("its OME metadata " + problem);
}

} // namespace

NewSource openOmeTiff(const Opening& opening, const std::string& description, std::string& warning)
{
    if (!looksLikeOme(description))
        return nullptr;
    auto document = parseOme(description);
    const std::string ownUuid = document ? document->uuid : "";
    std::string problem = "is damaged.";
    std::string companion;
    if (document && !document->metadataFile.empty()) {
        companion = beside(opening.file->path(), document->metadataFile);
        try {
            document = parseOme(xmlIn(std::make_shared<const InputFile>(companion)));
        } catch (const InputError& error) {
            problem = std::string("is in another file. ") + error.what();
        }
    }
    NewSource source = document && !document->images.empty()
                           ? openImage(opening, *document, ownUuid, true, problem)
                           : nullptr;
    if (!source) {
        warning = fmt::format("\"{}\" is read as plain pages, because its OME metadata {}",
                              opening.file->path(), problem);
    } else if (!companion.empty()) {
        source->info().files.push_back(companion);
    }
    return source;
}

Format omeCompanionFormat()
{
    return {.name = "ome-companion",
            .endings = {".ome"},
            .turn = Turn::Last,
            .recognise = recogniseOmeCompanion,
            .read = openOmeCompanion};
}

} // namespace slicewise
