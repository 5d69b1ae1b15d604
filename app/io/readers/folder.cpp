// Finds the stack files of a folder, and their order.

#include "app/io/readers/folder.h"

#include "app/io/letters.h"
#include "app/io/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

// Without its leading zeros.
std::string_view takeNumber(std::string_view& text)
{
    while (text.size() > 1 && text[0] == '0' && isDigit(text[1]))
        text.remove_prefix(1);
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

// "2.tif" comes before "10.tif", and capitals do not matter.
bool isNaturallyBefore(std::string_view first, std::string_view second)
{
    std::string_view a = first;
    std::string_view b = second;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view left = takeNumber(a);
            const std::string_view right = takeNumber(b);
            if (left != right)
                return std::pair(left.size(), left) < std::pair(right.size(), right);
            continue;
        }
        if (lowered(a[0]) != lowered(b[0]))
            return static_cast<unsigned char>(lowered(a[0]))
                   < static_cast<unsigned char>(lowered(b[0]));
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    return a.empty() && b.empty() ? first < second : a.empty();
}

// A user would miss such a file, so it is named if it is left out.
bool isNamedLikeAnImage(const std::string& path)
{
    static const std::set<std::string> endings{
        ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp",  ".npy", ".mat", ".h5",  ".hdf5", ".dcm",
        ".nii", ".mrc",  ".map", ".raw", ".gif",  ".webp", ".jp2", ".pgm", ".ppm", ".heic", ".exr"};
    return endings.contains(lowered(fs::path(path).extension().string()));
}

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
            && !entry->is_directory(unknown))
            paths.push_back(entry->path());
    }
    if (error)
        throw InputError(cannotRead(folder, error.message()));
    return paths;
}

struct Survey {
    std::vector<Member> members;
    std::vector<std::string> problems;
};

Survey survey(std::vector<std::string> paths, const ReadOptions& options, const Helpers& helpers)
{
    std::ranges::sort(paths, isNaturallyBefore);
    std::vector<std::optional<Member>> found(paths.size());
    std::vector<std::string> problems(paths.size());
    std::set<std::string> covered; // A file may open others with it, as an OME-TIFF does.
    const auto open = [&](int i) {
        try {
            if (covered.contains(paths[i]))
                return;
            const NewSource source = openFile(paths[i], options, helpers);
            Member& member = found[i].emplace(Member{paths[i], source->info(), {}});
            for (int plane = 0; member.info.isRagged && plane < member.info.planes; ++plane)
                member.shapes.push_back(source->shape(plane));
        } catch (const UnknownFormat& error) {
            problems[i] = isNamedLikeAnImage(paths[i]) ? error.what() : "";
        } catch (const InputError& error) {
            problems[i] = error.what();
        }
    };
    int done = 0;
    while (done < std::ssize(paths) && covered.empty()) {
        open(done);
        if (const auto& first = found[done++])
            covered.insert(first->info.files.begin(), first->info.files.end());
    }
    inParallel(static_cast<int>(paths.size()) - done, [&](int i) { open(done + i); });

    Survey result;
    covered.clear();
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (found[i] && !covered.contains(paths[i])) {
            covered.insert(found[i]->info.files.begin(), found[i]->info.files.end());
            result.members.push_back(std::move(*found[i]));
        }
        if (!problems[i].empty())
            result.problems.push_back(problems[i]);
    }
    return result;
}

bool isDicom(const Member& member)
{
    return member.info.place.has_value();
}

NewSource join(const std::string& name, Survey found, const ReadOptions& options,
               const Helpers& helpers)
{
    std::vector<Member>& members = found.members;
    if (members.empty() && !found.problems.empty())
        throw InputError(found.problems[0]);
    if (members.empty())
        throw InputError(cannotRead(name, "it holds no image file"));
    const bool isSeries = 2 * std::ranges::count_if(members, isDicom) > std::ssize(members);
    for (const Member& member : members) {
        if (isSeries && !isDicom(member))
            found.problems.push_back(fmt::format("\"{}\" is no DICOM file.", member.path));
    }
    if (isSeries)
        std::erase_if(members, std::not_fn(isDicom));
    NewSource source = isSeries ? joinDicomSeries(name, std::move(members), options, helpers)
                                : joinMembers(name, std::move(members), options, helpers);
    constexpr std::size_t mostNamed = 20;
    const std::span problems = found.problems;
    if (!problems.empty()) {
        source->info().warnings.push_back(fmt::format(
            "{} of the files {} left out. {}", problems.size(), problems.size() == 1 ? "is" : "are",
            fmt::join(problems.first(std::min(problems.size(), mostNamed)), " ")));
    }
    return source;
}

} // namespace

NewSource openFiles(const std::string& name, std::vector<std::string> paths,
                    const ReadOptions& options, const Helpers& helpers)
{
    for (const std::string& path : paths)
        const InputFile mustExist(path);
    return join(name, survey(std::move(paths), options, helpers), options, helpers);
}

NewSource openFolder(const std::string& path, const ReadOptions& options, const Helpers& helpers)
{
    Survey found = survey(filesIn<fs::directory_iterator>(path), options, helpers);
    if (found.members.empty() && found.problems.empty()) {
        // Scanners put their series a few folders down. The limit spares a whole disk a search.
        constexpr std::size_t mostFiles = 100'000;
        std::vector<std::string> deeper =
            filesIn<fs::recursive_directory_iterator>(path, mostFiles);
        if (deeper.size() <= mostFiles)
            found.members = survey(std::move(deeper), options, helpers).members;
        std::erase_if(found.members, std::not_fn(isDicom));
    }
    return join(path, std::move(found), options, helpers);
}

} // namespace slicewise
