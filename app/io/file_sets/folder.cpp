// Makes one stack of a folder, or of the files that the user has named.

#include "app/formats/common/choices.h"
#include "app/formats/dicom/dicom_series.h"
#include "app/formats/format.h"
#include "app/io/file_sets/folder_series.h"
#include "app/io/file_sets/joined_parts.h"
#include "app/io/file_sets/named_axes.h"
#include "app/io/file_sets/survey.h"
#include "app/io/letters.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

constexpr const char* everyFile = "all";

enum class Listing {
    Folder,
    SortedNames,
    OrderedNames, // In an order of the user's own.
};

template <class Iterator>
std::vector<std::string> filesIn(const std::string& folder, std::size_t most = SIZE_MAX)
{
    std::vector<std::string> paths;
    std::error_code error;
    const auto options = most == SIZE_MAX ? fs::directory_options::none
                                          : fs::directory_options::skip_permission_denied;
    for (Iterator entry(folder, options, error);
         !error && entry != Iterator() && paths.size() <= most; entry.increment(error)) {
        const std::string name = entry->path().filename();
        std::error_code unknown;
        if (!name.starts_with('.') && name != "Thumbs.db" && name != "DICOMDIR"
            && (!entry->is_directory(unknown) || !markInFolder(entry->path()).empty()))
            paths.push_back(entry->path());
    }
    if (error)
        throw InputError(cannotRead(folder, error.message()));
    return paths;
}

std::vector<FileName> namesByValue(const std::vector<std::string>& paths)
{
    std::vector<FileName> names = parseNames(paths);
    sortByValue(names);
    return names;
}

bool isDicom(const Member& member)
{
    return member.info.place.has_value();
}

// Of an OME set with a file for each position, the first file offers all.
void dropOtherSeries(std::vector<Member>& members)
{
    std::set<fs::path> others;
    std::erase_if(members, [&](const Member& member) {
        if (others.contains(fs::path(member.name.path).lexically_normal()))
            return true;
        for (const std::string& path : member.info.otherSeriesFiles)
            others.insert(fs::path(path).lexically_normal());
        return false;
    });
}

class SetOpener {
public:
    SetOpener(std::string name, Listing listing, ReadOptions options, Helpers helpers)
        : m_name(std::move(name)),
          m_listing(listing),
          m_options(std::move(options)),
          m_helpers(std::move(helpers))
    {
    }

    // A number names a series of the files if they form several, and otherwise one within each.
    Survey surveyOf(const std::vector<FileName>& names)
    {
        const std::string wanted = lowered(m_options.variable);
        if (wanted == everyFile
            || (!wanted.empty() && wanted.find_first_not_of("0123456789") == std::string::npos)) {
            ReadOptions withoutChoice = m_options;
            withoutChoice.variable.clear();
            try {
                Survey found = survey(names, withoutChoice, m_helpers);
                if (wanted == everyFile || isDicomSet(found)
                    || seriesOf(found.members).size() > 1) {
                    m_wantedSeries = wanted;
                    return found;
                }
            } catch (const ChoiceNeeded&) { // The choice is among each file's arrays.
            }
        }
        return survey(names, m_options, m_helpers);
    }

    NewSource open(Survey found) const
    {
        if (found.members.empty()) {
            const auto image = std::ranges::find_if(found.unread, looksLikeAnImage);
            throw InputError(image != found.unread.end()
                                 ? image->problem
                                 : cannotRead(m_name, "it holds no image file"));
        }
        std::vector<FileName> joined;
        NewSource source = isDicomSet(found) ? openDicomSet(found, joined)
                                             : openOneSeries(std::move(found.members), joined);
        noteUnread(source->info(), found.unread, joined, m_listing != Listing::Folder);
        return source;
    }

private:
    static bool isDicomSet(const Survey& found)
    {
        const auto count = std::ranges::count_if(found.members, isDicom);
        return count > 1 ? 2 * count >= std::ssize(found.members)
                         : count == std::ssize(found.members);
    }

    NewSource openDicomSet(Survey& found, std::vector<FileName>& joined) const
    {
        std::vector<std::string> others;
        for (const Member& member : found.members) {
            if (isDicom(member))
                joined.push_back(member.name);
            else
                others.push_back(member.name.path);
        }
        std::erase_if(found.members, std::not_fn(isDicom));
        NewSource source = joinDicomSeries(m_name, std::move(found.members), m_options, m_helpers);
        if (!others.empty())
            source->info().warnings.push_back(
                "Files that are no DICOM files are left out: " + firstFewOf(others) + ".");
        return source;
    }

    std::vector<FileSeries> seriesOf(std::vector<Member> members) const
    {
        if (members.empty())
            return {};
        if (m_listing == Listing::Folder)
            dropOtherSeries(members);
        std::vector<FileSeries> all = m_listing == Listing::Folder
                                          ? sortIntoFileSeries(std::move(members))
                                          : std::vector<FileSeries>{{std::move(members)}};
        return m_options.join ? all : splitByPosition(std::move(all));
    }

    NewSource openOneSeries(std::vector<Member> members, std::vector<FileName>& joined) const
    {
        for (Member& member : members) {
            if (isDicom(member)) {
                member = Member(member.name, [path = member.name.path, helpers = m_helpers] {
                    return openFile(path, {}, helpers);
                });
            }
        }
        std::vector<FileSeries> all = seriesOf(members);
        std::vector<Choice> choices;
        choices.reserve(all.size());
        for (const FileSeries& series : all)
            choices.push_back({std::to_string(choices.size()), series.description()});
        std::vector<Choice> offered = choices;
        offered.push_back({everyFile, "every file in turn"});
        const std::size_t chosen = choose(offered, m_wantedSeries, plainData(all), m_name);
        std::vector<Member>& own = chosen < all.size() ? all[chosen].members : members;
        std::ranges::transform(own, std::back_inserter(joined), &Member::name);

        NewSource source = chosen < all.size()
                               ? join(std::move(own))
                               : joinMembers(m_name, std::move(own), m_options.join);
        StackInfo& info = source->info();
        if (all.size() > 1 || chosen == all.size()) {
            const std::pair arrays(info.choices, info.chosen);
            offerSeries(info, chosen < all.size() ? choices : offered, chosen, m_wantedSeries,
                        m_name);
            const bool choosesArray = m_wantedSeries.empty() && !m_options.variable.empty();
            std::tie(info.choices, info.chosen) =
                choosesArray ? arrays : std::pair(offered, info.chosen);
        }
        return source;
    }

    NewSource join(std::vector<Member> members) const
    {
        if (NewSource source = joinAsParts(members))
            return source;
        const std::string mix = mixOfParts(m_name, members, m_options.join);
        const std::vector<std::string> skipped =
            m_listing == Listing::OrderedNames ? std::vector<std::string>() : skippedFiles(members);
        const std::string letters = m_options.join ? "" : spelledAxes(members);
        NewSource source = letters.empty() ? joinMembers(m_name, std::move(members), m_options.join)
                                           : joinByNames(m_name, std::move(members), letters,
                                                         m_listing != Listing::OrderedNames);
        if (!mix.empty())
            source->info().noteMissing(mix);
        if (!skipped.empty())
            source->info().noteMissing(
                fmt::format("The numbers of \"{}\" skip files, which are missing: {}.", m_name,
                            firstFewOf(skipped)));
        return source;
    }

    // Channels that the user lists in an order of their own keep that order.
    NewSource joinAsParts(std::vector<Member>& members) const
    {
        if (m_listing == Listing::OrderedNames && m_options.join == JoinAxis::C)
            return nullptr;
        return joinParts(m_name, members, m_options.join);
    }

    std::string m_name;
    Listing m_listing;
    ReadOptions m_options;
    Helpers m_helpers;
    std::string m_wantedSeries;
};

bool isPlainFolder(const fs::path& path)
{
    std::error_code unknown;
    return is_directory(path, unknown) && markInFolder(path).empty();
}

std::vector<std::string> byValue(std::vector<std::string> paths)
{
    const std::vector<FileName> names = namesByValue(paths);
    std::ranges::transform(names, paths.begin(), &FileName::path);
    return paths;
}

} // namespace

std::vector<std::string> imagesInFolder(const std::string& folder)
{
    std::vector<std::string> endings;
    for (const Format& format : allFormats())
        std::ranges::copy(format.allEndings(), std::back_inserter(endings));
    std::vector<std::string> paths;
    for (const FileName& name : namesByValue(filesIn<fs::directory_iterator>(folder))) {
        const auto endsIn = [&](const std::string& ending) {
            return lowered(name.path).ends_with(ending);
        };
        if (std::ranges::any_of(endings, endsIn) || !markInFolder(name.path).empty())
            paths.push_back(name.path);
    }
    return paths;
}

std::vector<std::string> foldersInFolder(const std::string& folder)
{
    std::vector<std::string> paths;
    std::error_code unknown;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown)) {
        if (isPlainFolder(entry) && !entry.path().filename().string().starts_with('.'))
            paths.push_back(entry.path());
    }
    return byValue(paths);
}

std::vector<std::string> neighboursOf(const std::string& path)
{
    const fs::path folder = fs::path(path).parent_path();
    std::vector<std::string> paths =
        isPlainFolder(path) ? foldersInFolder(folder) : imagesInFolder(folder);
    if (std::ranges::count(paths, path) == 0)
        paths.push_back(path);
    return byValue(paths);
}

NewSource openFiles(const std::string& name, const std::vector<std::string>& paths,
                    const ReadOptions& options, const Helpers& helpers)
{
    for (const std::string& path : paths) {
        if (markInFolder(path).empty())
            const InputFile mustExist(path);
    }
    const bool areSorted = isSortedAsText(paths);
    SetOpener opener(name, areSorted ? Listing::SortedNames : Listing::OrderedNames, options,
                     helpers);
    return opener.open(opener.surveyOf(areSorted ? namesByValue(paths) : parseNames(paths)));
}

NewSource openFolder(const std::string& path, const ReadOptions& options, const Helpers& helpers)
{
    SetOpener opener(path, Listing::Folder, options, helpers);
    Survey found = opener.surveyOf(namesByValue(filesIn<fs::directory_iterator>(path)));
    if (found.members.empty() && std::ranges::none_of(found.unread, looksLikeAnImage)) {
        // Scanners put their series a few folders down. The limit spares a whole disk a search.
        constexpr std::size_t mostFiles = 100'000;
        const std::vector<std::string> deeper =
            filesIn<fs::recursive_directory_iterator>(path, mostFiles);
        if (deeper.size() <= mostFiles)
            found = survey(namesByValue(deeper), options, helpers);
        std::erase_if(found.members, std::not_fn(isDicom));
        if (found.members.empty())
            found.unread.clear();
    }
    return opener.open(std::move(found));
}

} // namespace slicewise
