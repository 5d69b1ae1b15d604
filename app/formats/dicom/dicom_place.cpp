// What a DICOM file's tags say about where its frames belong.

#include "app/formats/dicom/dicom_tags.h"
#include "app/formats/dicom/dicom_values.h"
#include "gpu/core/number_text.h"

#include <algorithm>

namespace slicewise {
namespace {

namespace place_tags {
const gdcm::Tag imageType(0x0008, 0x0008);
const gdcm::Tag instanceUid(0x0008, 0x0018);
const gdcm::Tag modality(0x0008, 0x0060);
const gdcm::Tag seriesDescription(0x0008, 0x103E);
const gdcm::Tag complexComponent(0x0008, 0x9208);
const gdcm::Tag thickness(0x0018, 0x0050);
const gdcm::Tag echoTime(0x0018, 0x0081);
const gdcm::Tag echoNumber(0x0018, 0x0086);
const gdcm::Tag triggerTime(0x0018, 0x1060);
const gdcm::Tag cineTime(0x0018, 0x1063);
const gdcm::Tag cineTimes(0x0018, 0x1065);
const gdcm::Tag effectiveEchoTime(0x0018, 0x9082);
const gdcm::Tag echoGroup(0x0018, 0x9114);
const gdcm::Tag cardiacGroup(0x0018, 0x9118);
const gdcm::Tag frameTypeGroup(0x0018, 0x9226);
const gdcm::Tag seriesUid(0x0020, 0x000E);
const gdcm::Tag acquisitionNumber(0x0020, 0x0012);
const gdcm::Tag instanceNumber(0x0020, 0x0013);
const gdcm::Tag imagePosition(0x0020, 0x0032);
const gdcm::Tag imageOrientation(0x0020, 0x0037);
const gdcm::Tag temporalIdentifier(0x0020, 0x0100);
const gdcm::Tag inStackPosition(0x0020, 0x9057);
const gdcm::Tag contentGroup(0x0020, 0x9111);
const gdcm::Tag positionGroup(0x0020, 0x9113);
const gdcm::Tag orientationGroup(0x0020, 0x9116);
const gdcm::Tag temporalIndex(0x0020, 0x9128);
const gdcm::Tag triggerDelay(0x0020, 0x9153);
const gdcm::Tag dimensionIndices(0x0020, 0x9157);
const gdcm::Tag measuresGroup(0x0028, 0x9110);
const gdcm::Tag slideColumns(0x0048, 0x0006);
const gdcm::Tag frameReferenceTime(0x0054, 0x1300);
const gdcm::Tag segmentGroup(0x0062, 0x000A);
const gdcm::Tag segmentNumber(0x0062, 0x000B);
const gdcm::Tag doseOffsets(0x3004, 0x000C);
} // namespace place_tags

class FramePlacer {
public:
    FramePlacer(const gdcm::DataSet& tags, int frames)
        : m_tags(tags),
          m_byFrame(tags),
          m_type(textOf(tags, place_tags::imageType)),
          m_doseOffsets(numbersOf(tags, place_tags::doseOffsets)),
          m_isCine(frames > 1
                   && !(bytesOf(tags, place_tags::cineTime).empty()
                        && bytesOf(tags, place_tags::cineTimes).empty()))
    {
    }

    bool isCine() const { return m_isCine; }
    bool isOfType(std::string_view word) const
    {
        return std::ranges::count(splitText(m_type, "\\"), word) > 0;
    }

    FramePlace placeOf(std::size_t frame) const
    {
        using namespace place_tags;
        FramePlace place;
        if (const auto v = m_byFrame.numbers(orientationGroup, imageOrientation, frame);
            v.size() == 6) {
            place.directions = {v[0], v[1], v[2], v[3], v[4], v[5]};
            place.normal = {v[1] * v[5] - v[2] * v[4], v[2] * v[3] - v[0] * v[5],
                            v[0] * v[4] - v[1] * v[3]};
        }
        if (const auto at = m_byFrame.numbers(positionGroup, imagePosition, frame); at.size() == 3)
            place.position = {at[0], at[1], at[2]};
        const gdcm::DataSet content = m_byFrame.own(contentGroup, frame);
        if (frame < m_doseOffsets.size()) {
            place.position = place.position.value_or(std::array<double, 3>());
            for (int axis = 0; axis < 3; ++axis)
                (*place.position)[axis] +=
                    place.normal[axis] * (m_doseOffsets[frame] - m_doseOffsets[0]);
        } else if (m_byFrame.own(positionGroup, frame).IsEmpty()) {
            place.step = stepOf(frame, content);
        }
        place.thickness = firstOr(m_byFrame.numbers(measuresGroup, thickness, frame), 0);
        place.isLocaliser = isOfType("LOCALIZER");
        place.channel = {binary<std::uint16_t>(segmentGroup, segmentNumber, frame),
                         componentOf(frame),
                         number(echoNumber),
                         number(echoTime),
                         binary<double>(echoGroup, effectiveEchoTime, frame),
                         nuclearIndex(EnergyWindow, frame),
                         nuclearIndex(Detector, frame)};
        place.time = {binary<std::uint32_t>(contentGroup, temporalIndex, frame),
                      number(temporalIdentifier),
                      number(acquisitionNumber),
                      number(frameReferenceTime),
                      number(triggerTime),
                      binary<double>(cardiacGroup, triggerDelay, frame)};
        for (const Vector vector : {Phase, TimeSlice, Rotation, Heartbeat, TimeSlot})
            place.time.push_back(nuclearIndex(vector, frame));
        std::ranges::copy(binaryNumbersOf<std::uint32_t>(content, dimensionIndices),
                          std::back_inserter(place.time));
        return place;
    }

private:
    // Nuclear medicine gives each frame an index in some of these elements of group 0054.
    enum Vector : std::uint16_t {
        EnergyWindow = 0x0010,
        Detector = 0x0020,
        Phase = 0x0030,
        Rotation = 0x0050,
        Heartbeat = 0x0060,
        TimeSlot = 0x0070,
        Slice = 0x0080,
        AngularView = 0x0090,
        TimeSlice = 0x0100
    };

    double nuclearIndex(Vector vector, std::size_t frame) const
    {
        const std::string_view indices = bytesOf(m_tags, {0x0054, vector});
        std::uint16_t index = 0;
        if (sizeof index * (frame + 1) <= indices.size())
            std::memcpy(&index, &indices[sizeof index * frame], sizeof index);
        return index;
    }

    double number(const gdcm::Tag& tag) const { return firstOr(numbersOf(m_tags, tag), 0); }

    template <class Number>
    double binary(const gdcm::Tag& group, const gdcm::Tag& tag, std::size_t frame) const
    {
        return firstOr(binaryNumbersOf<Number>(m_byFrame.holding(group, tag, frame), tag), 0);
    }

    int stepOf(std::size_t frame, const gdcm::DataSet& content) const
    {
        const double stated =
            firstOr(binaryNumbersOf<std::uint32_t>(content, place_tags::inStackPosition),
                    nuclearIndex(Slice, frame) + nuclearIndex(AngularView, frame));
        const bool hasOtherAxis = m_isCine || nuclearIndex(EnergyWindow, frame) > 0
                                  || content.FindDataElement(place_tags::temporalIndex);
        return static_cast<int>(stated > 0 || hasOtherAxis ? std::min<double>(stated, INT_MAX)
                                                           : double(frame));
    }

    // Magnitude, phase, real, imaginary, and the pictures of a Dixon sequence.
    double componentOf(std::size_t frame) const
    {
        using namespace place_tags;
        constexpr std::array<std::array<const char*, 2>, 7> words{{{"P", "PHASE"},
                                                                   {"R", "REAL"},
                                                                   {"I", "IMAGINARY"},
                                                                   {"W", "WATER"},
                                                                   {"F", "FAT"},
                                                                   {"IP", "IN_PHASE"},
                                                                   {"OP", "OPP_PHASE"}}};
        const std::string stated =
            textOf(m_byFrame.holding(frameTypeGroup, complexComponent, frame), complexComponent);
        for (std::size_t i = 0; i < words.size(); ++i) {
            if (isOfType(words[i][0]) || isOfType(words[i][1]) || stated == words[i][1])
                return double(i + 1);
        }
        return 0;
    }

    const gdcm::DataSet& m_tags;
    FrameTags m_byFrame;
    std::string m_type;
    std::vector<double> m_doseOffsets;
    bool m_isCine;
};

} // namespace

SeriesPlace placeOf(const gdcm::DataSet& tags, int frames)
{
    using namespace place_tags;
    const FramePlacer placer(tags, frames);
    SeriesPlace place;
    place.series = textOf(tags, seriesUid);
    const std::string title = textOf(tags, modality) + " " + decodedTextOf(tags, seriesDescription);
    place.title = splitText(title, "")[0];
    place.identifier = textOf(tags, instanceUid);
    place.instance = parseNumber<int>(textOf(tags, instanceNumber)).value_or(0);
    place.isCine = placer.isCine();
    if (placer.isOfType("MOSAIC") || placer.isOfType("VFRAME") || placer.isOfType("GRID"))
        place.refusal =
            "it is a DICOM mosaic, whose slices are tiles of one picture. Convert it with dcm2niix";
    if (tags.FindDataElement(slideColumns) && frames > 1)
        place.refusal = "it is a DICOM whole-slide picture, whose frames are tiles";
    for (int frame = 0; frame < frames; ++frame)
        place.frames.push_back(placer.placeOf(frame));
    return place;
}

} // namespace slicewise
