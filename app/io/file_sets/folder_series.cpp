#include "app/io/file_sets/folder_series.h"

#include "app/io/file_sets/named_axes.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

using SeriesKind = FileSeries::Kind;

std::string fileNameOf(const Member& member)
{
    return std::filesystem::path(member.name.path).filename();
}

// The higher it is, the more a format is one for looking at.
int previewRank(const Member& member)
{
    const std::string& format = member.info.format;
    return format == "jpeg" ? 2 : format == "png" || format == "bmp" ? 1 : 0;
}

bool isNamedAsDerived(const Member& member)
{
    static const QRegularExpression words("^(MAX|MIN|AVG|SUM|STD|MED)_|(?i)(?<![a-z])(max|avg|"
                                          "average|mean|sum|std|mip|(max|z)?proj(ection)?|preview|"
                                          "thumb(nail)?|overview|montage|snapshot)(?![a-z])");
    return QString::fromStdString(fileNameOf(member)).contains(words);
}

double pixelsOf(const FileSeries& series)
{
    double pixels = 0;
    for (const Member& member : series.members)
        pixels += double(member.info.shape.width) * member.info.shape.height * member.info.planes;
    return pixels;
}

// What the files of a folder have in common, from which each one's series follows.
class Neighbours {
public:
    explicit Neighbours(const std::vector<Member>& members)
    {
        const bool hasRecords = std::ranges::any_of(
            members, [](const Member& member) { return member.info.record.has_value(); });
        for (const Member& member : members) {
            m_byStem[member.name.stem()].push_back(&member);
            m_byPattern[member.name.pattern].push_back(&member);
            if (hasRecords)
                m_fingerprints.insert(fingerprintOfFile(member.name.path));
            if (member.info.planes > 1)
                m_stack = &member;
        }
        for (const auto& [stem, twins] : m_byStem) {
            if (twins.size() > 1)
                m_patternsWithTwins.insert(twins[0]->name.pattern);
        }
        std::size_t data = 0;
        std::size_t numbered = 0;
        for (const Member& member : members) {
            if (kindOf(member) == SeriesKind::Data) {
                ++data;
                numbered += isNumbered(member);
            }
        }
        m_goesByPattern = 2 * numbered > data;
    }

    SeriesKind kindOf(const Member& member) const
    {
        if (member.info.record && m_fingerprints.contains(member.info.record->source))
            return SeriesKind::Result;
        const bool hasBetterTwin =
            std::ranges::any_of(m_byStem.at(member.name.stem()), [&](const Member* twin) {
                return previewRank(*twin) < previewRank(member);
            });
        const bool isPictureBesideStack =
            m_stack && previewRank(member) > 0 && !isNumbered(member)
            && (member.info.shape.width != m_stack->info.shape.width
                || member.info.shape.samples != m_stack->info.shape.samples);
        return hasBetterTwin || isPictureBesideStack || isNamedAsDerived(member)
                       || extendsAName(member)
                   ? SeriesKind::Derived
                   : SeriesKind::Data;
    }

    // Files whose names follow no pattern, such as red.tif and green.tif, share one key.
    std::string keyOf(const Member& member) const
    {
        const SeriesKind kind = kindOf(member);
        const bool byPattern = m_goesByPattern || kind != SeriesKind::Data;
        return fmt::format(
            "{} {} {} {}", int(kind), member.info.axes.c, byPattern ? runOf(member) : "",
            m_patternsWithTwins.contains(member.name.pattern) ? member.name.ending : "");
    }

private:
    bool isNumbered(const Member& member) const
    {
        return m_byPattern.at(member.name.pattern).size() > m_byStem.at(member.name.stem()).size();
    }

    // "cells_edges.tif" beside "cells.tif". A number alone, as in "cells_1.tif", continues the
    // file.
    bool extendsAName(const Member& member) const
    {
        const std::string stem = member.name.stem();
        for (std::size_t at = 0; (at = stem.find_first_of("_-. ", at + 1)) != std::string::npos;) {
            if (m_byStem.contains(stem.substr(0, at))
                && stem.find_first_not_of("0123456789_-. ()", at) != std::string::npos)
                return true;
        }
        return false;
    }

    // The first file of a run may have no number, as "img.tif" before "img_1.tif".
    std::string runOf(const Member& member) const
    {
        for (const char* numbering : {"#", "_#", "-#", " #", " (#)"}) {
            const auto run = m_byPattern.find(member.name.pattern + numbering);
            if (run != m_byPattern.end() && !isNumbered(member)
                && run->second[0]->info.shape == member.info.shape
                && run->second[0]->info.planes == member.info.planes)
                return run->first;
        }
        return member.name.pattern;
    }

    std::map<std::string, std::vector<const Member*>> m_byStem;
    std::map<std::string, std::vector<const Member*>> m_byPattern;
    std::set<std::string> m_patternsWithTwins;
    std::set<std::string> m_fingerprints;
    const Member* m_stack = nullptr;
    bool m_goesByPattern = false;
};

} // namespace

std::string FileSeries::description() const
{
    const std::string more =
        members.size() > 1 ? fmt::format(" and {} more", members.size() - 1) : "";
    return fmt::format("{}{}, {}", fileNameOf(members[0]), more, describe(members[0].info.shape));
}

std::vector<FileSeries> sortIntoFileSeries(std::vector<Member> members)
{
    const Neighbours neighbours(members);
    std::vector<std::pair<std::string, SeriesKind>> keys;
    bool hasParts = false;
    for (const Member& member : members) {
        keys.emplace_back(neighbours.keyOf(member), neighbours.kindOf(member));
        hasParts = hasParts
                   || (member.info.record && member.info.record->part
                       && keys.back().second != SeriesKind::Result);
    }
    std::vector<FileSeries> all;
    std::map<std::string, std::size_t> numbers;
    for (std::size_t i = 0; i < members.size(); ++i) {
        // Parts go by their records whatever their names, and a file among them must not go
        // unnoticed.
        if (hasParts && keys[i].second != SeriesKind::Result)
            keys[i] = {"", SeriesKind::Data};
        const auto [entry, isNew] = numbers.try_emplace(keys[i].first, all.size());
        FileSeries& series = isNew ? all.emplace_back() : all[entry->second];
        series.kind = keys[i].second;
        series.members.push_back(std::move(members[i]));
    }
    return all;
}

std::vector<FileSeries> splitByPosition(std::vector<FileSeries> all)
{
    std::vector<FileSeries> split;
    for (FileSeries& series : all) {
        const std::string letters = spelledAxes(series.members);
        std::map<std::vector<double>, FileSeries> positions;
        for (Member& member : series.members) {
            FileSeries& own = positions[numbersAlong('p', member.name, letters)];
            own.kind = series.kind;
            own.members.push_back(std::move(member));
        }
        for (auto& position : positions)
            split.push_back(std::move(position.second));
    }
    return split;
}

std::optional<std::size_t> plainData(const std::vector<FileSeries>& all)
{
    const auto best = std::ranges::max_element(all, {}, [](const FileSeries& series) {
        return std::pair(-int(series.kind), pixelsOf(series));
    });
    double strayPixels = 0;
    for (const FileSeries& other : all) {
        if (&other == &*best || other.kind == SeriesKind::Result)
            continue;
        const bool isOnePlane = other.members.size() == 1
                                && other.members[0].info.axes.z * other.members[0].info.axes.t == 1;
        if (other.kind == best->kind
                ? !isOnePlane
                : other.members.size() > best->members.size() && pixelsOf(other) > pixelsOf(*best))
            return std::nullopt;
        strayPixels += other.kind == best->kind ? pixelsOf(other) : 0;
    }
    return pixelsOf(*best) >= 2 * strayPixels ? std::optional<std::size_t>(best - all.begin())
                                              : std::nullopt;
}

} // namespace slicewise
