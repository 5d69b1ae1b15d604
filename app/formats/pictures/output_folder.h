#pragma once

#include <filesystem>
#include <span>

namespace slicewise {

// A folder that appears whole, at commit(), or not at all. Every failure is an OutputError.
class OutputFolder {
public:
    // Replaces an empty folder, or if asked to, one with nothing but files that isOurs() knows.
    OutputFolder(std::string path, bool replaces, bool (*isOurs)(const std::string& name));
    ~OutputFolder();
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

    // Any thread may call this.
    void add(const std::string& name, std::span<const std::byte> bytes) const;
    void commit();

private:
    void requireReplaceable() const;

    std::string m_path;
    bool m_replaces;
    bool (*m_isOurs)(const std::string&);
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
};

} // namespace slicewise
