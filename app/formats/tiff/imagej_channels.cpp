#include "app/formats/tiff/imagej_channels.h"

#include "app/formats/common/output_bytes.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace slicewise {
namespace {

// "IJIJ", "labl" and "luts", as numbers in the file's byte order.
constexpr std::uint32_t imageJMark = 0x494A494A;
constexpr std::uint32_t labelsKind = 0x6C61626C;
constexpr std::uint32_t tablesKind = 0x6C757473;
constexpr std::size_t tableEntries = 256;

// The first block lists how many of each kind follow.
std::vector<std::string_view> blocksOfKind(const TiffTags& tags, std::string_view bytes,
                                           std::uint32_t kind)
{
    const std::string lengths = tags.bytes(ImageJLengths);
    auto next = [&, at = std::size_t(0)]() mutable {
        const std::string_view block = bytes.substr(0, tags.numberIn<std::uint32_t>(lengths, at));
        at += sizeof(std::uint32_t);
        bytes.remove_prefix(block.size());
        return block;
    };
    const std::string_view header = next();
    std::vector<std::string_view> blocks;
    std::size_t left = lengths.size() / sizeof(std::uint32_t);
    for (std::size_t at = 4;
         tags.numberIn<std::uint32_t>(header, 0) == imageJMark && at + 8 <= header.size();
         at += 8) {
        for (auto count = tags.numberIn<std::uint32_t>(header, at + 4); count > 0 && left > 1;
             --count, --left) {
            const std::string_view block = next();
            if (tags.numberIn<std::uint32_t>(header, at) == kind)
                blocks.push_back(block);
        }
    }
    return blocks;
}

} // namespace

std::vector<Channel> imageJChannelsIn(const TiffTags& tags, const Axes& axes)
{
    static const QRegularExpression placeOnly(R"(^[czt]:\d+)"); // As Bio-Formats labels pages.
    const std::string bytes = tags.bytes(ImageJMetadata);
    const auto labels = blocksOfKind(tags, bytes, labelsKind);
    const auto tables = blocksOfKind(tags, bytes, tablesKind);
    std::vector<Channel> channels(std::min<std::size_t>(axes.c, labels.size() + tables.size()));
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const bool isLabelled = double(labels.size()) == axes.product() && labels.size() > 1
                                && labels[i] == labels[labels.size() - axes.c + i];
        QStringDecoder decode(TIFFIsBigEndian(tags.tiff().get()) ? QStringDecoder::Utf16BE
                                                                 : QStringDecoder::Utf16LE);
        if (const QString label = isLabelled ? decode(QByteArrayView(labels[i])) : QString();
            !label.contains(placeOnly))
            channels[i].name = label.section('\n', 0, 0).toStdString();
        if (i < tables.size() && tables[i].size() == 3 * tableEntries) {
            const auto brightest = [&](int colour) {
                return std::uint32_t(std::uint8_t(tables[i][(colour + 1) * tableEntries - 1]));
            };
            channels[i].colour = brightest(0) << 16 | brightest(1) << 8 | brightest(2);
        }
    }
    return channels;
}

std::vector<std::string> imageJBlocksFor(const StackInfo& stack)
{
    const std::vector<Channel>& channels = stack.metadata.channels;
    if (std::ssize(channels) != stack.axes.c || stack.isRagged)
        return {};
    std::vector<std::string> blocks(1);
    const auto announce = [&](std::uint32_t kind, int count) {
        append(blocks[0], kind);
        append(blocks[0], count);
    };
    append(blocks[0], imageJMark);
    if (std::ranges::count(channels, "", &Channel::name) < stack.axes.c) {
        announce(labelsKind, stack.planes);
        for (int plane = 0; plane < stack.planes; ++plane) {
            const QString name = QString::fromStdString(channels[plane % stack.axes.c].name);
            blocks.emplace_back(reinterpret_cast<const char*>(name.utf16()), 2 * name.size());
        }
    }
    if (stack.metadata.hasColours()) {
        announce(tablesKind, stack.axes.c);
        for (int channel = 0; channel < stack.axes.c; ++channel) {
            std::string& table = blocks.emplace_back();
            for (const int shift : {16, 8, 0}) {
                const unsigned full =
                    stack.metadata.colourOf(channel, stack.axes.c) >> shift & 0xFF;
                for (unsigned level = 0; level < tableEntries; ++level)
                    table += static_cast<char>((level * full + 127) / 255);
            }
        }
    }
    return blocks;
}

} // namespace slicewise
