#include "app/formats/format.h"

#include "app/formats/arrays/arranged_planes.h"
#include "app/io/file_sets/joined_parts.h"

#include <fmt/format.h>

#include <cmath>

namespace slicewise {
namespace {

constexpr std::size_t startBytes = 1024;

// Formats with a weak mark, or none, come last.
NewSource openByContent(const Opening& opening)
{
    if (opening.options.raw)
        return openRaw(opening);
    if (opening.start.starts_with("\x1F\x8B\x08")) {
        const Opening inside(openGzip(opening.file->path()), opening.options, opening.helpers);
        for (const FormatOpener open : {openNpy, openNifti, openMrc}) {
            if (NewSource source = open(inside))
                return source;
        }
        opening.file->fail("it is a gzip file that holds no NIfTI, MRC or NumPy file. Unpack it");
    }
    if (opening.start.starts_with("BZh") && opening.start.find("1AY&SY") == 4)
        opening.file->fail("it is a bzip2 file. Unpack it");
    // DICOM is first, because the 128 bytes before its mark may be a TIFF header.
    for (const FormatOpener open : {openDicom, openTiff, openNpy, openMat, openHdf5, openPicture,
                                    openOmeCompanion, openNifti, openMrc, refuseMatVersion4}) {
        if (NewSource source = open(opening))
            return source;
    }
    return nullptr;
}

void keepPlausible(Calibration& calibration)
{
    for (double* size : {&calibration.x, &calibration.y, &calibration.z, &calibration.seconds})
        *size = std::isfinite(*size) && *size > 0 ? *size : 0;
}

} // namespace

Opening::Opening(FilePointer opened, ReadOptions readOptions, Helpers pool)
    : file(std::move(opened)),
      start(file->textUpTo(0, startBytes)),
      options(std::move(readOptions)),
      helpers(std::move(pool))
{
}

NewSource openFileAsStored(const std::string& path, const ReadOptions& options,
                           const Helpers& helpers)
{
    const Opening opening(std::make_shared<const InputFile>(path), options, helpers);
    if (opening.start.empty())
        opening.file->fail("the file is empty");
    NewSource source = openByContent(opening);
    if (!source) {
        throw UnknownFormat(cannotRead(
            path, "it is not a TIFF, PNG, JPEG, BMP, NumPy, MATLAB, HDF5, DICOM, NIfTI or MRC "
                  "file. If it is pixels without a header, open it as raw (--raw)"));
    }
    StackInfo& info = source->info();
    info.files.push_back(path);
    keepPlausible(info.calibration);
    // The frames of a DICOM file get their axes from its series.
    if (info.array || info.place || info.isIrregular)
        return source;
    return withUsersAxes(source, arrayOf(info), options, path);
}

NewSource openFile(const std::string& path, const ReadOptions& options, const Helpers& helpers)
{
    NewSource source = openFileAsStored(path, options, helpers);
    if (!source->info().place)
        return options.axes.empty() ? withRecordedAxes(source) : source;
    return joinDicomSeries(path, {Member({path}, [source] { return source; })}, options, helpers);
}

std::size_t choose(const std::vector<Choice>& choices, const std::string& wanted,
                   std::optional<std::size_t> usual, const std::string& path)
{
    const auto withoutRoot = [](std::string_view name) {
        return name.substr(name.starts_with('/'));
    };
    if (wanted.empty() && usual)
        return *usual;
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (!wanted.empty() && withoutRoot(choices[i].name) == withoutRoot(wanted))
            return i;
        list += fmt::format("\n  {}  {}", choices[i].name, choices[i].description);
    }
    const std::string problem =
        wanted.empty() ? "holds several arrays or series" : fmt::format("holds no \"{}\"", wanted);
    throw ChoiceNeeded(fmt::format("\"{}\" {}. Choose one with --variable:{}", path, problem, list),
                       choices);
}

void offerSeries(StackInfo& info, const std::vector<Choice>& choices, std::size_t chosen,
                 const std::string& wanted, const std::string& path)
{
    info.choices = choices;
    info.chosen = choices[chosen].name;
    if (choices.size() == 1 || !wanted.empty())
        return;
    std::vector<Choice> others = choices;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(chosen));
    info.warnings.push_back(fmt::format("\"{}\" holds {} series, of which {} is read. --variable "
                                        "or File > Read As picks another: {}.",
                                        path, choices.size(), describe({choices[chosen]}),
                                        describe(others)));
}

std::string planeCountText(std::size_t planes)
{
    return fmt::format("{} plane{}", planes, planes == 1 ? "" : "s");
}

std::string firstFewOf(std::span<const std::string> names, std::size_t most)
{
    return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most)), ", "),
                       names.size() > most ? " and more" : "");
}

std::string describe(const std::vector<Choice>& choices)
{
    constexpr std::size_t mostNamed = 12;
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const Choice& choice : choices)
        names.push_back(fmt::format("{} ({})", choice.name, choice.description));
    return firstFewOf(names, mostNamed);
}

} // namespace slicewise
