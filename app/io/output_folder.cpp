#include "app/io/output_folder.h"

#include "app/io/output_file.h"
#include "gpu/core/descriptor.h"

#include <fcntl.h>

#include <cstdio>

namespace slicewise {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(std::string path, bool replaces, Judge isOurs)
    : m_path(std::move(path)),
      m_replaces(replaces),
      m_isOurs(std::move(isOurs)),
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
    writeMember(m_temporary / name, bytes, m_path);
}

void OutputFolder::commit()
{
    requireReplaceable();
    flushMembers(m_temporary, m_path);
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
        if (const std::string name = entry->path().filename(); !m_isOurs(*entry))
            failToWrite(m_path,
                        "it holds other files, such as \"" + name + "\". Name a new folder");
    }
    if (error)
        failToWrite(m_path, error.message());
    if (!isEmpty && !m_replaces)
        failToWrite(m_path, "it exists already. Add --force to replace it");
}

void writeMember(const fs::path& file, std::span<const std::byte> bytes, const std::string& output)
{
    if (std::error_code error; !fs::create_directories(file.parent_path(), error) && error)
        failToWrite(output, error.message());
    std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "wbe"), std::fclose);
    if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size()
        || std::fclose(stream.release()) != 0)
        failToWrite(output, lastSystemError());
}

void flushMembers(const fs::path& folder, const std::string& output)
{
    const Descriptor handle(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if ((syncfs(handle.get()) != 0 && errno != ENOSYS) || !flushToDisk(handle.get()))
        failToWrite(output, lastSystemError());
}

} // namespace slicewise
