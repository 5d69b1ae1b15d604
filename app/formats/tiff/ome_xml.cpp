#include "app/formats/tiff/ome_xml.h"

#include "app/formats/common/units.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace slicewise {
namespace {

using Attributes = QXmlStreamAttributes;

std::optional<int> numberIn(const Attributes& attributes, const char* name)
{
    bool isValid = false;
    const int number = attributes.value(name).toInt(&isValid);
    return isValid && number >= 0 ? std::optional(number) : std::nullopt;
}

std::string textIn(const Attributes& attributes, const QString& name)
{
    return attributes.value(name).toString().toStdString();
}

// In micrometres or seconds, which are also what the schema assumes. 0 if it is not known.
double measureIn(const Attributes& attributes, const QString& name)
{
    const std::string unit = textIn(attributes, name + "Unit");
    const double factor = unit.empty()                   ? 1
                          : !name.startsWith("Physical") ? secondsIn(unit)
                                                         : lengthOf(unit, "µm");
    return attributes.value(name).toDouble() * factor;
}

void readPixels(const Attributes& attributes, OmeImage& image)
{
    const auto count = [&](const char* name) {
        return std::max(1, numberIn(attributes, name).value_or(1));
    };
    image.width = count("SizeX");
    image.height = count("SizeY");
    image.axes = {count("SizeC"), count("SizeZ"), count("SizeT")};
    image.order = textIn(attributes, "DimensionOrder");
    std::erase_if(image.order, [](char letter) { return letter == 'X' || letter == 'Y'; });
    if (!std::ranges::is_permutation(image.order, std::string_view("CZT")))
        image.order = "CZT";
    image.calibration = {
        measureIn(attributes, "PhysicalSizeX"), measureIn(attributes, "PhysicalSizeY"),
        measureIn(attributes, "PhysicalSizeZ"), "µm", measureIn(attributes, "TimeIncrement")};
}

// A colour is RGBA, as a signed number.
void readChannel(const Attributes& attributes, OmeImage& image)
{
    const int samples = numberIn(attributes, "SamplesPerPixel").value_or(1);
    if (image.channels.empty() && samples > 1 && image.axes.c % samples == 0)
        image.axes.c /= samples;
    bool hasColour = false;
    const auto colour =
        static_cast<std::uint32_t>(attributes.value("Color").toLongLong(&hasColour));
    image.channels.push_back(
        {textIn(attributes, "Name"), hasColour ? std::optional(colour >> 8) : std::nullopt});
}

void readPlane(const Attributes& attributes, OmeImage& image)
{
    const auto frame = numberIn(attributes, "TheT");
    if (frame && numberIn(attributes, "TheC") == 0 && numberIn(attributes, "TheZ") == 0
        && attributes.hasAttribute("DeltaT"))
        image.times[*frame] = measureIn(attributes, "DeltaT");
}

OmeRun readRun(const Attributes& attributes)
{
    const auto first = [&](const char* name) { return numberIn(attributes, name).value_or(0); };
    const auto planes = numberIn(attributes, "PlaneCount");
    return {numberIn(attributes, "IFD"),
            planes ? planes : numberIn(attributes, "NumPlanes"),
            {first("FirstC"), first("FirstZ"), first("FirstT")},
            "",
            ""};
}

} // namespace

bool looksLikeOme(std::string_view text)
{
    const std::size_t start = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    return start != std::string_view::npos && text[start] == '<'
           && (text.find("<OME") != std::string_view::npos
               || text.find(":OME ") != std::string_view::npos);
}

std::optional<OmeDocument> parseOme(const std::string& xml)
{
    // Given bytes, the reader obeys the declared encoding, and without one takes UTF-8.
    QXmlStreamReader reader(QByteArray::fromStdString(xml).trimmed());
    OmeDocument document;
    OmeImage* image = nullptr;
    while (!reader.atEnd()) {
        const auto token = reader.readNext();
        if (token == QXmlStreamReader::DTD) // OME has none, and entities can expand without end.
            return std::nullopt;
        const QStringView name = reader.name();
        if (token == QXmlStreamReader::EndElement && name == u"Image")
            image = nullptr;
        if (token != QXmlStreamReader::StartElement)
            continue;
        const Attributes attributes = reader.attributes();
        if (name == u"OME") {
            document.uuid = textIn(attributes, "UUID");
        } else if (name == u"BinaryOnly") {
            document.metadataFile = textIn(attributes, "MetadataFile");
        } else if (name == u"StructuredAnnotations") {
            reader.skipCurrentElement();
        } else if (name == u"Image") {
            image = &document.images.emplace_back();
            image->name = textIn(attributes, "Name");
            readPixels({}, *image);
        } else if (image && name == u"Pixels") {
            readPixels(attributes, *image);
        } else if (image && name == u"Channel") {
            readChannel(attributes, *image);
        } else if (image && name == u"Plane") {
            readPlane(attributes, *image);
        } else if (image && name == u"TiffData") {
            image->runs.push_back(readRun(attributes));
        } else if (image && name == u"UUID" && !image->runs.empty()) {
            image->runs.back().fileName = textIn(attributes, "FileName");
            image->runs.back().uuid = reader.readElementText().trimmed().toStdString();
        }
    }
    return reader.hasError() ? std::nullopt : std::optional(document);
}

} // namespace slicewise
