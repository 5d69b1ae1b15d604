#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace slicewise::cuda {

// Compiled kernels on disk, by their text and the card. It is only a cache: a file that is missing,
// damaged or cannot be written costs one compilation. Several processes may share it.
class KernelStore {
public:
    static constexpr std::size_t mostFiles = 500;

    // SLICEWISE_KERNEL_CACHE if that is set, or else slicewise/kernels in the user's cache folder.
    static std::filesystem::path usualFolder();

    // With an empty path it keeps nothing.
    KernelStore(std::filesystem::path folder, int architecture);

    std::optional<std::string> find(const std::string& text) const;
    void keep(const std::string& text, const std::string& image) const;

private:
    std::filesystem::path fileFor(const std::string& text) const;
    void dropStalest() const;

    std::filesystem::path m_folder;
    std::string m_toolchain; // All else that the image depends on, as a digest.
};

} // namespace slicewise::cuda
