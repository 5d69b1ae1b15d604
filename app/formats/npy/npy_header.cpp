#include "app/formats/npy/npy_header.h"

#include "gpu/core/number_text.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace slicewise {
namespace {

constexpr std::size_t longestHeader = 1 << 20;

// The header is a Python dictionary, with its keys in any order.
std::string valueOf(const InputFile& file, const QString& header, const char* key,
                    const char* pattern)
{
    const QRegularExpression entry(QString(R"(['"]%1['"]\s*:\s*%2)").arg(key, pattern));
    const auto match = entry.match(header);
    if (!match.hasMatch())
        file.fail(fmt::format("its header has no valid {}", key));
    return match.captured(1).simplified().toStdString();
}

StoredType parseType(const InputFile& file, const std::string& description)
{
    if (description.starts_with('['))
        file.fail("it holds records, not plain numbers");
    std::string_view text = std::string_view(description).substr(1);
    const bool isBigEndian = text.starts_with('>');
    if (text.find_first_of("<>|=") == 0)
        text.remove_prefix(1);
    if (text.starts_with('c'))
        file.fail("it holds complex numbers");
    if (text.starts_with('O'))
        file.fail("it holds Python objects, not plain numbers");

    using enum StoredType::Kind;
    if (text.find_first_of("buif") == 0) {
        const int bytes = parseNumber<std::uint8_t>(text.substr(1)).value_or(0);
        const StoredType type{text[0] == 'f'   ? Float
                              : text[0] == 'i' ? Signed
                                               : Unsigned,
                              8 * bytes, isBigEndian && bytes > 1};
        if (type.pixelType() && std::has_single_bit(unsigned(bytes))) // Only TIFF has odd sizes.
            return type;
    }
    file.fail(fmt::format("its type, {}, is not a number of up to 64 bits", text));
}

std::vector<std::uint64_t> parseShape(const InputFile& file, const std::string& text)
{
    std::vector<std::uint64_t> shape;
    for (std::string_view side : splitText(text, ",")) {
        if (side.ends_with('L')) // As Python 2 wrote it.
            side.remove_suffix(1);
        if (const auto length = parseNumber<std::uint64_t>(side))
            shape.push_back(*length);
        else if (!side.empty())
            file.fail("its header has no valid shape");
    }
    return shape;
}

} // namespace

NpyHeader readNpyHeader(const InputFile& file)
{
    const int version = static_cast<unsigned char>(file.text(npyMagic.size(), 1)[0]);
    if (version < 1 || version > 3)
        file.fail(fmt::format("it is in version {} of the NumPy format, not 1 to 3", version));
    const std::size_t lengthAt = npyMagic.size() + 2;
    const std::string lengthBytes = file.text(lengthAt, version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, lengthBytes.data(), lengthBytes.size());
    if (length > longestHeader)
        file.fail("its header is longer than 1 MiB");

    const std::size_t textAt = lengthAt + lengthBytes.size();
    const QString text = QString::fromStdString(file.text(textAt, length));
    return {parseType(file, valueOf(file, text, "descr", R"((\[|['"][^'"]*))")),
            valueOf(file, text, "fortran_order", "(True|False)") == "True",
            parseShape(file, valueOf(file, text, "shape", R"(\(([^)]*)\))")), textAt + length,
            text.section('#', 1).trimmed().toStdString()};
}

std::string npyHeaderText(PixelType type, const std::vector<std::uint64_t>& shape,
                          const std::string& comment)
{
    const std::size_t size = sizeOf(type);
    const char kind = "uif"[static_cast<int>(storedTypeOf(type).kind)];
    std::string text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   size == 1 ? '|' : '<', kind, size, fmt::join(shape, ", "));
    if (!comment.empty())
        text += " # " + comment;
    constexpr std::size_t before = npyMagic.size() + 4;
    constexpr std::size_t alignment = 64;
    text.resize(roundUp(before + text.size() + 1, alignment) - before - 1, ' ');
    text += '\n';
    const std::string versionAndLength{1, 0, static_cast<char>(text.size() & 0xFF),
                                       static_cast<char>(text.size() >> 8)};
    return std::string(npyMagic) + versionAndLength + text;
}

} // namespace slicewise
