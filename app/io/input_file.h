#pragma once

#include "app/io/descriptor.h"
#include "gpu/core/plane.h"

#include <span>
#include <string>

namespace slicewise {

// An open file that any thread may read. Every failure is an InputError that names it.
class InputFile {
public:
    explicit InputFile(std::string path);

    const std::string& path() const { return m_path; }
    std::uint64_t size() const { return m_size; }

    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    std::string text(std::uint64_t offset, std::size_t length) const;

    // With a position of its own, for a library that seeks.
    Descriptor openAgain() const;

    // Fails unless such planes are within the limits.
    Shape checkedShape(std::uint64_t width, std::uint64_t height, std::uint64_t samples,
                       PixelType type) const;

    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string m_path;
    Descriptor m_descriptor;
    std::uint64_t m_size = 0;
};

} // namespace slicewise
