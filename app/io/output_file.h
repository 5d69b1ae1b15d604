#pragma once

#include "app/io/descriptor.h"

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

    // For a library that writes by itself.
    Descriptor duplicate() const;

    void commit();

    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string temporaryName() const;

    std::string m_path;
    bool m_replaces;
    std::filesystem::path m_target; // The path with its links followed.
    std::string m_temporary;        // Empty while the file has no name.
    Descriptor m_descriptor;
};

// Throws OutputError if both names lead to one file.
void refuseToReplaceInput(const std::string& output, const std::string& input);

} // namespace slicewise
