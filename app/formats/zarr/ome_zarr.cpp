#include "app/formats/zarr/ome_zarr.h"

#include "app/formats/arrays/arranged_planes.h"
#include "app/formats/arrays/array_axes.h"
#include "app/formats/common/choices.h"
#include "app/formats/common/units.h"
#include "app/formats/zarr/zarr_store.h"
#include "app/io/metadata_json.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

struct Transform {
    std::vector<double> scale;
    std::vector<double> shift;
};

class OmeImageOpener {
public:
    explicit OmeImageOpener(const ZarrNode& group)
        : m_group(group),
          m_ome(group.ome()),
          m_multiscale(m_ome["multiscales"][0]),
          m_levels(m_multiscale["datasets"].toArray()),
          m_axes(m_multiscale["axes"].toArray()),
          m_record(parseRecord(
              QJsonDocument(group.attributes()[zarrRecordKey].toObject()).toJson().toStdString()))
    {
        constexpr qsizetype mostLevels = 64;
        if (m_multiscale["coordinateSystems"].isArray())
            group.fail("it is of OME-Zarr 0.6 or later, and versions up to 0.5 are supported");
        if (m_levels.empty() || m_levels.size() > mostLevels)
            group.fail("its multiscales do not list 1 to 64 levels");
    }

    NewSource open(const Opening& opening)
    {
        const std::size_t chosen = chooseLevel(m_levels.size(), opening.options, m_group.folder());
        const ZarrNode node = m_group.namedChild(pathOf(chosen));
        ZarrArray array(node);
        m_letters = lettersFor(array.shape.size());
        const ArrayAxes axes = nameAxes(array.shape, Convention::NumPy, opening, m_letters);
        const ArrayAxes own{array.shape, m_letters};
        NewSource source =
            openZarrArray(std::move(array), axes, {}, m_record && m_record->parts > 0);
        StackInfo& info = source->info();
        info.format = "ome-zarr";
        info.array = axes;
        info.record = m_record;
        info.linkedFiles = node.files();
        std::ranges::copy(m_group.files(), std::back_inserter(info.linkedFiles));
        if (m_levels.size() > 1)
            info.levels = levelSizes(axes.letters);
        if (axes.letters.find('y') == own.letters.find('y')
            && axes.letters.find('x') == own.letters.find('x'))
            place(info, chosen, axes.letters);
        for (const QJsonValue channel : m_ome["omero"]["channels"].toArray()) {
            info.metadata.channels.push_back(
                {channel["label"].toString().toStdString(),
                 parseColour(channel["color"].toString().toStdString())});
        }
        return opening.options.axes.empty() ? withRecordedSamples(source, m_group.folder())
                                            : source;
    }

private:
    QString pathOf(std::size_t level) const
    {
        const QJsonValue path = m_levels[static_cast<qsizetype>(level)]["path"];
        if (path.toString().isEmpty())
            m_group.fail("a level of its multiscales has no path");
        return path.toString();
    }

    // Before version 0.3 there were always these five axes. An axis of no known kind is channels.
    std::string lettersFor(std::size_t rank) const
    {
        const std::string usual = "tczyx";
        if (m_axes.empty() && rank >= 2 && rank <= usual.size())
            return usual.substr(usual.size() - rank);
        if (std::size_t(m_axes.size()) != rank) {
            m_group.fail(fmt::format("its multiscales name {} axes, and its array has {}",
                                     m_axes.size(), rank));
        }
        std::string letters;
        std::vector<std::size_t> inSpace;
        for (const QJsonValue axis : m_axes) {
            const QString type = axis["type"].toString();
            const char named = axisLetterFor(axis.toString(axis["name"].toString()));
            if (type == "space")
                inSpace.push_back(letters.size());
            letters += type == "time" ? 't' : type == "channel" || !named ? 'c' : named;
        }
        const auto hasOne = [&](char letter) { return std::ranges::count(letters, letter) == 1; };
        for (std::size_t i = 0; (!hasOne('x') || !hasOne('y') || i > 0) && i < inSpace.size(); ++i)
            letters[inSpace[inSpace.size() - 1 - i]] = "xyz"[std::min<std::size_t>(i, 2)];
        if (!hasOne('x') || !hasOne('y'))
            m_group.fail("its multiscales name no two axes in space");
        return letters;
    }

    // A level that is missing or damaged ends the list, and spoils none of the finer ones.
    std::vector<LevelSize> levelSizes(const std::string& letters) const
    {
        std::vector<LevelSize> sizes;
        for (qsizetype level = 0; level < m_levels.size(); ++level) {
            const std::optional<ZarrNode> node = m_group.child(pathOf(level));
            const Extents shape = node ? extentsFrom(node->metadata()["shape"]) : Extents();
            if (shape.size() != letters.size() || std::ranges::count(shape, 0) > 0)
                break;
            const auto along = [&](char letter) {
                const std::size_t axis = letters.rfind(letter);
                return axis == std::string::npos
                           ? 1
                           : int(std::min<std::uint64_t>(shape[axis], INT_MAX));
            };
            sizes.push_back({along('x'), along('y'), along('z')});
        }
        return sizes;
    }

    Transform transformOf(std::size_t level) const
    {
        Transform all{std::vector(m_letters.size(), 1.0), std::vector(m_letters.size(), 0.0)};
        for (const QJsonValue& owner : {m_levels[static_cast<qsizetype>(level)], m_multiscale}) {
            for (const QJsonValue step : owner["coordinateTransformations"].toArray()) {
                const QString type = step["type"].toString();
                const std::vector<double> numbers = numbersFrom(step[type]);
                if (type == "identity")
                    continue;
                if ((type != "scale" && type != "translation")
                    || numbers.size() != m_letters.size()) {
                    m_group.fail(fmt::format("its transformation \"{}\" is no scale or translation "
                                             "with a number for each axis",
                                             type.toStdString()));
                }
                for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
                    all.scale[axis] *= type == "scale" ? numbers[axis] : 1;
                    all.shift[axis] = type == "scale" ? all.shift[axis] * numbers[axis]
                                                      : all.shift[axis] + numbers[axis];
                }
            }
        }
        return all;
    }

    // Writers give a scale of 1 without a unit where they know none.
    void place(StackInfo& info, std::size_t level, const std::string& letters) const
    {
        const Transform finest = transformOf(0);
        const Transform own = transformOf(level);
        const auto unitOf = [&](std::size_t axis) {
            return axis < std::size_t(m_axes.size())
                       ? m_axes[static_cast<qsizetype>(axis)]["unit"].toString().toStdString()
                       : std::string();
        };
        const bool hasUnitlessSize = std::ranges::any_of(std::string_view("xyz"), [&](char letter) {
            const std::size_t axis = m_letters.rfind(letter);
            return axis != std::string::npos && finest.scale[axis] != 1;
        });
        Calibration& voxel = info.calibration;
        voxel.unit = usualUnit(unitOf(m_letters.find('x')));
        const std::array sides{&voxel.x, &voxel.y, &voxel.z};
        for (int i = 0; i < 3; ++i) {
            const std::size_t axis = m_letters.rfind("xyz"[i]);
            if (axis == std::string::npos || letters[axis] != m_letters[axis]
                || (voxel.unit.empty() && !hasUnitlessSize))
                continue;
            const double factor = lengthOf(usualUnit(unitOf(axis)), voxel.unit);
            *sides[i] = std::abs(own.scale[axis]) * factor;
            info.metadata.origin[i] = own.shift[axis] * factor;
        }
        constexpr int mostListedTimes = 1 << 20; // A shape alone must not cost gigabytes.
        if (const std::size_t axis = m_letters.find('t');
            axis != std::string::npos && info.axes.t > 1) {
            voxel.seconds = own.scale[axis] * secondsIn(unitOf(axis));
            const double start = own.shift[axis] * secondsIn(unitOf(axis));
            for (int frame = 0; start != 0 && frame < std::min(info.axes.t, mostListedTimes);
                 ++frame)
                info.metadata.times.push_back(start + frame * voxel.seconds);
        }
    }

    const ZarrNode& m_group;
    const QJsonObject m_ome;
    const QJsonValue m_multiscale;
    const QJsonArray m_levels;
    const QJsonArray m_axes;
    std::optional<OutputRecord> m_record;
    std::string m_letters;
};

} // namespace

bool isOmeImage(const ZarrNode& group)
{
    return !group.isArray() && group.ome().contains("multiscales");
}

NewSource openOmeImage(const ZarrNode& group, const Opening& opening)
{
    return OmeImageOpener(group).open(opening);
}

char axisLetterFor(const QString& name)
{
    static const std::array<std::pair<char, QRegularExpression>, 6> spellings{{
        {'x', QRegularExpression("^(x|cols?|columns?|width|lon|longitude)$")},
        {'y', QRegularExpression("^(y|rows?|height|lat|latitude)$")},
        {'z', QRegularExpression("^(z|slices?|depth|planes?)$")},
        {'t', QRegularExpression("^(t|time|times|frames?|timepoints?)$")},
        {'c', QRegularExpression("^(c|ch|channels?|bands?|wavelengths?)$")},
        {'s', QRegularExpression("^(s|samples?|rgba?)$")},
    }};
    for (const auto& [letter, spelling] : spellings) {
        if (name.toLower().contains(spelling))
            return letter;
    }
    return 0;
}

} // namespace slicewise
