#include "app/formats/common/units.h"
#include "app/io/convert.h"
#include "app/io/file_sets/file_set.h"
#include "app/io/file_sets/folder.h"
#include "app/io/mapped_planes.h"

#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

int commonSamples(int first, int second)
{
    if (first == second || std::max(first, second) > 4)
        return first == second ? first : 0;
    const bool hasAlpha = first % 2 == 0 || second % 2 == 0;
    return (std::max(first, second) > 2 ? 3 : 1) + (hasAlpha ? 1 : 0);
}

bool haveOneNoData(const std::vector<Member>& members)
{
    const auto noDataOf = [](const Member& member) {
        return member.info.noData && !std::isnan(*member.info.noData) ? member.info.noData
                                                                      : std::nullopt;
    };
    return std::ranges::count(members, noDataOf(members[0]), noDataOf) == std::ssize(members);
}

// Whatever the two disagree on becomes unknown.
Calibration agreed(Calibration all, const Calibration& own)
{
    const auto agree = [](double first, double second) {
        return std::abs(first - second) <= 1e-3 * first;
    };
    const double factor = lengthOf(own.unit, all.unit);
    if (!agree(all.x, own.x * factor) || !agree(all.y, own.y * factor))
        all.x = all.y = 0;
    all.z *= agree(all.z, own.z * factor);
    all.seconds *= agree(all.seconds, own.seconds);
    return all;
}

class ConcatenatedFiles final : public BoxSource {
public:
    ConcatenatedFiles(const std::string& name, std::vector<Member> members)
        : m_members(std::move(members)),
          m_marksNoData(!haveOneNoData(m_members)),
          m_files([this](int file) { return open(m_members[file]); })
    {
        const StackInfo& first = m_members[0].info;
        StackInfo& all = info();
        all = {first.format, first.shape, 0, {}, first.calibration};
        all.isJoined = true;
        all.showsInverted = first.showsInverted;
        all.orientation = first.orientation;
        all.noData = m_marksNoData ? NAN : first.noData;
        all.choices = first.choices;
        all.chosen = first.chosen;
        all.array = first.array;
        all.metadata = first.metadata;
        all.metadata.times.clear(); // Each file has a clock of its own.
        all.levels = first.levels;
        all.isTiled = first.isTiled;
        const auto jobOf = [](const Member& member) {
            return member.info.record ? member.info.record->job : "";
        };
        if (!jobOf(m_members[0]).empty()
            && std::ranges::count(m_members, jobOf(m_members[0]), jobOf) == std::ssize(m_members))
            all.record = first.record; // They are the PNGs of one output.
        for (const Member& member : m_members) {
            addPlanes(name, member);
            addNotes(member.info);
        }
        all.axes = {1, all.planes, 1};
        warnOfDifferences(name);
    }

    Shape shape(int index) const override
    {
        const auto [file, plane] = addressOf(index);
        const Member& member = m_members[file];
        const Shape own = member.shapes.empty() ? member.info.shape : member.shapes[plane];
        return {own.width, own.height, info().shape.samples, info().shape.type};
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        const auto [file, plane] = addressOf(index);
        const SourcePointer source = m_files.at(file);
        const Shape own = source->shape(plane);
        if (!(wholeBoxOf(own) == wholeBoxOf(shape(index))))
            failAsChanged(m_members[file]);
        if (shapeOf(box, own) == destination.shape)
            return source->readBox(plane, box, destination);
        const HostStack narrow(shapeOf(box, own), 1);
        source->readBox(plane, box, narrow[0]);
        convertPlane(narrow[0], destination);
    }

private:
    [[noreturn]] static void failAsChanged(const Member& member)
    {
        throw InputError(cannotRead(member.name.path, "it has changed since it was opened"));
    }

    SourcePointer open(const Member& member) const
    {
        const SourcePointer source = member.open();
        if (source->info().planes < member.info.planes
            || !(source->info().shape == member.info.shape))
            failAsChanged(member);
        return m_marksNoData ? withNoDataAsNan(source) : source;
    }

    void addPlanes(const std::string& name, const Member& member)
    {
        StackInfo& all = info();
        const StackInfo& own = member.info;
        if (own.planes > std::numeric_limits<int>::max() - all.planes)
            throw InputError(cannotRead(name, "it holds more than 2,147,483,647 planes"));
        m_starts.push_back(all.planes);
        all.planes += own.planes;
        all.isRagged = all.isRagged || own.isRagged || own.shape.width != all.shape.width
                       || own.shape.height != all.shape.height;
        all.isSerial = all.isSerial || (own.isSerial && own.planes > 1);
        all.shape.type = commonType(all.shape.type, own.shape.type);
        if (m_marksNoData)
            all.shape.type = commonType(all.shape.type, PixelType::Float32);
        all.shape.samples = commonSamples(all.shape.samples, own.shape.samples);
        if (all.shape.samples == 0) {
            throw InputError(cannotRead(
                name,
                fmt::format(
                    "the pixels of \"{}\" have another number of samples than those before it",
                    member.name.path)));
        }
        all.calibration = agreed(all.calibration, own.calibration);
        if (own.metadata.channels != all.metadata.channels)
            all.metadata.channels.clear();
        if (own.metadata.affine != all.metadata.affine)
            all.metadata.affine.reset();
        if (own.levels != all.levels)
            all.levels.clear();
        all.isTiled = all.isTiled && own.isTiled;
        if (own.format != all.format)
            all.format = "mixed";
    }

    void addNotes(const StackInfo& own)
    {
        constexpr std::size_t mostWarnings = 10;
        StackInfo& all = info();
        std::ranges::copy(own.files, std::back_inserter(all.files));
        std::ranges::copy(own.linkedFiles, std::back_inserter(all.linkedFiles));
        // A guess about the axes would be the same for every file.
        const bool repeatsGuess = m_starts.size() > 1 && own.array && own.array->isGuess;
        for (const std::string& warning : own.warnings) {
            if (std::ranges::count(own.missing, warning) > 0) {
                if (all.missing.size() < mostWarnings)
                    all.noteMissing(warning);
            } else if (all.warnings.size() < mostWarnings
                       && !(repeatsGuess && warning.starts_with("The axes"))) {
                all.warnings.push_back(warning);
            }
        }
    }

    void warnOfDifferences(const std::string& name)
    {
        StackInfo& all = info();
        const auto anyHas = [this](auto test) {
            return std::ranges::any_of(m_members, test, &Member::info);
        };
        // The slices of one DICOM series may well differ in whether they have a slope.
        if (anyHas([&](const StackInfo& own) {
                return !own.place
                       && (own.shape.type != all.shape.type
                           || own.shape.samples != all.shape.samples);
            })) {
            all.warnings.push_back(
                fmt::format("The files of \"{}\" differ in type or samples, so all are "
                            "read as {} with {} to a pixel. Their values are not scaled.",
                            name, pixelTypeNames.nameOf(all.shape.type), all.shape.samples));
        }
        if (all.calibration.x == 0
            && anyHas([](const StackInfo& own) { return own.calibration.x > 0; }))
            all.warnings.push_back(fmt::format(
                "The files of \"{}\" differ in their pixel size, so the stack has none.", name));
        if (anyHas([&](const StackInfo& own) {
                return own.orientation != all.orientation || own.showsInverted != all.showsInverted;
            })) {
            all.warnings.push_back(fmt::format("The files of \"{}\" differ in their orientation or "
                                               "polarity. Each is read as it is stored.",
                                               name));
        }
    }

    std::pair<int, int> addressOf(int index) const
    {
        const auto file =
            static_cast<int>(std::ranges::upper_bound(m_starts, index) - m_starts.begin() - 1);
        return {file, index - m_starts[file]};
    }

    std::vector<Member> m_members;
    bool m_marksNoData; // The files differ in their no-data values, so each becomes NaN.
    std::vector<int> m_starts;
    FileSet m_files;
};

} // namespace

Member::Member(FileName fileName, std::function<NewSource()> opener)
    : name(std::move(fileName)), open(std::move(opener))
{
    const NewSource source = open();
    info = source->info();
    for (int plane = 0; info.isRagged && plane < info.planes; ++plane)
        shapes.push_back(source->shape(plane));
    for (int plane = 0; info.isIrregular && plane < info.planes; ++plane)
        positions.push_back(source->position(plane));
}

NewSource concatenate(const std::string& name, std::vector<Member> members)
{
    if (members.size() == 1)
        return members[0].open();
    return std::make_shared<ConcatenatedFiles>(name, std::move(members));
}

} // namespace slicewise
