#pragma once

#include "app/formats/tiff/tiff_chain.h"

#include <QString>

namespace slicewise {

// The private tags by which programs and instruments mark their files.
enum VendorTag {
    MdGelKind = 33445,
    MdGelScale = 33446,
    OlympusIni = 33471,
    GeoPixelScale = 33550,
    OlympusSis = 33560,
    MetaMorphSettings = 33628,
    MetaMorphPlanes = 33629,
    ZeissSem = 34118,
    GeoTransformation = 34264,
    FluoViewHeader = 34361,
    ZeissLsm = 34412,
    FeiSfeg = 34680,
    FeiHelios = 34682,
    GeoKeys = 34735,
    Agilent = 37701,
    Tvips = 37706,
    GdalMetadata = 42112,
    NihImage = 43314,
    Tescan = 50431,
    ImageJLengths = 50838,
    ImageJMetadata = 50839,
    MicroManager = 51123,
    Hamamatsu = 65420,
};

// The tags of a file's first page, which say by which convention the file was written.
class TiffTags {
public:
    explicit TiffTags(TiffHandle& tiff)
        : m_tiff(tiff), m_tags(readRawTags(tiff, TIFFCurrentDirOffset(tiff.get())))
    {
    }

    TiffHandle& tiff() const { return m_tiff; }
    const InputFile& file() const { return m_tiff.file(); }
    bool has(int tag) const { return m_tags.contains(tag); }
    std::uint64_t count(int tag) const { return has(tag) ? m_tags.at(tag).count : 0; }

    // Some tags have more than their type and count say. An absent one has none.
    std::string bytes(int tag, std::uint64_t atLeast = 0) const
    {
        constexpr std::uint64_t most = 64 << 20;
        if (!has(tag))
            return {};
        const RawTag& raw = m_tags.at(tag);
        return file().textUpTo(raw.offset, std::min(std::max(raw.bytes, atLeast), most));
    }

    // For keys and numbers, which are ASCII.
    QString text(int tag) const { return QString::fromLatin1(bytes(tag).c_str()); }

    template <class Number>
    Number numberIn(std::string_view bytes, std::size_t offset) const
    {
        return numberAt<Number>(bytes, offset, TIFFIsBigEndian(m_tiff.get()) != 0);
    }

    // 0 if it is absent.
    template <class Number>
    Number number(int tag, std::size_t index = 0) const
    {
        return numberIn<Number>(bytes(tag), index * sizeof(Number));
    }

private:
    TiffHandle& m_tiff;
    std::map<int, RawTag> m_tags;
};

} // namespace slicewise
