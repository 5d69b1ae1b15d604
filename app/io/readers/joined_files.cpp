#include "app/io/convert.h"
#include "app/io/readers/file_set.h"
#include "app/io/readers/folder.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

int commonSamples(int first, int second)
{
    if (first == second || std::max(first, second) > 4)
        return first == second ? first : 0;
    const bool hasAlpha = first % 2 == 0 || second % 2 == 0;
    return (std::max(first, second) > 2 ? 3 : 1) + (hasAlpha ? 1 : 0);
}

class JoinedFiles final : public PlaneSource {
public:
    JoinedFiles(const std::string& name, std::vector<Member> members, const ReadOptions& options,
                const Helpers& helpers)
        : m_members(std::move(members)), m_files([this, options, helpers](int file) {
              return openFile(m_members[file].path, options, helpers);
          })
    {
        info() = m_members[0].info;
        info().planes = 0;
        info().isJoined = true;
        info().files.clear();
        info().linkedFiles.clear();
        info().warnings.clear();
        for (const Member& member : m_members)
            add(name, member);
        chooseAxes(name, options.join);
        warnOfWidening(name);
    }

    Shape shape(int index) const override
    {
        const auto [file, plane] = addressOf(index);
        const Member& member = m_members[file];
        const Shape own = member.shapes.empty() ? member.info.shape : member.shapes[plane];
        return {own.width, own.height, info().shape.samples, info().shape.type};
    }

    void read(int index, const Plane& destination) const override
    {
        const auto [file, plane] = addressOf(index);
        const SourcePointer source = m_files.at(file);
        const StackInfo& then = m_members[file].info;
        const Shape own = plane < source->info().planes ? source->shape(plane) : Shape();
        if (own.width != destination.shape.width || own.height != destination.shape.height
            || own.samples != then.shape.samples || own.type != then.shape.type)
            throw InputError(
                cannotRead(m_members[file].path, "it has changed since it was opened"));
        if (own == destination.shape)
            return source->read(plane, destination);
        const HostStack narrow(own, 1);
        source->read(plane, narrow[0]);
        convertPlane(narrow[0], destination);
    }

private:
    void add(const std::string& name, const Member& member)
    {
        constexpr std::size_t mostWarnings = 10;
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
        all.shape.samples = commonSamples(all.shape.samples, own.shape.samples);
        if (all.shape.samples == 0) {
            throw InputError(
                cannotRead(name, fmt::format("the pixels of \"{}\" have another number of "
                                             "samples than those before it",
                                             member.path)));
        }
        if (own.format != all.format)
            all.format = "mixed";
        all.files.insert(all.files.end(), own.files.begin(), own.files.end());
        std::ranges::copy(own.linkedFiles, std::back_inserter(all.linkedFiles));
        // A guess about the axes would be the same for every file.
        const bool repeatsGuess = m_starts.size() > 1 && own.array && own.array->isGuess;
        for (const std::string& warning : own.warnings) {
            if (all.warnings.size() < mostWarnings
                && !(repeatsGuess && warning.starts_with("The axes")))
                all.warnings.push_back(warning);
        }
    }

    void chooseAxes(const std::string& name, std::optional<JoinAxis> wanted)
    {
        const auto allShare = [this](int Axes::*axis) {
            return std::ranges::all_of(m_members, [&](const Member& member) {
                return !member.info.isIrregular && member.info.axes.*axis == info().axes.*axis;
            });
        };
        const bool hasFrames = std::ranges::any_of(
            m_members, [](const Member& member) { return member.info.axes.t > 1; });
        const bool framesFit = allShare(&Axes::c) && allShare(&Axes::z);
        Axes& axes = info().axes;
        const JoinAxis along = wanted.value_or(hasFrames && framesFit ? JoinAxis::T : JoinAxis::Z);
        const bool interleaves = wanted == JoinAxis::Z && hasFrames;
        if ((along == JoinAxis::T && !framesFit)
            || (interleaves && !(allShare(&Axes::c) && allShare(&Axes::t)))
            || (along == JoinAxis::C && !(framesFit && allShare(&Axes::t)))) {
            throw UsageError(fmt::format(
                "The files of \"{}\" cannot be joined along {}: their other axes differ.", name,
                joinAxisNames.nameOf(along)));
        }
        if (along == JoinAxis::C) {
            m_channelsPerFile = axes.c;
            axes.c *= static_cast<int>(m_members.size());
        } else if (along == JoinAxis::T) {
            axes.t = info().planes / (axes.c * axes.z);
        } else if (interleaves) {
            m_framesPerFile = axes.t;
            axes.z = info().planes / (axes.c * axes.t);
        } else if (allShare(&Axes::c)) {
            axes = {axes.c, info().planes / axes.c, 1};
            if (hasFrames) {
                info().warnings.push_back(fmt::format(
                    "The files of \"{}\" differ in their slices, so all their frames count as one.",
                    name));
            }
        } else {
            axes = {1, info().planes, 1};
            info().warnings.push_back(
                fmt::format("The files of \"{}\" differ in their channels, so all "
                            "their planes count as one channel.",
                            name));
        }
        info().isIrregular = false;
    }

    // The slices of one DICOM series may well differ in whether they have a slope.
    void warnOfWidening(const std::string& name)
    {
        const Shape& shape = info().shape;
        if (!info().place && std::ranges::any_of(m_members, [&](const Member& member) {
                return member.info.shape.type != shape.type
                       || member.info.shape.samples != shape.samples;
            })) {
            info().warnings.push_back(
                fmt::format("The files of \"{}\" differ in type or samples, so all are "
                            "read as {} with {} to a pixel. Their values are not scaled.",
                            name, pixelTypeNames.nameOf(shape.type), shape.samples));
        }
    }

    std::pair<int, int> addressOf(int index) const
    {
        if (const int channels = info().axes.c; m_channelsPerFile > 0) {
            return {index % channels / m_channelsPerFile,
                    index / channels * m_channelsPerFile + index % m_channelsPerFile};
        }
        // Each frame runs through all files, so a file starts that much sooner within it.
        const int frames = m_framesPerFile;
        const int planesPerFrame = info().planes / frames;
        const int within = index % planesPerFrame;
        const auto file =
            std::ranges::upper_bound(m_starts, within * frames) - m_starts.begin() - 1;
        const int before = index / planesPerFrame * (m_members[file].info.planes / frames);
        return {static_cast<int>(file), before + within - m_starts[file] / frames};
    }

    std::vector<Member> m_members;
    std::vector<int> m_starts;
    int m_channelsPerFile = 0; // Only if the files are channels.
    int m_framesPerFile = 1;   // More only if the files are slices of the same frames.
    FileSet m_files;
};

} // namespace

NewSource joinMembers(const std::string& name, std::vector<Member> members,
                      const ReadOptions& options, const Helpers& helpers)
{
    if (members.size() == 1)
        return openFile(members[0].path, options, helpers);
    return std::make_shared<JoinedFiles>(name, std::move(members), options, helpers);
}

} // namespace slicewise
