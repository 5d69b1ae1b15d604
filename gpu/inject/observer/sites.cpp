#include "gpu/inject/observer/sites.h"

#include "gpu/inject/observer/python_stack.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace slicewise::watch {
namespace {

constexpr std::size_t mostFrames = 48;

class SiteRecord {
public:
    template <class Text>
    void add(FrameKind kind, std::uint64_t position, Text first, Text second = {})
    {
        const auto bytesOf = [](Text text) {
            constexpr std::size_t longest = 4096; // A kernel's name can be far longer.
            return std::as_bytes(std::span(text.substr(0, longest)));
        };
        const FrameHeader header{position, kind, static_cast<std::uint16_t>(bytesOf(first).size()),
                                 static_cast<std::uint16_t>(bytesOf(second).size())};
        append(std::as_bytes(std::span(&header, 1)));
        append(bytesOf(first));
        append(bytesOf(second));
    }

    // slicewise names the address later, when the program may have ended.
    void addNative(void* address)
    {
        dl_find_object object{};
        if (_dl_find_object(address, &object) != 0)
            return;
        const link_map& map = *object.dlfo_link_map;
        std::error_code unknown;
        const std::string path = map.l_name[0]
                                     ? std::filesystem::absolute(map.l_name, unknown)
                                     : std::filesystem::read_symlink("/proc/self/exe", unknown);
        add<std::string_view>(FrameKind::Native,
                              reinterpret_cast<std::uintptr_t>(address) - map.l_addr, path);
    }

    std::span<const std::byte> bytes() const { return m_bytes; }

private:
    void append(std::span<const std::byte> more)
    {
        m_bytes.insert(m_bytes.end(), more.begin(), more.end());
    }

    std::vector<std::byte> m_bytes;
};

template <class Value>
std::uint64_t hashOf(std::span<Value> values, std::uint64_t seed)
{
    return XXH3_64bits_withSeed(values.data(), values.size_bytes(), seed);
}

} // namespace

std::uint32_t Sites::current(const Api& api, const char* kernelName)
{
    std::array<PythonFrame, mostFrames> pythonRoom;
    const std::span python = capturePythonStack(pythonRoom);
    // A framework's stacks are deep, so under Python only the slow calls pay for native frames.
    const bool needsNative = python.empty() || api.action == Action::Allocate
                             || api.action == Action::Pin || api.action == Action::Create;
    std::array<void*, mostFrames> nativeRoom;
    const std::span native(nativeRoom.data(),
                           needsNative ? std::max(0, unw_backtrace(nativeRoom.data(), mostFrames))
                                       : 0);
    // A program that loads its module again gets new handles for the same kernels.
    const std::uint64_t ofKernel =
        kernelName ? hashOf(std::span<const char>(std::string_view(kernelName)), 0) : 0;
    const std::uint64_t hash =
        hashOf(python, hashOf(native, ofKernel + reinterpret_cast<std::uintptr_t>(&api)));

    const std::scoped_lock lock(m_mutex);
    if (const auto known = m_byHash.find(hash); known != m_byHash.end())
        return known->second;
    const auto number = static_cast<std::uint32_t>(m_byHash.size() + 1);
    if (number > mostSites)
        return 0;
    SiteRecord record;
    record.add<std::string_view>(FrameKind::Api, number, api.name, kernelName ? kernelName : "");
    for (void* address : native)
        record.addNative(address);
    for (const PythonFrame& frame : python) {
        const PythonPlace place = placeOf(frame);
        record.add<std::u32string_view>(FrameKind::Python, std::max(place.line, 0), place.file,
                                        place.function);
    }
    if (!m_channel.sendBytes(RecordType::Site, record.bytes()))
        return 0;
    m_byHash.emplace(hash, number);
    return number;
}

} // namespace slicewise::watch
