// CZI, ND2 and LIF, whose readers are in Python.

#include "app/formats/common/choices.h"
#include "app/formats/format.h"
#include "app/formats/microscopes/python_readers.h"
#include "app/io/convert.h"
#include "app/io/metadata_json.h"
#include "app/io/selection.h"

#include <fmt/core.h>

#include <filesystem>

namespace slicewise {
namespace {

class MicroscopeSource final : public BoxSource {
public:
    // A path may hold any bytes, and JSON only text.
    MicroscopeSource(const Opening& opening, const char* format, const char* library)
        : m_file(opening.file),
          m_library(library),
          m_request{{"format", format},
                    {"path", QByteArray::fromStdString(std::filesystem::absolute(m_file->path()))
                                 .toBase64()
                                 .constData()}}
    {
        std::vector<Choice> choices;
        for (const QJsonValue text : ask({{"do", "list"}}).json.value("series").toArray())
            choices.push_back({std::to_string(choices.size()), text.toString().toStdString()});
        if (choices.empty())
            throw NoPicture(cannotRead(m_file->path(), "it holds no image"));
        const std::string& wanted = opening.options.variable;
        const std::size_t chosen = choose(choices, wanted, 0, m_file->path());
        m_request["series"] = static_cast<int>(chosen);
        m_request["level"] = opening.options.level;
        describe(ask({{"do", "describe"}}).json, opening.options);
        info().format = format;
        offerSeries(info(), choices, chosen, wanted, m_file->path());
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        const Position at = m_axes.positionOf(index);
        const std::string pixels =
            ask({{"do", "read"},
                 {"at", QJsonArray{at.c, at.z, at.t}},
                 {"box", QJsonArray{box.left, box.top, box.width, box.height}}})
                .bytes;
        if (pixels.size() != destination.shape.bytes())
            m_file->fail("a plane differs from the others, or has changed since it was opened");
        copyPacked(pixels.data(), destination);
    }

    const std::vector<double>& lacking() const { return m_lacking; }

private:
    PythonReaders::Answer ask(QJsonObject request) const
    {
        for (auto field = m_request.begin(); field != m_request.end(); ++field)
            request.insert(field.key(), field.value());
        return m_readers->ask(request, *m_file, m_library);
    }

    void describe(const QJsonObject& json, const ReadOptions& options)
    {
        std::vector<LevelSize> levels;
        m_axes = {json["axes"][0].toInt(), json["axes"][1].toInt(), json["axes"][2].toInt()};
        for (const QJsonValue size : json["levels"].toArray())
            levels.push_back({size[0].toInt(), size[1].toInt(), m_axes.z});
        const std::size_t level = chooseLevel(levels.size(), options, m_file->path());
        const auto type = pixelTypeNames.find(json["type"].toString().toStdString());
        if (!type || levels.empty() || std::min({m_axes.c, m_axes.z, m_axes.t}) < 1
            || m_axes.product() > std::numeric_limits<int>::max())
            m_file->fail("its header claims a type or a number of planes that cannot be read");
        const QJsonValue voxel = json["micrometres"];
        info() = {"",
                  m_file->checkedShape(levels[level].width, levels[level].height,
                                       json["samples"].toInt(), *type),
                  static_cast<int>(m_axes.product()),
                  m_axes,
                  {voxel[0].toDouble(), voxel[1].toDouble(), voxel[2].toDouble(), "µm",
                   json["seconds"].toDouble()}};
        takeLevel(info(), levels, level);
        info().isSerial = true;
        info().isTiled = json["tiled"].toBool();
        info().metadata.channels = channelsFrom(json["channels"]);
        m_lacking = numbersFrom(json["lacking"]);
    }

    FilePointer m_file;
    std::string m_library;
    QJsonObject m_request; // What every request says.
    Axes m_axes;
    std::vector<double> m_lacking; // Planes that were never written, in order.
    std::shared_ptr<PythonReaders> m_readers = PythonReaders::shared();
};

// The readers would give zeros for the planes that an aborted recording lacks.
NewSource openWithPython(const Opening& opening, const char* format, const char* library)
{
    const auto source = std::make_shared<MicroscopeSource>(opening, format, library);
    if (source->lacking().empty())
        return source;
    std::vector<int> held;
    for (int plane = 0; plane < source->info().planes; ++plane) {
        if (!std::ranges::binary_search(source->lacking(), plane))
            held.push_back(plane);
    }
    if (held.empty())
        opening.file->fail("it holds none of its planes");
    source->info().noteMissing(
        fmt::format("\"{}\" holds {} of {} planes. The others are cut off or were never written.",
                    opening.file->path(), held.size(), source->info().planes));
    return pickListed(source, std::move(held));
}

} // namespace

Format cziFormat()
{
    return {
        .name = "czi",
        .title = "CZI",
        .endings = {".czi"},
        .mimeType = "image/x-zeiss-czi",
        .recognise =
            [](const Opening& opening) { return matchIf(opening.start.starts_with("ZISRAWFILE")); },
        .read =
            [](const Opening& opening) { return openWithPython(opening, "czi", "pylibCZIrw"); }};
}

// Before version 2, an ND2 file was a JPEG 2000 file with boxes of its own.
Format nd2Format()
{
    const auto recognise = [](const Opening& opening) {
        using namespace std::string_view_literals;
        return matchIf(opening.start.starts_with("\xDA\xCE\xBE\x0A")
                       || (opening.start.starts_with("\0\0\0\x0CjP  "sv)
                           && opening.file->size() > 40
                           && opening.file->textUpTo(opening.file->size() - 40, 40)
                                  .starts_with("LABORATORY IMAGING")));
    };
    return {.name = "nd2",
            .title = "ND2",
            .endings = {".nd2"},
            .mimeType = "image/x-nikon-nd2",
            .recognise = recognise,
            .read = [](const Opening& opening) { return openWithPython(opening, "nd2", "nd2"); }};
}

Format lifFormat()
{
    const auto recognise = [](const Opening& opening) {
        constexpr std::size_t textAt = 13;
        return matchIf(numberAt<std::uint32_t>(opening.start, 0) == 0x70
                       && numberAt<char>(opening.start, 8) == 0x2A
                       && numberAt<char16_t>(opening.start, textAt) == u'<');
    };
    return {
        .name = "lif",
        .title = "LIF",
        .endings = {".lif"},
        .mimeType = "image/x-leica-lif",
        .recognise = recognise,
        .read = [](const Opening& opening) { return openWithPython(opening, "lif", "liffile"); }};
}

} // namespace slicewise
