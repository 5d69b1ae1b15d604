#include "app/formats/hdf5/hdf5_volumes.h"

#include "app/formats/common/choices.h"
#include "app/formats/common/units.h"
#include "app/formats/hdf5/hdf5_attributes.h"

#include <QDateTime>
#include <QFile>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

const QRegularExpression imarisVolume(
    R"(^/DataSet/ResolutionLevel (?<level>\d+)/TimePoint (?<t>\d+)/Channel (?<c>\d+)/Data$)");
const QRegularExpression viewerVolume(R"(^/t(?<t>\d+)/s(?<c>\d+)/(?<level>\d+)/cells$)");

using Volumes = std::map<std::pair<int, int>, const ListedArray*>; // By time, then channel.

// The axes are time, channel, and the three of a volume.
class VolumeStore final : public ArrayStore {
public:
    VolumeStore(FilePointer file, hid_t hdf5, std::vector<std::string> names, std::size_t channels)
        : m_file(std::move(file)),
          m_hdf5(H5Freopen(hdf5)),
          m_names(std::move(names)),
          m_channels(channels)
    {
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        const Hdf5DataSet set(m_file, m_hdf5.get(),
                              m_names[slab.start[0] * m_channels + slab.start[1]], false);
        set.read({{slab.start.begin() + 2, slab.start.end()},
                  {slab.lengths.begin() + 2, slab.lengths.end()}},
                 to);
    }

private:
    FilePointer m_file;
    Hdf5Handle m_hdf5;
    std::vector<std::string> m_names;
    std::size_t m_channels;
};

Calibration imarisCalibration(hid_t file, const Extents& lengths, std::size_t times)
{
    const Hdf5Handle image(H5Oopen(file, "DataSetInfo/Image", H5P_DEFAULT));
    const auto side = [&](int axis) {
        const auto end = [&](const char* name) {
            return textIn(image.get(), fmt::format("{}{}", name, axis).c_str()).toDouble();
        };
        return std::abs(end("ExtMax") - end("ExtMin")) / double(lengths[2 - axis]);
    };
    const Hdf5Handle clock(H5Oopen(file, "DataSetInfo/TimeInfo", H5P_DEFAULT));
    const auto timeOf = [&](std::size_t point) {
        return QDateTime::fromString(textIn(clock.get(), fmt::format("TimePoint{}", point).c_str())
                                         + "Z",
                                     Qt::ISODateWithMs);
    };
    const QString unit = textIn(image.get(), "Unit");
    return {side(0), side(1), side(2), unit.isEmpty() ? "µm" : usualUnit(unit.toStdString()),
            times > 1 ? double(timeOf(1).msecsTo(timeOf(times))) / 1000 / double(times - 1) : 0};
}

Channel imarisChannel(hid_t file, int index)
{
    const Hdf5Handle group(
        H5Oopen(file, fmt::format("DataSetInfo/Channel {}", index).c_str(), H5P_DEFAULT));
    const QString name = textIn(group.get(), "Name");
    const QStringList shares = textIn(group.get(), "Color").simplified().split(' ');
    std::uint32_t colour = 0;
    for (const QString& share : shares)
        colour = colour << 8 | qRound(255 * qBound(0.0, share.toDouble(), 1.0));
    return {name.startsWith("(name not") ? "" : name.toStdString(),
            shares.size() == 3 ? std::optional(colour) : std::nullopt};
}

struct ViewerVoxel {
    QString unit;
    QStringList sides;
};

// The first voxel in a BigDataViewer XML file. Its fields are empty if the file states none.
ViewerVoxel viewerVoxelIn(const std::filesystem::path& path)
{
    constexpr qint64 mostBytes = 1 << 20;
    QFile file(path);
    QXmlStreamReader xml(file.open(QIODevice::ReadOnly) ? file.read(mostBytes) : QByteArray());
    while (!xml.atEnd() && xml.name() != u"voxelSize")
        xml.readNext();
    ViewerVoxel voxel;
    while (xml.readNextStartElement()) {
        if (xml.name() == u"unit")
            voxel.unit = xml.readElementText();
        else if (xml.name() == u"size")
            voxel.sides = xml.readElementText().simplified().split(' ');
        else
            xml.skipCurrentElement();
    }
    return voxel;
}

// The voxel's size is in the XML file of the same name, and each level's factors in the HDF5 file.
Calibration viewerCalibration(const std::string& path, hid_t file, int setup, int level)
{
    const ViewerVoxel voxel = viewerVoxelIn(std::filesystem::path(path).replace_extension(".xml"));
    const Hdf5Handle levels(
        H5Dopen2(file, fmt::format("s{:02}/resolutions", setup).c_str(), H5P_DEFAULT));
    std::vector<double> factors(std::max<hssize_t>(
        0, H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(levels.get())).get())));
    if (voxel.sides.size() < 3 || voxel.unit.startsWith("pixel") || std::ssize(factors) / 3 <= level
        || H5Dread(levels.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, factors.data())
               < 0)
        return {};
    const auto side = [&](int axis) {
        return voxel.sides[axis].toDouble() * factors[3 * level + axis];
    };
    return {side(0), side(1), side(2), usualUnit(voxel.unit.toStdString())};
}

// Without a volume for each time and channel, all alike, the data sets are offered one by one.
std::optional<ArrayAxes> gridOf(hid_t file, const Volumes& volumes)
{
    const ListedArray& first = *volumes.begin()->second;
    const Extents lengths = trueLengthsOf(file, first);
    std::set<int> times;
    std::set<int> channels;
    for (const auto& [at, volume] : volumes) {
        times.insert(at.first);
        channels.insert(at.second);
        if (volume->type != first.type || trueLengthsOf(file, *volume) != lengths)
            return std::nullopt;
    }
    if (times.size() * channels.size() != volumes.size())
        return std::nullopt;
    return {{{times.size(), channels.size(), lengths[0], lengths[1], lengths[2]}, "tczyx"}};
}

} // namespace

NewSource openVolumes(const Opening& opening, hid_t file, const std::vector<ListedArray>& arrays,
                      std::vector<std::string>& dataSets)
{
    std::map<int, Volumes> levels;
    for (const ListedArray& array : arrays) {
        for (const QRegularExpression* kind : {&imarisVolume, &viewerVolume}) {
            const auto found = kind->match(QString::fromStdString(array.name));
            if (found.hasMatch() && array.lengths.size() == 3 && array.refusal.empty())
                levels[found.captured("level").toInt()]
                      [{found.captured("t").toInt(), found.captured("c").toInt()}] = &array;
        }
    }
    const std::string& wanted = opening.options.variable;
    if (levels.empty() || wanted.find_first_not_of("0123456789") != std::string::npos)
        return nullptr;
    std::vector<Choice> choices;
    std::vector<LevelSize> sizes;
    for (const auto& [level, volumes] : levels) {
        const Extents own = trueLengthsOf(file, *volumes.begin()->second);
        choices.push_back(
            {std::to_string(level), fmt::format("resolution level, {}", fmt::join(own, " x "))});
        sizes.push_back({int(own[2]), int(own[1]), int(own[0])});
    }
    const std::string& path = opening.file->path();
    const std::size_t named = choose(choices, wanted, 0, path);
    sizes.erase(sizes.begin(), sizes.begin() + static_cast<std::ptrdiff_t>(named));
    const std::size_t chosen = named + chooseLevel(sizes.size(), opening.options, path);
    const auto& [level, volumes] = *std::next(levels.begin(), static_cast<std::ptrdiff_t>(chosen));
    const std::optional<ArrayAxes> axes = gridOf(file, volumes);
    if (!axes)
        return nullptr;
    for (const auto& volume : volumes)
        dataSets.push_back(volume.second->name);

    const Hdf5DataSet first(opening.file, file, dataSets[0], false);
    ArrayLayout layout{
        .axes = *axes, .type = trueTypeOf(file, dataSets[0], first), .chunk = first.chunk(3)};
    layout.chunk.insert(layout.chunk.begin(), 2, 1);
    const Extents& lengths = axes->lengths;
    NewSource source =
        openArray("hdf5", opening.file, layout,
                  std::make_unique<VolumeStore>(opening.file, file, dataSets, lengths[1]));
    StackInfo& info = source->info();
    info.calibration =
        dataSets[0].starts_with("/DataSet/")
            ? imarisCalibration(file, {lengths.begin() + 2, lengths.end()}, lengths[0])
            : viewerCalibration(path, file, volumes.begin()->first.second, level);
    info.choices = choices;
    info.chosen = choices[named].name;
    if (sizes.size() > 1)
        info.levels = sizes;
    for (int channel = 0; dataSets[0].starts_with("/DataSet/") && channel < info.axes.c; ++channel)
        info.metadata.channels.push_back(imarisChannel(file, channel));
    return source;
}

Extents trueLengthsOf(hid_t file, const ListedArray& array)
{
    Extents lengths = array.lengths;
    if (lengths.size() != 3 || !imarisVolume.match(QString::fromStdString(array.name)).hasMatch())
        return lengths;
    const Hdf5Handle channel(
        H5Oopen(file, array.name.substr(0, array.name.rfind('/')).c_str(), H5P_DEFAULT));
    for (std::size_t axis = 0; const char* name : {"ImageSizeZ", "ImageSizeY", "ImageSizeX"}) {
        const std::uint64_t stated = textIn(channel.get(), name).toULongLong();
        lengths[axis] = stated > 0 ? std::min(stated, lengths[axis]) : lengths[axis];
        ++axis;
    }
    return lengths;
}

StoredType trueTypeOf(hid_t file, const std::string& name, const Hdf5DataSet& set)
{
    StoredType type = storedTypeOf(set.type());
    bool isUnsigned = textIn(set.handle(), "_Unsigned").toLower() == "true";
    if (const auto found = viewerVolume.match(QString::fromStdString(name)); found.hasMatch()) {
        const Hdf5Handle setup(
            H5Oopen(file, ("s" + found.captured("c").toStdString()).c_str(), H5P_DEFAULT));
        isUnsigned = !textIn(setup.get(), "dataType").startsWith("int");
    }
    if (isUnsigned && type.kind == StoredType::Kind::Signed)
        type.kind = StoredType::Kind::Unsigned;
    return type;
}

} // namespace slicewise
