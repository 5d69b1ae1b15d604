// Describes a stack in OME-XML, for the first page of a TIFF.

#include "app/formats/common/units.h"
#include "app/formats/tiff/tiff_format.h"
#include "app/formats/tiff/tiff_writer.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>
#include <fmt/core.h>

namespace slicewise {
namespace {

class OmeXmlWriter {
public:
    explicit OmeXmlWriter(const StackInfo& stack) : m_stack(stack)
    {
        const OutputRecord record = stack.record.value_or(OutputRecord());
        const QString schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
        m_xml.writeStartDocument();
        m_xml.writeStartElement("OME");
        m_xml.writeAttribute("xmlns", schema);
        m_xml.writeAttribute("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
        m_xml.writeAttribute("xsi:schemaLocation", schema + " " + schema + "/ome.xsd");
        set("Creator", "slicewise " + record.version);
        m_xml.writeStartElement("Image");
        set("ID", "Image:0");
        if (!record.recipe.empty())
            m_xml.writeTextElement("Description", legalText(record.recipe));
        writePixels();
        m_xml.writeEndDocument();
    }

    std::string text() const { return m_text.trimmed().toStdString(); }

private:
    // XML has no way to hold these characters.
    static QString legalText(const std::string& text)
    {
        static const QRegularExpression illegal(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
        return QString::fromStdString(text).replace(illegal, " ");
    }

    template <class Value>
    void set(const QString& name, const Value& value)
    {
        m_xml.writeAttribute(name, legalText(fmt::format("{}", value)));
    }

    void writePixels()
    {
        const Shape& shape = m_stack.shape;
        const Axes& axes = m_stack.axes;
        m_xml.writeStartElement("Pixels");
        set("ID", "Pixels:0");
        set("DimensionOrder", "XYCZT");
        set("Type", shape.type == PixelType::Float32   ? "float"
                    : shape.type == PixelType::Float64 ? "double"
                                                       : pixelTypeNames.nameOf(shape.type));
        set("SizeX", shape.width);
        set("SizeY", shape.height);
        set("SizeC", std::int64_t(axes.c) * shape.samples);
        set("SizeZ", axes.z);
        set("SizeT", axes.t);
        set("BigEndian", false);
        set("Interleaved", shape.samples > 1);
        writeCalibration();
        for (int channel = 0; channel < axes.c; ++channel)
            writeChannel(channel);
        m_xml.writeEmptyElement("TiffData");
        set("IFD", 0);
        set("PlaneCount", m_stack.planes);
        for (int plane = 0; !m_stack.metadata.times.empty() && plane < m_stack.planes; ++plane)
            writeTimeOf(axes.positionOf(plane));
    }

    // Most readers look at no unit, and take a size to be in micrometres.
    void writeCalibration()
    {
        const Calibration& voxel = m_stack.calibration;
        const double micrometres = lengthOf(voxel.unit, "µm");
        for (const auto& [name, side] : {std::pair("PhysicalSizeX", voxel.x),
                                         {"PhysicalSizeY", voxel.y},
                                         {"PhysicalSizeZ", voxel.z}}) {
            if (side * micrometres > 0) {
                set(name, side * micrometres);
                set(QString(name) + "Unit", "µm");
            }
        }
        if (voxel.seconds > 0) {
            set("TimeIncrement", voxel.seconds);
            set("TimeIncrementUnit", "s");
        }
    }

    void writeChannel(int index)
    {
        const auto [name, colour] = m_stack.metadata.channel(index);
        m_xml.writeEmptyElement("Channel");
        set("ID", fmt::format("Channel:0:{}", index));
        set("SamplesPerPixel", m_stack.shape.samples);
        if (!name.empty())
            set("Name", name);
        if (colour)
            set("Color", static_cast<std::int32_t>(*colour << 8 | 0xFF));
    }

    void writeTimeOf(const Position& at)
    {
        m_xml.writeEmptyElement("Plane");
        set("TheC", at.c);
        set("TheZ", at.z);
        set("TheT", at.t);
        set("DeltaT", m_stack.metadata.times[at.t]);
    }

    const StackInfo& m_stack;
    QByteArray m_text;
    QXmlStreamWriter m_xml{&m_text};
};

std::unique_ptr<PlaneWriter> openOmeTiffWriter(const OutputRequest& request)
{
    return openTiffPageWriter(request,
                              {request.stack.isRagged ? "" : OmeXmlWriter(request.stack).text()});
}

std::string omeTiffNote(const OutputRequest& request)
{
    return request.stack.isRagged
               ? "An OME image has planes of one size, so these are written as plain pages."
               : "";
}

} // namespace

Writer omeTiffWriter()
{
    return {.title = "OME-TIFF",
            .endings = {".ome.tif", ".ome.tiff"},
            .canDeflate = true,
            .holdsRaggedStacks = true,
            .keepsChannelsApart = true,
            .open = openOmeTiffWriter,
            .note = omeTiffNote,
            .copiesHeld = [](const OutputRequest& request) { return int(request.deflates); }};
}

} // namespace slicewise
