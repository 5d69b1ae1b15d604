#pragma once

#include "gpu/core/descriptor.h"
#include "gpu/core/plane.h"

#include <cstring>
#include <memory>
#include <span>
#include <string>

namespace slicewise {

// An open file that any thread may read. Every failure is an InputError that names it.
class InputFile {
public:
    explicit InputFile(std::string path);
    virtual ~InputFile() = default;

    const std::string& path() const { return m_path; }
    std::uint64_t size() const { return m_size; } // On the disk.

    // The length of its contents, or wanted if that is less.
    virtual std::uint64_t lengthUpTo(std::uint64_t wanted) const;
    // Returns how many it has read, which is fewer only at the end.
    virtual std::size_t readSome(std::uint64_t offset, std::span<std::byte> bytes) const;
    virtual bool isCompressed() const { return false; }

    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    std::string text(std::uint64_t offset, std::size_t length) const;
    std::string textUpTo(std::uint64_t offset, std::size_t most) const;

    int descriptor() const { return m_descriptor.get(); }
    // For a library that reads by itself, and closes it.
    int releaseDescriptor() && { return m_descriptor.release(); }

    // Fails unless such planes are within the limits.
    Shape checkedShape(std::uint64_t width, std::uint64_t height, std::uint64_t samples,
                       PixelType type) const;

    // Fails if no compression of at most this ratio could fit so many bytes into the file.
    void requireRoomFor(double bytes, double ratio) const;

    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string m_path;
    Descriptor m_descriptor;
    std::uint64_t m_size = 0;
};

using FilePointer = std::shared_ptr<const InputFile>;

inline constexpr double bestDeflateRatio = 1032;

// A file whose contents are those of the file inside the gzip file.
FilePointer openGzip(const std::string& path);

std::string cannotRead(const std::string& path, const std::string& cause);

// From a header, or 0 if that is too short.
template <class Number>
Number numberAt(std::string_view bytes, std::size_t offset, bool isBigEndian = false)
{
    std::array<char, sizeof(Number)> digits{};
    for (std::size_t i = 0; i < digits.size() && offset + digits.size() <= bytes.size(); ++i)
        digits[isBigEndian ? digits.size() - 1 - i : i] = bytes[offset + i];
    Number number;
    std::memcpy(&number, digits.data(), sizeof number);
    return number;
}

} // namespace slicewise
