#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace slicewise {

// A folder that appears whole, at commit(), or not at all. Every failure is an OutputError.
class OutputFolder {
public:
    using Judge = std::function<bool(const std::filesystem::directory_entry&)>;

    // Replaces an empty folder, or if asked to, one with nothing but entries that isOurs() knows.
    OutputFolder(std::string path, bool replaces, Judge isOurs);
    ~OutputFolder();
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

    // The name may lead through folders. Any thread may call this.
    void add(const std::string& name, std::span<const std::byte> bytes) const;
    void commit();

private:
    void requireReplaceable() const;

    std::string m_path;
    bool m_replaces;
    Judge m_isOurs;
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
};

// Writes one of an output's many files, and makes the folders that it needs. Errors name the
// output.
void writeMember(const std::filesystem::path& file, std::span<const std::byte> bytes,
                 const std::string& output);

// Flushes all such files at once, where flushing thousands one by one would take minutes.
void flushMembers(const std::filesystem::path& folder, const std::string& output);

} // namespace slicewise
