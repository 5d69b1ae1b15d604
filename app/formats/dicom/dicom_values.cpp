#include "app/formats/dicom/dicom_values.h"

#include "gpu/core/number_text.h"

#include <QRegularExpression>
#include <QStringDecoder>
#include <gdcmSequenceOfItems.h>

#include <cmath>
#include <map>

namespace slicewise {
namespace {

// DICOM names most character sets by their number in the ISO register, as in "ISO_IR 100".
QByteArray encodingOf(const gdcm::DataSet& tags)
{
    static const std::map<QString, QByteArray> names{
        {"13", "Shift_JIS"},    {"58", "GB2312"},         {"87", "ISO-2022-JP"},
        {"100", "ISO-8859-1"},  {"101", "ISO-8859-2"},    {"109", "ISO-8859-3"},
        {"110", "ISO-8859-4"},  {"126", "ISO-8859-7"},    {"127", "ISO-8859-6"},
        {"138", "ISO-8859-8"},  {"144", "ISO-8859-5"},    {"148", "ISO-8859-9"},
        {"149", "EUC-KR"},      {"159", "ISO-2022-JP-1"}, {"166", "TIS-620"},
        {"203", "ISO-8859-15"}, {"GB18030", "GB18030"},   {"GBK", "GBK"}};
    const QString declared = QString::fromStdString(textOf(tags, {0x0008, 0x0005})).toUpper();
    const auto found = names.find(declared.section(QRegularExpression(R"([\\ _])"), -1));
    return found == names.end() ? "UTF-8" : found->second;
}

} // namespace

std::string_view bytesOf(const gdcm::DataSet& tags, const gdcm::Tag& tag)
{
    const gdcm::ByteValue* value =
        tags.FindDataElement(tag) ? tags.GetDataElement(tag).GetByteValue() : nullptr;
    if (!value || !value->GetPointer())
        return {};
    return {value->GetPointer(), value->GetLength()};
}

std::string textOf(const gdcm::DataSet& tags, const gdcm::Tag& tag)
{
    return std::string(splitText(bytesOf(tags, tag), std::string_view("\0", 1))[0]);
}

std::string decodedTextOf(const gdcm::DataSet& tags, const gdcm::Tag& tag)
{
    QStringDecoder decoder(encodingOf(tags).constData());
    QString text = decoder.decode(QByteArray::fromStdString(textOf(tags, tag)));
    // An escape sequence announces the character set within the text, and is no part of it.
    return text.remove(QRegularExpression("\x1B[ -/]+[0-~]")).toStdString();
}

std::vector<double> numbersOf(const gdcm::DataSet& tags, const gdcm::Tag& tag)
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

std::vector<gdcm::DataSet> itemsOf(const gdcm::DataSet& tags, const gdcm::Tag& sequence)
{
    std::vector<gdcm::DataSet> items;
    if (!tags.FindDataElement(sequence))
        return items;
    const auto list = tags.GetDataElement(sequence).GetValueAsSQ();
    for (std::size_t i = 1; list && i <= list->GetNumberOfItems(); ++i)
        items.push_back(list->GetItem(i).GetNestedDataSet());
    return items;
}

FrameTags::FrameTags(const gdcm::DataSet& tags)
    : m_tags(tags),
      m_frames(itemsOf(tags, {0x5200, 0x9230})),
      m_shared(itemsOf(tags, {0x5200, 0x9229}))
{
}

gdcm::DataSet FrameTags::own(const gdcm::Tag& group, std::size_t frame) const
{
    const auto items =
        frame < m_frames.size() ? itemsOf(m_frames[frame], group) : std::vector<gdcm::DataSet>();
    return items.empty() ? gdcm::DataSet() : items[0];
}

gdcm::DataSet FrameTags::holding(const gdcm::Tag& group, const gdcm::Tag& tag,
                                 std::size_t frame) const
{
    std::vector<gdcm::DataSet> items{own(group, frame)};
    for (const gdcm::DataSet& shared : m_shared)
        std::ranges::copy(itemsOf(shared, group), std::back_inserter(items));
    for (const gdcm::DataSet& item : items) {
        if (!bytesOf(item, tag).empty())
            return item;
    }
    gdcm::DataSet top;
    if (m_tags.FindDataElement(tag))
        top.Replace(m_tags.GetDataElement(tag));
    return top;
}

} // namespace slicewise
