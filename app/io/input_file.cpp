#include "app/io/input_file.h"

#include "gpu/core/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <limits>

namespace slicewise {

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(std::string path)
    : m_path(std::move(path)), m_descriptor(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    struct stat status = {};
    if (!m_descriptor.isOpen() || fstat(m_descriptor.get(), &status) != 0)
        fail(lastSystemError());
    if (!S_ISREG(status.st_mode))
        fail(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file");
    m_size = status.st_size;
}

std::uint64_t InputFile::lengthUpTo(std::uint64_t wanted) const
{
    return std::min(wanted, m_size);
}

std::size_t InputFile::readSome(std::uint64_t offset, std::span<std::byte> bytes) const
{
    std::size_t done = 0;
    while (done < bytes.size() && offset < m_size) {
        const ssize_t count = pread(m_descriptor.get(), &bytes[done], bytes.size() - done,
                                    static_cast<off_t>(offset + done));
        if (count < 0 && errno != EINTR)
            fail(lastSystemError());
        if (count == 0)
            break;
        done += std::max<ssize_t>(count, 0);
    }
    return done;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const
{
    if (readSome(offset, bytes) < bytes.size())
        fail("the file is cut off");
}

std::string InputFile::text(std::uint64_t offset, std::size_t length) const
{
    std::string text = textUpTo(offset, length);
    if (text.size() < length)
        fail("the file is cut off");
    return text;
}

std::string InputFile::textUpTo(std::uint64_t offset, std::size_t most) const
{
    std::string text(isCompressed() ? most : std::min<std::uint64_t>(most, m_size), '\0');
    text.resize(readSome(offset, std::as_writable_bytes(std::span(text))));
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
    const Shape shape{static_cast<int>(width), static_cast<int>(height), static_cast<int>(samples),
                      type};
    if (constexpr std::size_t largestPlane = std::size_t(1) << 40; shape.bytes() > largestPlane)
        fail(fmt::format("its planes are {}, and one can take 1 TiB", describe(shape)));
    return shape;
}

void InputFile::requireRoomFor(double bytes, double ratio) const
{
    if (bytes > ratio * static_cast<double>(m_size)) {
        fail(fmt::format("the file is cut off or damaged: its header claims {:.0f} bytes of "
                         "pixels, and it has {}",
                         bytes, m_size));
    }
}

void InputFile::fail(const std::string& cause) const
{
    throw InputError(cannotRead(m_path, cause));
}

std::string cannotRead(const std::string& path, const std::string& cause)
{
    return fmt::format("Could not read \"{}\": {}.", path, cause);
}

} // namespace slicewise
