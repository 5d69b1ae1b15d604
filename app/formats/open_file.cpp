#include "app/formats/open_file.h"

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/common/choices.h"
#include "app/formats/dicom/dicom_series.h"
#include "app/io/file_sets/joined_parts.h"
#include "app/io/helper/isolated_source.h"

#include <cmath>

namespace slicewise {
namespace {

// "TIFF, PNG or MRC": the formats that could be inside a gzip file, or all of them.
std::string titlesOfFormats(bool isGzipped)
{
    std::vector<std::string> titles;
    for (const Format& format : allFormats()) {
        if (!format.title.empty() && (format.mayBeGzipped || !isGzipped))
            titles.push_back(format.title);
    }
    return alternativesText(titles);
}

// Null if the file is not of the format.
NewSource openAs(const Format& format, const Opening& opening, const Helpers& helpers)
{
    const Match match = format.recognise(opening);
    if (match == Match::No)
        return nullptr;
    try {
        return format.fragileLibrary.empty() ? format.read(opening)
                                             : openIsolated(format, opening, helpers);
    } catch (const InputError&) {
        if (match == Match::Perhaps)
            return nullptr;
        throw;
    }
}

// Null if no format recognises the file.
NewSource openAsAnyFormat(const Opening& opening, const Helpers& helpers)
{
    for (const Turn turn : {Turn::First, Turn::Usual, Turn::Last}) {
        for (const Format& format : allFormats()) {
            if (format.turn != turn || (opening.file->isCompressed() && !format.mayBeGzipped))
                continue;
            if (NewSource source = openAs(format, opening, helpers))
                return source;
        }
    }
    return nullptr;
}

NewSource openByContent(const Opening& opening, const Helpers& helpers)
{
    const InputFile& file = *opening.file;
    const bool mayBePacked = !opening.options.raw; // Raw pixels may start with any bytes.
    if (mayBePacked && opening.start.starts_with("\x1F\x8B\x08")) {
        if (NewSource source = openAsAnyFormat({openGzip(file.path()), opening.options}, helpers))
            return source;
        file.fail("it is a gzip file that holds no " + titlesOfFormats(true) + " file. Unpack it");
    }
    if (mayBePacked && opening.start.starts_with("BZh") && opening.start.find("1AY&SY") == 4)
        file.fail("it is a bzip2 file. Unpack it");
    if (NewSource source = openAsAnyFormat(opening, helpers))
        return source;
    if (opening.start.starts_with("PK\3\4")) {
        throw UnknownFormat(
            cannotRead(file.path(), "it is a ZIP file. Unpack it, also if it is a Zarr store"));
    }
    throw UnknownFormat(cannotRead(
        file.path(), "it is not a " + titlesOfFormats(false)
                         + " file. If it is pixels without a header, open it as raw (--raw)"));
}

void keepPlausible(Calibration& calibration)
{
    for (double* size : {&calibration.x, &calibration.y, &calibration.z, &calibration.seconds})
        *size = std::isfinite(*size) && *size > 0 ? *size : 0;
}

// The file's own fields count for more, since another program may have changed them.
void fillInFromRecord(StackInfo& info)
{
    if (!info.record || !info.record->stack
        || info.record->stack->size != std::array{info.shape.width, info.shape.height, info.planes})
        return;
    const StackRecord& written = *info.record->stack;
    const double seconds = std::max(info.calibration.seconds, 0.0);
    if (!info.calibration.hasSize())
        info.calibration = written.calibration;
    info.calibration.seconds = seconds > 0 ? seconds : written.calibration.seconds;
    Metadata& own = info.metadata;
    own.channels.resize(std::max(own.channels.size(), written.metadata.channels.size()));
    for (int i = 0; Channel & channel : own.channels) {
        const Channel recorded = written.metadata.channel(i++);
        channel = {channel.name.empty() ? recorded.name : channel.name,
                   channel.colour ? channel.colour : recorded.colour};
    }
    if (!own.affine)
        std::tie(own.affine, own.space) = std::tie(written.metadata.affine, written.metadata.space);
    if (own.origin == Affine::Vector())
        own.origin = written.metadata.origin;
    if (own.times.empty())
        own.times = written.metadata.times;
    if (info.orientation == 1)
        info.orientation = written.orientation;
    if (!info.noData)
        info.noData = written.noData;
    info.showsInverted = info.showsInverted || written.showsInverted;
}

} // namespace

NewSource openFileAsStored(const std::string& path, const ReadOptions& options,
                           const Helpers& helpers)
{
    const std::string mark = markInFolder(path);
    const Opening opening(std::make_shared<const InputFile>(mark.empty() ? path : mark), options);
    if (opening.start.empty())
        opening.file->fail("the file is empty");
    NewSource source = openByContent(opening, helpers);
    StackInfo& info = source->info();
    info.files.push_back(opening.file->path());
    chooseLevel(info.levels.size(), options, path);
    fillInFromRecord(info);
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

} // namespace slicewise
