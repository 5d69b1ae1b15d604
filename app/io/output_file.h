#pragma once

#include "gpu/core/descriptor.h"

#include <filesystem>
#include <span>

namespace slicewise {

// A file that appears whole, at commit(), or not at all. Every failure is an OutputError that
// names it.
class OutputFile {
public:
    OutputFile(std::string path, bool replaces);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::byte> bytes);

    // Some of what has been written.
    std::string readBack(std::uint64_t offset, std::size_t bytes) const;
    // For another program that writes the file.
    int descriptor() const { return m_descriptor.get(); }

    void commit();

    const std::filesystem::path& target() const { return m_target; }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string m_path;
    bool m_replaces;
    std::filesystem::path m_target; // The path with its links followed.
    std::string m_temporary;        // Empty while the file has no name.
    Descriptor m_descriptor;
    std::size_t m_unsentBytes = 0;
};

// A new file must be on the disk before it takes an old one's name, or a power cut leaves neither.
bool flushToDisk(int descriptor);
void flushFolder(const std::filesystem::path& folder);

[[noreturn]] void failToWrite(const std::string& path, const std::string& cause);

// Makes the folders in which an output is to lie. Throws OutputError.
void makeFolderFor(const std::string& path);

// The path with its links followed.
std::filesystem::path resolvedOutput(const std::string& path);

// Nothing can be renamed into the place of one.
bool isMountPoint(const std::filesystem::path& path);

// A hidden one beside the target, for what is not finished.
std::string temporaryNameFor(const std::filesystem::path& target);

// Throws OutputError if the output is the input, or one of the files in that folder.
void refuseToReplaceInput(const std::string& output, const std::string& input);

} // namespace slicewise
