#include "app/io/readers/dicom_tags.h"

#include "gpu/core/number_text.h"

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace slicewise {
namespace {

using gdcm::DataSet;
using gdcm::Tag;

const Tag modality(0x0008, 0x0060);
const Tag seriesDescription(0x0008, 0x103E);
const Tag sliceThickness(0x0018, 0x0050);
const Tag spacingBetweenSlices(0x0018, 0x0088);
const Tag frameTime(0x0018, 0x1063);
const Tag imagerPixelSpacing(0x0018, 0x1164);
const Tag seriesUid(0x0020, 0x000E);
const Tag instanceNumber(0x0020, 0x0013);
const Tag imagePosition(0x0020, 0x0032);
const Tag imageOrientation(0x0020, 0x0037);
const Tag planePosition(0x0020, 0x9113);
const Tag planeOrientation(0x0020, 0x9116);
const Tag numberOfFrames(0x0028, 0x0008);
const Tag pixelSpacing(0x0028, 0x0030);
const Tag rescaleIntercept(0x0028, 0x1052);
const Tag rescaleSlope(0x0028, 0x1053);
const Tag pixelMeasures(0x0028, 0x9110);
const Tag valueTransformation(0x0028, 0x9145);
const Tag sharedGroups(0x5200, 0x9229);
const Tag frameGroups(0x5200, 0x9230);

const gdcm::ByteValue* byteValueOf(const DataSet& tags, const Tag& tag)
{
    return tags.FindDataElement(tag) ? tags.GetDataElement(tag).GetByteValue() : nullptr;
}

std::string textOf(const DataSet& tags, const Tag& tag)
{
    const gdcm::ByteValue* value = byteValueOf(tags, tag);
    if (!value || !value->GetPointer())
        return {};
    const std::string_view text(value->GetPointer(), value->GetLength());
    return std::string(splitText(text, std::string_view("\0", 1))[0]);
}

// Nothing unless all of them are finite numbers.
std::vector<double> numbersOf(const DataSet& tags, const Tag& tag)
{
    const std::string text = textOf(tags, tag);
    std::vector<double> numbers;
    for (const std::string_view piece : splitText(text, "\\")) {
        const auto number = parseNumber<double>(piece);
        if (!number || !std::isfinite(*number))
            return {};
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<DataSet> itemsOf(const DataSet& tags, const Tag& sequence)
{
    std::vector<DataSet> items;
    if (!tags.FindDataElement(sequence))
        return items;
    const auto list = tags.GetDataElement(sequence).GetValueAsSQ();
    for (std::size_t i = 1; list && i <= list->GetNumberOfItems(); ++i)
        items.push_back(list->GetItem(i).GetNestedDataSet());
    return items;
}

class FrameTags {
public:
    explicit FrameTags(const DataSet& tags)
        : m_tags(tags), m_frames(itemsOf(tags, frameGroups)), m_shared(itemsOf(tags, sharedGroups))
    {
    }

    std::size_t frames() const { return m_frames.size(); }

    std::vector<double> numbers(const Tag& group, const Tag& tag, std::size_t frame = 0) const
    {
        for (const DataSet* groups : {frame < m_frames.size() ? &m_frames[frame] : nullptr,
                                      m_shared.empty() ? nullptr : m_shared.data()}) {
            for (const DataSet& item : groups ? itemsOf(*groups, group) : std::vector<DataSet>()) {
                if (auto found = numbersOf(item, tag); !found.empty())
                    return found;
            }
        }
        return numbersOf(m_tags, tag);
    }

    double number(const Tag& group, const Tag& tag, double absent, std::size_t frame = 0) const
    {
        const std::vector<double> found = numbers(group, tag, frame);
        return found.empty() ? absent : found[0];
    }

private:
    const DataSet& m_tags;
    std::vector<DataSet> m_frames;
    std::vector<DataSet> m_shared;
};

std::array<double, 3> normalOf(const FrameTags& byFrame)
{
    const std::vector<double> v = byFrame.numbers(planeOrientation, imageOrientation);
    if (v.size() != 6)
        return SeriesPlace().normal;
    return {v[1] * v[5] - v[2] * v[4], v[2] * v[3] - v[0] * v[5], v[0] * v[4] - v[1] * v[3]};
}

// The usual distance between frames along their normal, or 0 if they lie in one place.
double frameSpacing(const FrameTags& byFrame)
{
    constexpr double stepsPerMillimetre = 1e4; // Closer ones are the same, but for rounding.
    const std::array<double, 3> normal = normalOf(byFrame);
    std::vector<double> depths;
    for (std::size_t frame = 0; frame < byFrame.frames(); ++frame) {
        if (const auto at = byFrame.numbers(planePosition, imagePosition, frame); at.size() == 3)
            depths.push_back(std::inner_product(at.begin(), at.end(), normal.begin(), 0.0));
    }
    std::ranges::sort(depths);
    std::vector<double> gaps;
    for (std::size_t i = 1; i < depths.size(); ++i) {
        if (const double steps = std::round((depths[i] - depths[i - 1]) * stepsPerMillimetre);
            steps > 0)
            gaps.push_back(steps / stepsPerMillimetre);
    }
    std::ranges::sort(gaps);
    return gaps.empty() ? 0 : gaps[gaps.size() / 2];
}

} // namespace

std::vector<Rescale> rescalesOf(const DataSet& tags, int frames)
{
    const FrameTags byFrame(tags);
    std::vector<Rescale> rescales;
    for (int frame = 0; frame < frames; ++frame) {
        const double slope = byFrame.number(valueTransformation, rescaleSlope, 1, frame);
        rescales.push_back({slope == 0 ? 1 : slope,
                            byFrame.number(valueTransformation, rescaleIntercept, 0, frame)});
    }
    return rescales;
}

Calibration calibrationOf(const DataSet& tags)
{
    const FrameTags byFrame(tags);
    std::vector<double> spacing = byFrame.numbers(pixelMeasures, pixelSpacing);
    if (spacing.size() != 2)
        spacing = numbersOf(tags, imagerPixelSpacing);
    spacing.resize(2);
    const double thickness = byFrame.number(pixelMeasures, sliceThickness, 0);
    const double stated = std::abs(byFrame.number(pixelMeasures, spacingBetweenSlices, thickness));
    const double measured = frameSpacing(byFrame);
    const std::vector<double> milliseconds = numbersOf(tags, frameTime);
    // The distance between rows comes first.
    return {spacing[1], spacing[0], measured > 0 ? measured : stated, "mm",
            milliseconds.empty() ? 0 : milliseconds[0] / 1000};
}

SeriesPlace placeOf(const DataSet& tags)
{
    const FrameTags byFrame(tags);
    SeriesPlace place;
    place.series = textOf(tags, seriesUid);
    const std::string title = textOf(tags, modality) + " " + textOf(tags, seriesDescription);
    place.title = splitText(title, "")[0];
    place.instance = parseNumber<int>(textOf(tags, instanceNumber)).value_or(0);
    if (const auto at = byFrame.numbers(planePosition, imagePosition); at.size() == 3)
        place.position = {at[0], at[1], at[2]};
    place.normal = normalOf(byFrame);
    return place;
}

int imageNumberOf(const DataSet& tags, std::uint16_t element)
{
    const gdcm::ByteValue* value = byteValueOf(tags, Tag(0x0028, element));
    std::uint16_t number = 0;
    if (value && value->GetLength() == sizeof number)
        std::memcpy(&number, value->GetPointer(), sizeof number);
    return number;
}

int framesOf(const DataSet& tags)
{
    return std::max(1, parseNumber<int>(textOf(tags, numberOfFrames)).value_or(1));
}

bool isCine(const DataSet& tags)
{
    return !numbersOf(tags, frameTime).empty();
}

} // namespace slicewise
