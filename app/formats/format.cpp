#include "app/formats/format.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace slicewise {

constexpr std::size_t startBytes = 1024;

Opening::Opening(FilePointer opened, ReadOptions readOptions)
    : file(std::move(opened)), start(file->textUpTo(0, startBytes)), options(std::move(readOptions))
{
}

std::vector<std::string> Format::allEndings() const
{
    std::vector<std::string> all = endings;
    for (const std::string& ending : endings) {
        if (mayBeGzipped)
            all.push_back(ending + ".gz");
    }
    return all;
}

const Format* formatNamed(std::string_view name)
{
    const auto found = std::ranges::find(allFormats(), name, &Format::name);
    return found == allFormats().end() ? nullptr : &*found;
}

std::string markInFolder(const std::string& path)
{
    std::error_code unknown;
    if (!std::filesystem::is_directory(path, unknown))
        return {};
    for (const Format& format : allFormats()) {
        for (const std::string& mark : format.folderMarks) {
            if (const auto file = std::filesystem::path(path) / mark; exists(file, unknown))
                return file;
        }
    }
    return {};
}

bool isFolderMark(const std::string& path)
{
    return std::ranges::any_of(allFormats(), [&](const Format& format) {
        return std::ranges::any_of(format.folderMarks, [&](const std::string& mark) {
            return ("/" + path).ends_with("/" + mark);
        });
    });
}

// Only a format's ending goes, since "0.5" in a name is part of it.
std::string stemOf(const std::string& path)
{
    static const QRegularExpression ending(
        R"((?<=.)(\.ome|\.companion)?\.[a-z][a-z0-9]{0,3}(\.gz)?$)",
        QRegularExpression::CaseInsensitiveOption);
    std::error_code unknown;
    std::filesystem::path whole = std::filesystem::absolute(path, unknown).lexically_normal();
    std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename();
    if (is_directory(whole, unknown) && markInFolder(path).empty())
        return name;
    // Latin-1 keeps every byte in its place.
    name.resize(name.size() - ending.match(QString::fromLatin1(name.c_str())).capturedLength());
    return name;
}

std::string alternativesText(std::vector<std::string> words)
{
    if (words.size() < 2)
        return words.empty() ? "" : words[0];
    const std::string last = std::move(words.back());
    words.pop_back();
    return fmt::format("{} or {}", fmt::join(words, ", "), last);
}

} // namespace slicewise
