#include "app/io/file_sets/survey.h"

#include "app/formats/format.h"
#include "app/io/helper/helper_pool.h"
#include "app/io/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

namespace slicewise {
namespace {

std::string normalPath(const std::string& path)
{
    return std::filesystem::absolute(path).lexically_normal();
}

// A file that includes more files goes before those that it includes.
void dropIncluded(Survey& found)
{
    std::vector<Member>& members = found.members;
    std::vector<std::size_t> order(members.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
        return members[i].info.files.size() + members[i].info.linkedFiles.size();
    });
    std::set<std::string> kept;
    std::set<std::string> included;
    for (const std::size_t i : order) {
        const Member& member = members[i];
        if (std::ranges::any_of(member.info.files, [&](const std::string& path) {
                return included.contains(normalPath(path));
            }))
            continue;
        kept.insert(member.name.path);
        for (const auto* paths : {&member.info.files, &member.info.linkedFiles})
            std::ranges::transform(*paths, std::inserter(included, included.end()), normalPath);
    }
    std::erase_if(members, [&](const Member& member) { return !kept.contains(member.name.path); });
    std::erase_if(found.unread, [&](const UnreadFile& file) {
        return included.contains(normalPath(file.name.path));
    });
}

std::string leftOutText(const std::vector<std::string>& problems)
{
    constexpr std::size_t mostNamed = 20;
    return fmt::format(
        "{} of the files {} left out. {}", problems.size(), problems.size() == 1 ? "is" : "are",
        fmt::join(std::span(problems).first(std::min(problems.size(), mostNamed)), " "));
}

} // namespace

Survey survey(const std::vector<FileName>& names, const ReadOptions& options,
              const Helpers& helpers)
{
    std::vector<std::optional<Member>> members(names.size());
    std::vector<std::optional<UnreadFile>> unread(names.size());
    std::set<std::string> covered; // A file may open others with it, as an OME-TIFF does.
    const auto shared = std::make_shared<const ReadOptions>(options);
    const auto open = [&](int i) {
        try {
            if (!covered.contains(names[i].path)) {
                members[i].emplace(names[i], [path = names[i].path, shared, helpers] {
                    return openFileAsStored(path, *shared, helpers);
                });
            }
        } catch (const NoPicture& error) {
            unread[i] = {{names[i].path}, error.what(), true};
        } catch (const UnknownFormat& error) {
            unread[i] = {names[i], error.what(), true};
        } catch (const InputError& error) {
            unread[i] = {names[i], error.what()};
        }
    };
    // If the first file needs a helper, the others probably do too. A stray one later needs just
    // one.
    helpers->expectCallers(std::min(static_cast<int>(names.size()), usableCores()));
    int done = 0;
    for (bool hasFirst = false; !hasFirst && done < std::ssize(names); ++done) {
        open(done);
        hasFirst = members[done].has_value();
        if (hasFirst && members[done]->info.files.size() > 1)
            covered.insert(members[done]->info.files.begin(), members[done]->info.files.end());
    }
    helpers->expectCallers(1);
    inParallel(static_cast<int>(names.size()) - done, [&](int i) { open(done + i); });

    Survey found;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (members[i])
            found.members.push_back(std::move(*members[i]));
        if (unread[i])
            found.unread.push_back(std::move(*unread[i]));
    }
    dropIncluded(found);
    return found;
}

bool looksLikeAnImage(const UnreadFile& file)
{
    static const std::set<std::string> endings = [] {
        // No format reads these pictures, but a user should hear that they are left out.
        std::set<std::string> all{".exr", ".gif", ".heic", ".jp2", ".pgm", ".ppm", ".webp"};
        for (const Format& format : allFormats())
            std::ranges::copy(format.allEndings(), std::inserter(all, all.end()));
        return all;
    }();
    return !file.isOfNoFormat || endings.contains(file.name.ending);
}

void noteUnread(StackInfo& info, const std::vector<UnreadFile>& unread,
                const std::vector<FileName>& joined, bool wereNamed)
{
    std::set<std::string> patterns;
    std::set<std::string> endings;
    for (const FileName& name : joined) {
        patterns.insert(name.pattern + name.ending);
        endings.insert(name.ending);
    }
    const bool isOneRun = patterns.size() == 1 && joined.size() > 1;
    std::vector<std::string> missing;
    std::vector<std::string> others;
    for (const UnreadFile& file : unread) {
        const FileName& name = file.name;
        const bool wouldBelong =
            patterns.contains(name.pattern + name.ending)
            || (looksLikeAnImage(file)
                && (wereNamed || (!isOneRun && endings.contains(name.ending))));
        if (wouldBelong || looksLikeAnImage(file))
            (wouldBelong ? missing : others).push_back(file.problem);
    }
    if (!missing.empty())
        info.noteMissing(leftOutText(missing));
    if (!others.empty())
        info.warnings.push_back(leftOutText(others));
}

} // namespace slicewise
