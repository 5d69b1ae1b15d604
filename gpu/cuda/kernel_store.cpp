#include "gpu/cuda/kernel_store.h"

#include "gpu/cuda/device_headers.h"

#define XXH_INLINE_ALL
#include <cuda_runtime_api.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <random>
#include <sstream>
#include <vector>

namespace slicewise::cuda {
namespace {

namespace fs = std::filesystem;

constexpr const char* ending = ".kernel";
constexpr std::size_t digestLength = 32;

std::string digestOf(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    std::ostringstream text;
    text << std::hex << std::setfill('0') << std::setw(digestLength / 2) << hash.high64
         << std::setw(digestLength / 2) << hash.low64;
    return text.str();
}

} // namespace

fs::path KernelStore::usualFolder()
{
    if (const char* chosen = std::getenv("SLICEWISE_KERNEL_CACHE"))
        return chosen;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
        return fs::path(cache) / "slicewise/kernels";
    const char* home = std::getenv("HOME");
    return home && *home == '/' ? fs::path(home) / ".cache/slicewise/kernels" : fs::path();
}

KernelStore::KernelStore(fs::path folder, int architecture) : m_folder(std::move(folder))
{
    std::string all = std::to_string(CUDART_VERSION) + " " + std::to_string(architecture);
    for (const DeviceHeader& header : deviceHeaders())
        all += header.text;
    m_toolchain = digestOf(all);
}

// A file holds the digest of its image, and then the image.
std::optional<std::string> KernelStore::find(const std::string& text) const
{
    if (m_folder.empty())
        return std::nullopt;
    const fs::path path = fileFor(text);
    std::ostringstream whole;
    whole << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string_view bytes = whole.view();
    if (bytes.size() <= digestLength || !bytes.starts_with(digestOf(bytes.substr(digestLength))))
        return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return std::string(bytes.substr(digestLength));
}

void KernelStore::keep(const std::string& text, const std::string& image) const
{
    if (m_folder.empty())
        return;
    std::error_code ignored;
    if (fs::create_directories(m_folder,
                               ignored)) // Its files are run, so nobody else may write them.
        fs::permissions(m_folder, fs::perms::owner_all, ignored);
    const fs::path unfinished = fileFor(std::to_string(std::random_device()()));
    std::ofstream(unfinished, std::ios::binary) << digestOf(image) << image;
    fs::rename(unfinished, fileFor(text), ignored);
    dropStalest();
}

fs::path KernelStore::fileFor(const std::string& text) const
{
    return m_folder / (digestOf(m_toolchain + text) + ending);
}

void KernelStore::dropStalest() const
{
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (fs::directory_iterator file(m_folder, ignored); file != fs::end(file);
         file.increment(ignored)) {
        if (file->path().extension() == ending
            && file->path().stem().native().size() == digestLength)
            files.emplace_back(file->last_write_time(ignored), file->path());
    }
    std::ranges::sort(files, std::greater());
    for (std::size_t i = mostFiles; i < files.size(); ++i)
        fs::remove(files[i].second, ignored);
}

} // namespace slicewise::cuda
