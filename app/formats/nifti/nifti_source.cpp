// NIfTI-1, NIfTI-2 and Analyze. The library reads only the header, because it would turn NaN and
// infinity into 0.

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/arrays/array_source.h"
#include "app/formats/common/units.h"
#include "app/formats/nifti/nifti_format.h"
#include "app/io/letters.h"

#include <QString>
#include <fmt/core.h>
#include <nifti2_io.h>

#include <cmath>
#include <filesystem>

namespace slicewise {
namespace {

using NiftiHeader = std::unique_ptr<nifti_image, void (*)(nifti_image*)>;

// The headers of both versions start with their own length. 0 if the file starts with neither.
int versionOf(std::string_view start)
{
    for (const bool isBigEndian : {false, true}) {
        const auto length = numberAt<std::uint32_t>(start, 0, isBigEndian);
        const auto rank = numberAt<std::int16_t>(start, offsetof(nifti_1_header, dim), isBigEndian);
        if (length == sizeof(nifti_1_header) && start.size() >= length && rank > 0 && rank < 8)
            return 1;
        if (length == sizeof(nifti_2_header) && start.size() >= length && start[4] == 'n')
            return 2;
    }
    return 0;
}

NiftiHeader readHeader(const InputFile& file, std::string_view start)
{
    [[maybe_unused]] static const bool isQuiet = (nifti_set_debug_level(0), true);
    NiftiHeader header(versionOf(start) == 1
                           ? nifti_convert_n1hdr2nim(numberAt<nifti_1_header>(start, 0), nullptr)
                           : nifti_convert_n2hdr2nim(numberAt<nifti_2_header>(start, 0), nullptr),
                       nifti_image_free);
    if (!header)
        file.fail("its NIfTI header is damaged");
    return header;
}

// The other file of a .hdr and .img pair, or null. Either may be in capitals.
FilePointer partnerOf(const std::string& path, std::string_view ending,
                      const QString& partnerEnding)
{
    std::filesystem::path name = path;
    if (lowered(name.extension().string()) == ".gz")
        name.replace_extension();
    if (lowered(name.extension().string()) != ending)
        return nullptr;
    for (const QString& spelling : {partnerEnding, partnerEnding.toUpper(),
                                    partnerEnding.left(2).toUpper() + partnerEnding.mid(2)}) {
        for (const std::string packing : {"", ".gz", ".GZ"}) {
            const std::string partner =
                std::filesystem::path(name).replace_extension(spelling.toStdString()).string()
                + packing;
            if (std::error_code missing; std::filesystem::exists(partner, missing))
                return packing.empty() ? std::make_shared<const InputFile>(partner)
                                       : openGzip(partner);
        }
    }
    return nullptr;
}

// SPM gave Analyze files a slope and an intercept, where NIfTI later put its own.
Rescale rescaleOf(const nifti_image& header, std::string_view start)
{
    Rescale rescale{header.scl_slope, header.scl_inter};
    if (header.nifti_type == NIFTI_FTYPE_ANALYZE && versionOf(start) == 1) {
        const bool isBigEndian = header.byteorder != nifti_short_order();
        rescale = {numberAt<float>(start, offsetof(nifti_1_header, scl_slope), isBigEndian),
                   numberAt<float>(start, offsetof(nifti_1_header, scl_inter), isBigEndian)};
    }
    if (rescale.slope == 0 || !std::isfinite(rescale.slope))
        return {};
    return {rescale.slope, std::isfinite(rescale.intercept) ? rescale.intercept : 0};
}

StoredType storedTypeIn(const nifti_image& header, const InputFile& file, int samples)
{
    using enum StoredType::Kind;
    StoredType type{Unsigned, 8 * header.nbyper / samples, header.byteorder != nifti_short_order()};
    switch (header.datatype) {
    case DT_INT8:
    case DT_INT16:
    case DT_INT32:
    case DT_INT64:
        type.kind = Signed;
        break;
    case DT_FLOAT32:
    case DT_FLOAT64:
    case DT_FLOAT128:
        type.kind = Float;
        break;
    case DT_COMPLEX64:
    case DT_COMPLEX128:
    case DT_COMPLEX256:
        file.fail("it holds complex numbers");
    default:
        break;
    }
    if (!type.pixelType())
        file.fail(
            fmt::format("its type, {}, is not supported", nifti_datatype_string(header.datatype)));
    return type;
}

Calibration calibrationOf(const nifti_image& header)
{
    const auto size = [&](int axis) {
        const double stated = header.ndim >= axis ? std::abs(header.pixdim[axis]) : 0;
        if (header.sform_code <= 0 || axis > std::min<int>(3, header.ndim))
            return stated;
        // The sform places the voxels, so it decides where the two differ by more than rounding.
        const auto& rows = header.sto_xyz.m;
        const double placed = std::hypot(rows[0][axis - 1], rows[1][axis - 1], rows[2][axis - 1]);
        return placed > 0 && std::abs(placed - stated) > 1e-4 * placed ? placed : stated;
    };
    const int space = header.xyz_units;
    const int time = header.time_units;
    const double second = time == NIFTI_UNITS_SEC    ? 1
                          : time == NIFTI_UNITS_MSEC ? 1e-3
                          : time == NIFTI_UNITS_USEC ? 1e-6
                                                     : 0;
    return {size(1), size(2), size(3),
            space == NIFTI_UNITS_MICRON  ? "µm"
            : space == NIFTI_UNITS_MM    ? "mm"
            : space == NIFTI_UNITS_METER ? "m"
                                         : "",
            header.nt > 1 ? size(4) * second : 0};
}

// The sform counts for more than the qform. A file that states no unit is in millimetres.
void placeInScanner(StackInfo& info, const nifti_image& header)
{
    info.metadata.space = header.sform_code > 0 ? header.sform_code : header.qform_code;
    if (info.metadata.space <= 0) {
        info.metadata.space = Metadata().space;
        return;
    }
    const auto& rows = (header.sform_code > 0 ? header.sto_xyz : header.qto_xyz).m;
    const std::string& unit = info.calibration.unit;
    const double millimetres = unit.empty() ? 1 : lengthOf(unit, "mm");
    Affine& affine = info.metadata.affine.emplace();
    for (int i = 0; i < 3; ++i) {
        for (int axis = 0; axis < 4; ++axis)
            (axis < 3 ? affine.sides[axis] : affine.origin)[i] = rows[i][axis] * millimetres;
    }
}

// slicewise writes its record as the first extension.
std::optional<OutputRecord> recordIn(const InputFile& file, std::size_t headerBytes,
                                     const nifti_image& header)
{
    constexpr std::int64_t mostBytes = 16 << 20;
    constexpr std::size_t before = 12;
    const std::int64_t bytes = header.iname_offset - static_cast<std::int64_t>(headerBytes);
    if (bytes <= std::int64_t(before) || bytes > mostBytes)
        return std::nullopt;
    const std::string extensions = file.textUpTo(headerBytes, bytes);
    const auto length = numberAt<std::uint32_t>(extensions, 4);
    if (numberAt<std::int32_t>(extensions, 8) != NIFTI_ECODE_COMMENT || length <= 8)
        return std::nullopt;
    const std::string padded = extensions.substr(before, length - 8);
    return parseRecord(padded.substr(0, padded.find('\0')));
}

// A header must state a size for each side, and slicewise states 1 where it knows none.
void forgetUnknownSides(Calibration& voxel, const OutputRecord& record)
{
    if (!record.stack)
        return;
    for (double Calibration::*side : {&Calibration::x, &Calibration::y, &Calibration::z}) {
        if (voxel.*side == 1 && record.stack->calibration.*side == 0)
            voxel.*side = 0;
    }
}

// The opened file, or the .hdr file beside an .img file. Null if there is neither.
FilePointer headerFileOf(const Opening& opening)
{
    return versionOf(opening.start) > 0 ? opening.file
                                        : partnerOf(opening.file->path(), ".img", ".hdr");
}

Match recogniseNifti(const Opening& opening)
{
    const FilePointer headerFile = headerFileOf(opening);
    return matchIf(headerFile && versionOf(Opening(headerFile, {}).start) > 0);
}

NewSource openNifti(const Opening& opening)
{
    const FilePointer headerFile = headerFileOf(opening);
    const std::string start = headerFile ? Opening(headerFile, {}).start : "";
    if (versionOf(start) == 0)
        opening.file->fail("its header has changed since it was opened");
    const NiftiHeader header = readHeader(*headerFile, start);
    const bool isOneFile =
        start.substr(versionOf(start) == 1 ? offsetof(nifti_1_header, magic) : 4, 2) == "n+";
    const FilePointer data = isOneFile ? headerFile : partnerOf(headerFile->path(), ".hdr", ".img");
    if (!data)
        headerFile->fail("it is only a header, and its .img file is missing");

    if (constexpr int ciftiIntents = 30; header->intent_code / 100 == ciftiIntents)
        headerFile->fail("it is a CIFTI file, whose matrix of brain coordinates is no picture");

    const int samples = header->datatype == DT_RGB24 ? 3 : header->datatype == DT_RGBA32 ? 4 : 1;
    const StoredType type = storedTypeIn(*header, *data, samples);
    ArrayLayout layout{{{std::uint64_t(samples)}, "sxyztctt"}, type, true, true};
    for (int axis = 1; axis < 8; ++axis)
        layout.axes.lengths.push_back(axis <= header->ndim ? header->dim[axis] : 1);
    if (samples == 1)
        layout.rescale = rescaleOf(*header, start);

    const std::size_t headerBytes =
        versionOf(start) == 1 ? sizeof(nifti_1_header) : sizeof(nifti_2_header);
    const auto record = isOneFile ? recordIn(*data, headerBytes, *header) : std::nullopt;
    const std::int64_t least = !isOneFile ? 0 : std::int64_t(headerBytes) + 4;
    NewSource source = openFileArray("nifti", data, std::max(least, header->iname_offset), layout);
    source->info().calibration = calibrationOf(*header);
    source->info().files = {headerFile->path(), data->path()};
    source->info().record = record;
    if (header->cal_min < header->cal_max && std::isfinite(header->cal_max - header->cal_min))
        source->info().metadata.window = {header->cal_min, header->cal_max};
    // Such a transform only holds an origin, and tells nothing of a patient's sides.
    const bool isOnlyOrigin = record && record->stack && !record->stack->metadata.affine
                              && header->sform_code == NIFTI_XFORM_ALIGNED_ANAT
                              && header->qform_code == NIFTI_XFORM_ALIGNED_ANAT;
    if (!isOnlyOrigin)
        placeInScanner(source->info(), *header);
    if (record)
        forgetUnknownSides(source->info().calibration, *record);
    return opening.options.axes.empty() ? withRecordedSamples(source, data->path()) : source;
}

} // namespace

Format niftiFormat()
{
    return {.name = "nifti",
            .title = "NIfTI",
            .endings = {".nii", ".hdr"},
            .mimeType = "image/x-nifti",
            .mayBeGzipped = true,
            .turn = Turn::Last,
            .recognise = recogniseNifti,
            .read = openNifti,
            .writers = niftiWriters()};
}

} // namespace slicewise
