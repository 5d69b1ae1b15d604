#include "app/formats/tiff/tiff_chain.h"

#include <algorithm>
#include <unordered_set>

namespace slicewise {
namespace {

class TagTable {
public:
    // A table that is cut off counts as empty.
    TagTable(TiffHandle& tiff, toff_t page)
        : m_isBigEndian(TIFFIsBigEndian(tiff.get())), m_wide(TIFFIsBigTIFF(tiff.get()) ? 8 : 4)
    {
        const std::size_t countBytes = m_wide == 8 ? 8 : 2;
        m_bytes = tiff.peek(page, countBytes);
        const std::uint64_t count = m_wide == 8 ? wideAt(0) : shortAt(0);
        if (constexpr std::uint64_t mostTags = 4096; count > mostTags)
            return;
        m_bytes = tiff.peek(page + countBytes, count * entryBytes() + m_wide);
        m_count = m_bytes.size() < count * entryBytes() ? 0 : count;
        m_end = page + countBytes + m_bytes.size();
    }

    std::size_t count() const { return m_count; }
    std::uint64_t end() const { return m_end; }
    toff_t next() const { return wideAt(m_count * entryBytes()); }

    int tag(std::size_t i) const { return shortAt(i * entryBytes()); }
    RawTag raw(std::size_t i) const
    {
        const std::uint64_t bytes = dataBytes(i, UINT32_MAX);
        const std::uint64_t ownValue = m_end - m_bytes.size() + i * entryBytes() + 4 + m_wide;
        return {wideAt(i * entryBytes() + 4), fitsInEntry(bytes) ? ownValue : dataOffset(i), bytes};
    }
    std::uint64_t dataBytes(std::size_t i, std::uint64_t mostValues) const
    {
        return std::min(wideAt(i * entryBytes() + 4), mostValues)
               * TIFFDataWidth(TIFFDataType(shortAt(i * entryBytes() + 2)));
    }
    bool fitsInEntry(std::uint64_t dataBytes) const { return dataBytes <= m_wide; }
    std::uint64_t dataOffset(std::size_t i) const { return wideAt(i * entryBytes() + 4 + m_wide); }
    std::string_view entry(std::size_t i, bool withValue) const
    {
        return std::string_view(m_bytes).substr(i * entryBytes(),
                                                withValue ? entryBytes() : 4 + m_wide);
    }

private:
    std::size_t entryBytes() const { return 4 + 2 * m_wide; }
    std::uint16_t shortAt(std::size_t at) const
    {
        return numberAt<std::uint16_t>(m_bytes, at, m_isBigEndian);
    }
    std::uint64_t wideAt(std::size_t at) const
    {
        return m_wide == 8 ? numberAt<std::uint64_t>(m_bytes, at, m_isBigEndian)
                           : numberAt<std::uint32_t>(m_bytes, at, m_isBigEndian);
    }

    bool m_isBigEndian;
    std::size_t m_wide;
    std::string m_bytes;
    std::size_t m_count = 0;
    std::uint64_t m_end = 0;
};

} // namespace

std::optional<ChainLink> readLink(TiffHandle& tiff, toff_t page)
{
    constexpr std::array decisive{
        TIFFTAG_SUBFILETYPE,   TIFFTAG_OSUBFILETYPE, TIFFTAG_IMAGEWIDTH,  TIFFTAG_IMAGELENGTH,
        TIFFTAG_BITSPERSAMPLE, TIFFTAG_COMPRESSION,  TIFFTAG_PHOTOMETRIC, TIFFTAG_SAMPLESPERPIXEL,
        TIFFTAG_PLANARCONFIG,  TIFFTAG_SAMPLEFORMAT, TIFFTAG_IMAGEDEPTH,  TIFFTAG_EXTRASAMPLES};
    const TagTable table(tiff, page);
    if (table.count() == 0)
        return std::nullopt;
    ChainLink link{{}, table.next()};
    for (std::size_t i = 0; i < table.count(); ++i) {
        if (std::ranges::count(decisive, table.tag(i)) == 0)
            continue;
        constexpr std::uint64_t mostValues = 64;
        const std::size_t bytes = table.dataBytes(i, mostValues);
        link.likeness += table.entry(i, table.fitsInEntry(bytes));
        if (!table.fitsInEntry(bytes))
            link.likeness += tiff.peek(table.dataOffset(i), bytes);
    }
    return link;
}

std::map<int, RawTag> readRawTags(TiffHandle& tiff, toff_t page)
{
    const TagTable table(tiff, page);
    std::map<int, RawTag> tags;
    for (std::size_t i = 0; i < table.count(); ++i)
        tags.try_emplace(table.tag(i), table.raw(i));
    return tags;
}

std::size_t countPages(TiffHandle& tiff, toff_t page)
{
    std::unordered_set<toff_t> seen; // A damaged chain may go round.
    while (page != 0) {
        const TagTable table(tiff, page);
        if (table.count() == 0 || !seen.insert(page).second)
            break;
        page = table.next();
    }
    return seen.size();
}

bool hasTagsWithin(TiffHandle& tiff, toff_t page, std::uint64_t begin, std::uint64_t end)
{
    const auto overlaps = [&](std::uint64_t offset, std::uint64_t bytes) {
        return offset < end && (offset >= begin || bytes > begin - offset);
    };
    const TagTable table(tiff, page);
    for (std::size_t i = 0; i < table.count(); ++i) {
        const std::uint64_t bytes = table.dataBytes(i, UINT32_MAX);
        if (!table.fitsInEntry(bytes) && overlaps(table.dataOffset(i), bytes))
            return true;
    }
    return table.count() > 0 && overlaps(page, table.end() - page);
}

} // namespace slicewise
