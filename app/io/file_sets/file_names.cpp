#include "app/io/file_sets/file_names.h"

#include "app/io/letters.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

const QRegularExpression endingOfName(R"(\.[A-Za-z][A-Za-z0-9]{0,8}(\.[gG][zZ])?$)");

enum class Reading {
    Usual,
    HyphensAreSigns, // As in "z-1", beside "z0" and "z1".
    WholeNumbers,    // As in "1.9" and "1.10".
};

QRegularExpression numberPattern(Reading reading)
{
    const QString sign =
        reading == Reading::HyphensAreSigns ? R"((?:(?<!\d)[-+])?)" : R"((?:(?<![A-Za-z\d])-|\+)?)";
    // Dates and DICOM identifiers have several dots, none of which is a decimal point.
    const QString decimal = R"((?<!\d[.,])\d+(?:[.,]\d+)?(?:[eE][-+]\d+)?(?![.,]?\d)|)";
    return QRegularExpression(sign + "(?:" + (reading == Reading::WholeNumbers ? "" : decimal)
                              + R"(\d+))");
}

FileName parseName(const std::string& path, Reading reading)
{
    static const std::array numbers{numberPattern(Reading::Usual),
                                    numberPattern(Reading::HyphensAreSigns),
                                    numberPattern(Reading::WholeNumbers)};
    static const QRegularExpression word("([A-Z]?[a-z]+|[A-Z]+)[-_ .=]?$");
    // MetaMorph follows a channel's number with its name, as in "_w2GFP_s1_t1".
    static const QRegularExpression channelName(R"(_w\d\K(?![tzs]\d)[A-Z][^_/]*(?=[^/]*$))");
    // Latin-1 keeps every byte in its place.
    QString text = QString::fromLatin1(path.data(), std::ssize(path));
    QString ending = endingOfName.match(text).captured();
    text.chop(ending.size());
    const auto label = channelName.match(text);
    if (label.hasMatch())
        text.replace(label.capturedStart(), label.capturedLength(),
                     QString(label.capturedLength(), QChar()));

    FileName name{path,
                  ending.toLower().replace("tiff", "tif").replace("jpeg", "jpg").toStdString()};
    QString pattern;
    qsizetype done = 0;
    for (const auto& number : numbers[static_cast<int>(reading)].globalMatch(text)) {
        const QString before = text.sliced(done, number.capturedStart() - done);
        pattern += before + '#';
        done = number.capturedEnd();
        name.numbers.push_back({word.match(before).captured(1).toLower().toStdString(),
                                number.captured().replace(',', '.').toDouble(),
                                std::size_t(number.capturedStart()),
                                std::size_t(number.capturedLength())});
    }
    name.pattern =
        lowered(QString(pattern + text.sliced(done)).remove(QChar()).toLatin1().toStdString());
    return name;
}

std::vector<double> valuesOf(const FileName& name)
{
    std::vector<double> values(name.numbers.size());
    std::ranges::transform(name.numbers, values.begin(), &NameNumber::value);
    return values;
}

// The texts between the numbers, each with the number that follows it.
std::vector<std::pair<std::string, double>> piecesOf(const FileName& name)
{
    std::vector<std::pair<std::string, double>> pieces{{"", -INFINITY}};
    for (const char letter : name.pattern) {
        if (letter != '#' || pieces.size() > name.numbers.size()) {
            pieces.back().first += letter;
            continue;
        }
        pieces.back().second = name.numbers[pieces.size() - 1].value;
        pieces.emplace_back("", -INFINITY);
    }
    return pieces;
}

} // namespace

std::string FileName::stem() const
{
    const std::string name = std::filesystem::path(path).filename();
    return lowered(QString::fromLatin1(name.c_str()).remove(endingOfName).toLatin1().toStdString());
}

std::vector<FileName> parseNames(const std::vector<std::string>& paths)
{
    std::vector<FileName> names;
    std::vector<FileName> withSigns;
    std::map<std::string, std::set<std::string>> united;
    for (const std::string& path : paths) {
        names.push_back(parseName(path, Reading::Usual));
        withSigns.push_back(parseName(path, Reading::HyphensAreSigns));
        united[withSigns.back().pattern].insert(names.back().pattern);
    }
    std::map<std::pair<std::string, std::vector<double>>, std::string> seen;
    std::set<std::string> withoutDecimals;
    for (std::size_t i = 0; i < names.size(); ++i) {
        FileName& name = names[i];
        if (united[withSigns[i].pattern].size() > 1)
            name = withSigns[i];
        if (seen.try_emplace({name.pattern + name.ending, valuesOf(name)}, name.path).first->second
            != name.path)
            withoutDecimals.insert(name.pattern);
    }
    for (FileName& name : names) {
        if (withoutDecimals.contains(name.pattern))
            name = parseName(name.path, Reading::WholeNumbers);
    }
    return names;
}

void sortByValue(std::vector<FileName>& names)
{
    std::multimap<std::pair<std::vector<std::pair<std::string, double>>, std::string>, FileName>
        sorted;
    for (FileName& name : names) {
        auto key = std::pair(piecesOf(name), name.path);
        sorted.emplace(std::move(key), std::move(name));
    }
    names.clear();
    for (auto& entry : sorted)
        names.push_back(std::move(entry.second));
}

// Outside the C locale, case is ignored, and punctuation is either ignored or comes first.
bool isSortedAsText(const std::vector<std::string>& paths)
{
    const auto isSortedWithPunctuationAs = [&](const char* replacement) {
        static const QRegularExpression punctuation(R"([^\p{L}\p{N}])");
        return std::ranges::is_sorted(paths, {}, [&](const std::string& path) {
            return QString::fromStdString(path).toLower().replace(punctuation, replacement);
        });
    };
    return std::ranges::is_sorted(paths) || isSortedWithPunctuationAs("")
           || isSortedWithPunctuationAs(" ");
}

} // namespace slicewise
