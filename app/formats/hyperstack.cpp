#include "app/formats/hyperstack.h"

#include "app/formats/arrays/arranged_planes.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

// A length that is left out is 0.
ArrayAxes parseHyperstack(const std::string& text)
{
    static const QRegularExpression separators("[ ,=]");
    static const QRegularExpression axis("([tzc])([1-9][0-9]{0,8})?");
    const QString packed = QString::fromStdString(text).remove(separators);
    ArrayAxes axes;
    qsizetype matched = 0;
    for (const QRegularExpressionMatch& match : axis.globalMatch(packed)) {
        const char letter = match.captured(1)[0].toLatin1();
        matched += axes.letters.find(letter) == std::string::npos ? match.capturedLength() : 0;
        axes.letters += letter;
        axes.lengths.push_back(match.captured(2).toUInt());
    }
    if (matched == 0 || matched != packed.size() || std::ranges::count(axes.lengths, 0) > 1) {
        throw UsageError(fmt::format(
            "--hyperstack needs any of t, z and c, the slowest first, and all but one with its "
            "length, such as tz5c3, not \"{}\".",
            text));
    }
    return axes;
}

} // namespace

NewSource asHyperstack(const NewSource& source, const std::string& axes, const std::string& name)
{
    const StackInfo& info = source->info();
    ArrayAxes array = parseHyperstack(axes);
    double stated = 1;
    for (const std::uint64_t length : array.lengths)
        stated *= static_cast<double>(std::max<std::uint64_t>(length, 1));
    const auto open = std::ranges::find(array.lengths, 0);
    const bool fits =
        open == array.lengths.end() ? stated == info.planes : std::fmod(info.planes, stated) == 0;
    if (!fits) {
        throw UsageError(fmt::format("The {} planes of \"{}\" do not make the hyperstack {}.",
                                     info.planes, name, axes));
    }
    if (open != array.lengths.end())
        *open = static_cast<std::uint64_t>(info.planes / stated);
    array.letters += 's';
    array.lengths.push_back(info.shape.samples);
    return arrangePlanes(source, array, name);
}

} // namespace slicewise
