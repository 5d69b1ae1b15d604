// MRC and CCP4 maps, and DeltaVision stacks. Sections, rows and columns stay as they are stored.

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/arrays/array_source.h"
#include "app/formats/format.h"
#include "app/io/mapped_planes.h"

#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

constexpr std::size_t headerBytes = 1024;

// The fields, by their place among the header's 32-bit words.
enum Word {
    Sides = 0,
    Mode = 3,
    Grid = 7,
    Cell = 10,
    AxisOrder = 16,
    SpaceGroup = 22,
    ExtendedBytes = 23,
    ImodStamp = 38,
    ImodFlags = 39,
    Mark = 52,
    MachineStamp = 53
};

enum MrcMode { ColourMode = 16, FourBitMode = 101 };

struct Header {
    std::string_view bytes;
    bool isBigEndian;

    int integer(int word) const { return numberAt<std::int32_t>(bytes, 4 * word, isBigEndian); }
    double real(int word) const { return numberAt<float>(bytes, 4 * word, isBigEndian); }
    bool hasMark() const { return bytes.substr(4 * Mark, 3) == "MAP"; }
    int axisOf(int stored) const { return integer(AxisOrder + stored); }

    bool hasAxisOrder() const
    {
        const auto bit = [this](int i) {
            return axisOf(i) > 0 && axisOf(i) < 4 ? 1 << axisOf(i) : 0;
        };
        return (bit(0) | bit(1) | bit(2)) == 0b1110;
    }

    bool isSane() const
    {
        const auto isSide = [this](int i) {
            return integer(Sides + i) > 0 && integer(Sides + i) <= maxSide;
        };
        return isSide(0) && isSide(1) && isSide(2) && integer(Mode) >= 0 && integer(Mode) < 256
               && integer(ExtendedBytes) >= 0;
    }

    std::optional<StoredType> type() const
    {
        using enum StoredType::Kind;
        constexpr int imod = 1146047817;
        switch (integer(Mode)) {
        case 0:
            return {
                {integer(ImodStamp) == imod && !(integer(ImodFlags) & 1) ? Unsigned : Signed, 8}};
        case 1:
            return {{Signed, 16, isBigEndian}};
        case 2:
            return {{Float, 32, isBigEndian}};
        case 6:
            return {{Unsigned, 16, isBigEndian}};
        case 12:
            return {{Float, 16, isBigEndian}};
        case ColourMode:
        case FourBitMode:
            return {{Unsigned, 8}};
        default:
            return std::nullopt;
        }
    }

    // In samples of type().
    std::uint64_t rowLength() const
    {
        const std::uint64_t width = integer(Sides);
        return integer(Mode) == FourBitMode ? (width + 1) / 2 : width;
    }

    std::uint64_t samples() const { return integer(Mode) == ColourMode ? 3 : 1; }
    std::uint64_t dataOffset() const { return headerBytes + integer(ExtendedBytes); }

    // Old files have no mark, so they must look right in another way.
    bool isConvincing(const InputFile& file) const
    {
        if (!isSane() || hasMark() || hasAxisOrder())
            return isSane();
        const double sampleBytes = type() ? type()->bits / 8.0 : 0;
        return sampleBytes * double(rowLength() * samples()) * integer(Sides + 1)
                       * integer(Sides + 2)
                   + integer(ExtendedBytes) + headerBytes
               == static_cast<double>(file.size());
    }

    // The cell is given by the crystal's axes, which the stored ones may permute.
    double voxelSide(int stored) const
    {
        const int axis = hasAxisOrder() ? axisOf(stored) - 1 : stored;
        const double side = real(Cell + axis) / integer(Grid + axis);
        return std::isfinite(side) && side > 0 ? side : 0;
    }
};

// The first of two pixels is in the low half of their byte.
NewSource withNibblesUnpacked(NewSource packed, int width)
{
    Shape shape = packed->info().shape;
    shape.width = width;
    return mapPlanes(std::move(packed), shape, [](const Plane& from, const Plane& to, int) {
        for (int y = 0; y < to.shape.height; ++y) {
            for (int x = 0; x < to.shape.width; ++x)
                to.row<std::uint8_t>(y)[x] = from.row<std::uint8_t>(y)[x / 2] >> 4 * (x % 2) & 0xF;
        }
    });
}

[[noreturn]] void refuseMode(const InputFile& file, int mode)
{
    file.fail(fmt::format("its MRC mode, {}, is not supported{}", mode,
                          mode == 3 || mode == 4 ? ": it holds complex numbers" : ""));
}

// DeltaVision's header is an older MRC one, with times, wavelengths and a voxel in microns.
NewSource openDeltaVision(const Opening& opening, const Header& header)
{
    enum Field { Times = 180, Sequence = 182, Wavelengths = 196 };
    using enum PixelType;
    constexpr std::array<std::optional<PixelType>, 8> types{UInt8, Int16, Float32, {},
                                                            {},    Int16, UInt16,  Int32};
    constexpr std::array orders{"ctz", "tzc", "tcz"};
    const InputFile& file = *opening.file;
    const auto shortAt = [&](int at) {
        return numberAt<std::uint16_t>(header.bytes, at, header.isBigEndian);
    };
    const std::size_t mode = header.integer(Mode);
    if (mode >= types.size() || !types[mode])
        refuseMode(file, header.integer(Mode));
    const std::uint64_t sections = header.integer(Sides + 2);
    const std::uint64_t times = std::max<std::uint64_t>(1, shortAt(Times));
    const std::uint64_t channels = std::max<std::uint64_t>(1, shortAt(Wavelengths));
    if (shortAt(Sequence) >= orders.size() || sections % (times * channels) != 0)
        file.fail(
            "its DeltaVision header counts times and wavelengths that do not fit its sections");

    const Extents lengths{sections, std::uint64_t(header.integer(Sides + 1)),
                          std::uint64_t(header.integer(Sides))};
    NewSource source =
        openFileArray("mrc", opening.file, header.dataOffset(),
                      {{lengths, "zyx"}, storedTypeOf(*types[mode], header.isBigEndian)});
    source->info().calibration = {header.real(Cell), header.real(Cell + 1), header.real(Cell + 2),
                                  "µm"};
    for (int i = 0; i < std::min<int>(channels, 5); ++i) {
        const int nanometres = shortAt(Wavelengths + 2 + 2 * i);
        source->info().metadata.channels.push_back(
            {nanometres > 0 ? fmt::format("{} nm", nanometres) : ""});
    }
    ArrayAxes axes{{}, orders[shortAt(Sequence)]};
    for (const char letter : axes.letters)
        axes.lengths.push_back(letter == 'c'   ? channels
                               : letter == 't' ? times
                                               : sections / times / channels);
    return arrangePlanes(std::move(source), axes, file.path());
}

// Nothing unless the file bears DeltaVision's mark.
std::optional<Header> deltaVisionHeaderOf(const Opening& opening)
{
    constexpr std::size_t markAt = 96;
    constexpr std::uint16_t deltaVisionMark = 0xC0A0;
    for (const bool isBigEndian : {false, true}) {
        if (const Header header{opening.start, isBigEndian};
            header.isSane()
            && numberAt<std::uint16_t>(header.bytes, markAt, isBigEndian) == deltaVisionMark)
            return header;
    }
    return std::nullopt;
}

// The header in the likelier byte order. Real files carry odd stamps, and small numbers can look
// sane both ways.
Header mrcHeaderOf(const Opening& opening)
{
    const Header stamped{opening.start, opening.start[4 * MachineStamp] == 0x11};
    const Header other{opening.start, !stamped.isBigEndian};
    return !stamped.isConvincing(*opening.file) || (other.hasAxisOrder() && other.isSane())
               ? other
               : stamped;
}

Match recogniseMrc(const Opening& opening)
{
    if (opening.start.size() < headerBytes)
        return Match::No;
    const Header header = mrcHeaderOf(opening);
    return matchIf(deltaVisionHeaderOf(opening) || header.hasMark()
                   || header.isConvincing(*opening.file));
}

NewSource openMrc(const Opening& opening)
{
    if (const auto header = deltaVisionHeaderOf(opening))
        return openDeltaVision(opening, *header);
    const InputFile& file = *opening.file;
    const Header header = mrcHeaderOf(opening);
    if (!header.isConvincing(file))
        file.fail("its MRC header is damaged");
    if (!header.type())
        refuseMode(file, header.integer(Mode));

    const std::uint64_t sections = header.integer(Sides + 2);
    const int perVolume = header.integer(Grid + 2);
    const bool holdsVolumes =
        header.integer(SpaceGroup) > 400 && perVolume > 0 && sections % perVolume == 0;
    const std::uint64_t depth = holdsVolumes ? perVolume : sections;
    const Extents lengths{sections / depth, depth, std::uint64_t(header.integer(Sides + 1)),
                          header.rowLength(), header.samples()};
    NewSource source = openFileArray("mrc", opening.file, header.dataOffset(),
                                     {{lengths, "tzyxs"}, *header.type()});
    if (header.integer(Mode) == FourBitMode)
        source = withNibblesUnpacked(source, header.integer(Sides));
    StackInfo& info = source->info();
    info.calibration = {header.voxelSide(0), header.voxelSide(1), header.voxelSide(2), "Å"};
    if (header.hasAxisOrder() && (header.axisOf(0) != 1 || header.axisOf(1) != 2)) {
        const auto name = [&](int stored) { return "XYZ"[header.axisOf(stored) - 1]; };
        info.warnings.push_back(fmt::format(
            "\"{}\" is read as it is stored: its columns run along {}, its rows along {} and its "
            "sections along {}.",
            file.path(), name(0), name(1), name(2)));
    }
    return source;
}

} // namespace

Format mrcFormat()
{
    return {.name = "mrc",
            .title = "MRC",
            .endings = {".mrc", ".mrcs", ".map", ".rec", ".st", ".dv"},
            .mimeType = "image/x-mrc",
            .mayBeGzipped = true,
            .turn = Turn::Last,
            .recognise = recogniseMrc,
            .read = openMrc};
}

} // namespace slicewise
