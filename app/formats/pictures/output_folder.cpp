#include "app/formats/pictures/output_folder.h"

#include "app/io/output_file.h"
#include "gpu/core/descriptor.h"

#include <cstdio>

namespace slicewise {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(std::string path, bool replaces, bool (*isOurs)(const std::string&))
    : m_path(std::move(path)),
      m_replaces(replaces),
      m_isOurs(isOurs),
      m_target(resolvedOutput(m_path))
{
    if (!m_target.has_filename())
        m_target = m_target.parent_path();
    requireReplaceable();
    const fs::path temporary = temporaryNameFor(m_target);
    if (std::error_code error; !fs::create_directory(temporary, error)) {
        failToWrite(m_path, error == std::errc::no_such_file_or_directory
                                ? "its folder does not exist"
                                : error.message());
    }
    m_temporary = temporary;
    // As far as the file system allows: a private folder stays private.
    std::error_code ignored;
    if (const fs::file_status existing = fs::status(m_target, ignored); fs::exists(existing))
        fs::permissions(m_temporary, existing.permissions() | fs::perms::owner_all, ignored);
}

OutputFolder::~OutputFolder()
{
    if (std::error_code ignored; !m_temporary.empty())
        fs::remove_all(m_temporary, ignored);
}

void OutputFolder::add(const std::string& name, std::span<const std::byte> bytes) const
{
    std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen((m_temporary / name).c_str(), "wbe"),
                                               std::fclose);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()
        || std::fflush(file.get()) != 0 || !flushToDisk(fileno(file.get()))
        || std::fclose(file.release()) != 0)
        failToWrite(m_path, lastSystemError());
}

void OutputFolder::commit()
{
    requireReplaceable();
    flushFolder(m_temporary);
    const fs::path old = temporaryNameFor(m_target);
    std::error_code error;
    const bool hadOld = fs::exists(m_target, error);
    if (hadOld)
        fs::rename(m_target, old, error);
    if (!error)
        fs::rename(m_temporary, m_target, error);
    if (error) {
        if (std::error_code ignored; hadOld)
            fs::rename(old, m_target, ignored);
        failToWrite(m_path, error.message());
    }
    flushFolder(m_target.parent_path());
    m_temporary = old; // The old folder is removed with this object.
}

void OutputFolder::requireReplaceable() const
{
    std::error_code error;
    if (!fs::exists(m_target, error))
        return;
    if (fs::equivalent(m_target, ".", error))
        failToWrite(m_path, "it is the current folder. Name a new one");
    if (isMountPoint(m_target))
        failToWrite(m_path, "it is a mount point. Name a new folder inside it");
    bool isEmpty = true;
    for (fs::directory_iterator entry(m_target, error); !error && entry != fs::directory_iterator();
         entry.increment(error), isEmpty = false) {
        const std::string name = entry->path().filename();
        if (std::error_code unknown; !m_isOurs(name) || !entry->is_regular_file(unknown))
            failToWrite(m_path,
                        "it holds other files, such as \"" + name + "\". Name a new folder");
    }
    if (error)
        failToWrite(m_path, error.message());
    if (!isEmpty && !m_replaces)
        failToWrite(m_path, "it exists already. Add --force to replace it");
}

} // namespace slicewise
