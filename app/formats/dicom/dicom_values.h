#pragma once

// The values of DICOM elements. An element that is absent or malformed gives an empty value.

#include <gdcmDataSet.h>

#include <cstring>

namespace slicewise {

std::string_view bytesOf(const gdcm::DataSet& tags, const gdcm::Tag& tag);

// For codes and identifiers, which are ASCII.
std::string textOf(const gdcm::DataSet& tags, const gdcm::Tag& tag);

// As UTF-8, from the character set that the file names.
std::string decodedTextOf(const gdcm::DataSet& tags, const gdcm::Tag& tag);

// For numbers that are written as text. Empty unless all of them are finite.
std::vector<double> numbersOf(const gdcm::DataSet& tags, const gdcm::Tag& tag);

template <class Number>
std::vector<double> binaryNumbersOf(const gdcm::DataSet& tags, const gdcm::Tag& tag)
{
    const std::string_view bytes = bytesOf(tags, tag);
    std::vector<double> numbers;
    for (std::size_t at = 0; at + sizeof(Number) <= bytes.size(); at += sizeof(Number)) {
        Number number{};
        std::memcpy(&number, &bytes[at], sizeof number);
        numbers.push_back(number);
    }
    return numbers;
}

inline double firstOr(const std::vector<double>& numbers, double absent)
{
    return numbers.empty() ? absent : numbers[0];
}

std::vector<gdcm::DataSet> itemsOf(const gdcm::DataSet& tags, const gdcm::Tag& sequence);

// An enhanced file keeps a frame's elements in functional groups, its own or shared ones.
class FrameTags {
public:
    explicit FrameTags(const gdcm::DataSet& tags);

    // The frame's own group, or an empty one.
    gdcm::DataSet own(const gdcm::Tag& group, std::size_t frame) const;

    // The frame's own group, the shared group or the top level: the first that has the tag.
    gdcm::DataSet holding(const gdcm::Tag& group, const gdcm::Tag& tag, std::size_t frame) const;

    std::vector<double> numbers(const gdcm::Tag& group, const gdcm::Tag& tag,
                                std::size_t frame = 0) const
    {
        return numbersOf(holding(group, tag, frame), tag);
    }

private:
    const gdcm::DataSet& m_tags;
    std::vector<gdcm::DataSet> m_frames;
    std::vector<gdcm::DataSet> m_shared;
};

} // namespace slicewise
