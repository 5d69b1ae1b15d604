#include "app/formats/npy/npy_header.h"

#include "app/formats/arrays/numpy_type.h"
#include "gpu/core/number_text.h"

#include <QRegularExpression>
#include <fmt/format.h>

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
    const std::string type = valueOf(file, text, "descr", R"((?|(\[)|['"]([^'"]*)))");
    return {numpyTypeNamed(type, file),
            valueOf(file, text, "fortran_order", "(True|False)") == "True",
            parseShape(file, valueOf(file, text, "shape", R"(\(([^)]*)\))")), textAt + length,
            text.section('#', 1).trimmed().toStdString()};
}

std::string npyHeaderText(PixelType type, const std::vector<std::uint64_t>& shape,
                          const std::string& comment)
{
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                   numpyNameOf(type), fmt::join(shape, ", "));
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
