#include "app/io/input_file.h"

#include "gpu/core/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

namespace slicewise {

InputFile::InputFile(std::string path) : m_path(std::move(path)), m_descriptor(openAgain())
{
    struct stat status = {};
    if (fstat(m_descriptor.get(), &status) != 0)
        fail(lastSystemError());
    if (S_ISDIR(status.st_mode))
        fail("it is a folder. Choose a file in it");
    if (!S_ISREG(status.st_mode))
        fail("it is not an ordinary file");
    m_size = status.st_size;
}

Descriptor InputFile::openAgain() const
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    Descriptor descriptor(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!descriptor.isOpen())
        fail(lastSystemError());
    return descriptor;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const
{
    while (!bytes.empty()) {
        const ssize_t count =
            pread(m_descriptor.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            fail(count == 0 ? "the file is cut off" : lastSystemError());
        bytes = bytes.subspan(count);
        offset += count;
    }
}

std::string InputFile::text(std::uint64_t offset, std::size_t length) const
{
    if (offset > m_size || length > m_size - offset)
        fail("the file is cut off");
    std::string text(length, '\0');
    read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

Shape InputFile::checkedShape(std::uint64_t width, std::uint64_t height, std::uint64_t samples,
                              PixelType type) const
{
    if (width == 0 || height == 0 || samples == 0)
        fail("it has no pixels");
    if (width > maxSide || height > maxSide)
        fail(fmt::format("its planes are {} x {}, and a side can be {}", width, height, maxSide));
    if (samples > maxSamples)
        fail(fmt::format("its pixels have {} samples, and the most is {}", samples, maxSamples));
    return {static_cast<int>(width), static_cast<int>(height), static_cast<int>(samples), type};
}

void InputFile::fail(const std::string& cause) const
{
    throw InputError(fmt::format("Could not read \"{}\": {}.", m_path, cause));
}

} // namespace slicewise
