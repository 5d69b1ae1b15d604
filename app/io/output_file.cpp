#include "app/io/output_file.h"

#include "gpu/core/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <random>

namespace slicewise {
namespace {

constexpr const char* alreadyExists = "it exists already. Add --force to replace it";
constexpr mode_t everyone = 0666; // The umask takes away from this.

} // namespace

OutputFile::OutputFile(std::string path, bool replaces)
    : m_path(std::move(path)), m_replaces(replaces), m_target(resolvedOutput(m_path))
{
    struct stat existing = {};
    const bool exists = lstat(m_target.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode))
        fail(S_ISDIR(existing.st_mode) ? "it is a folder" : "it is not an ordinary file");
    if (exists && !replaces)
        fail(alreadyExists);
    if (exists && isMountPoint(m_target))
        fail("it is a mount point. Mount its folder instead");

    // A file without a name leaves nothing behind, even if the program is killed. Naming it later
    // needs /proc, and not every file system can make one.
    constexpr int flags = O_RDWR | O_CLOEXEC;
    if (access("/proc/self/fd", X_OK) == 0)
        m_descriptor =
            Descriptor(open(m_target.parent_path().c_str(), flags | O_TMPFILE, everyone));
    if (!m_descriptor.isOpen()) {
        const std::string name = temporaryNameFor(m_target);
        m_descriptor = Descriptor(open(name.c_str(), flags | O_CREAT | O_EXCL, everyone));
        if (!m_descriptor.isOpen())
            fail(errno == ENOENT ? "its folder does not exist" : lastSystemError());
        m_temporary = name;
    }
    if (exists) // As far as the file system allows: a private file stays private.
        fchmod(m_descriptor.get(), existing.st_mode & 0777);
}

OutputFile::~OutputFile()
{
    if (!m_temporary.empty())
        unlink(m_temporary.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_descriptor.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR)
            fail(lastSystemError());
        bytes = bytes.subspan(std::max<ssize_t>(count, 0));
        m_unsentBytes += std::max<ssize_t>(count, 0);
    }
    // The disk starts on these while the next are computed, which shortens the flush at the end.
    if (constexpr std::size_t sendingStep = 32 << 20; m_unsentBytes >= sendingStep) {
        sync_file_range(m_descriptor.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
        m_unsentBytes = 0;
    }
}

std::string OutputFile::readBack(std::uint64_t offset, std::size_t bytes) const
{
    std::string text(bytes, '\0');
    for (std::size_t done = 0; done < bytes;) {
        const ssize_t count =
            pread(m_descriptor.get(), &text[done], bytes - done, static_cast<off_t>(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            fail(lastSystemError());
        done += std::max<ssize_t>(count, 0);
    }
    return text;
}

void OutputFile::commit()
{
    if (!flushToDisk(m_descriptor.get()))
        fail(lastSystemError());
    if (m_temporary.empty()) {
        const std::string name = temporaryNameFor(m_target);
        const std::string self = fmt::format("/proc/self/fd/{}", m_descriptor.get());
        if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
            fail(lastSystemError());
        m_temporary = name;
    }
    if (close(m_descriptor.release()) != 0) // A network file system reports a full disk here.
        fail(lastSystemError());
    if (!m_replaces && access(m_target.c_str(), F_OK) == 0)
        fail(alreadyExists);
    if (rename(m_temporary.c_str(), m_target.c_str()) != 0)
        fail(lastSystemError());
    m_temporary.clear();
    flushFolder(m_target.parent_path());
}

void OutputFile::fail(const std::string& cause) const
{
    failToWrite(m_path, cause);
}

// Some file systems cannot flush, and say so with EINVAL.
bool flushToDisk(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

// The output is whole and in its place by now, so a failure here is no reason to call it lost.
void flushFolder(const std::filesystem::path& folder)
{
    flushToDisk(Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
}

void failToWrite(const std::string& path, const std::string& cause)
{
    throw OutputError(fmt::format("Could not write \"{}\": {}.", path, cause));
}

void makeFolderFor(const std::string& path)
{
    const std::filesystem::path target = resolvedOutput(path);
    std::error_code error;
    create_directories((target.has_filename() ? target : target.parent_path()).parent_path(),
                       error);
    if (error)
        failToWrite(path, error.message());
}

std::filesystem::path resolvedOutput(const std::string& path)
{
    std::error_code error;
    auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error)
        failToWrite(path, error.message());
    return target;
}

bool isMountPoint(const std::filesystem::path& path)
{
    struct statx facts = {};
    return statx(AT_FDCWD, path.c_str(), 0, 0, &facts) == 0
           && (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

std::string temporaryNameFor(const std::filesystem::path& target)
{
    return target.parent_path() / fmt::format(".slicewise-{:08x}.part", std::random_device()());
}

void refuseToReplaceInput(const std::string& output, const std::string& input)
{
    namespace fs = std::filesystem;
    std::error_code missing;
    if (fs::equivalent(input, output, missing))
        failToWrite(output, "it is the input. Choose another name");
    if (fs::exists(output, missing)
        && fs::equivalent(resolvedOutput(output).parent_path(), input, missing))
        failToWrite(output, "it is in the input folder. Choose another name");
    if (!fs::is_directory(output, missing) || !fs::exists(input, missing))
        return;
    for (fs::path above = resolvedOutput(input); above.has_relative_path();) {
        above = above.parent_path();
        if (fs::equivalent(above, output, missing))
            failToWrite(output, "it holds the input. Choose another name");
    }
}

} // namespace slicewise
