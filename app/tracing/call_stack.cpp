#include "app/tracing/call_stack.h"

#include "app/tracing/receiver.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <filesystem>

namespace slicewise::watch {
namespace {

constexpr std::size_t mostPlaces = 6;

bool matches(const std::string& text, const QRegularExpression& pattern)
{
    return QString::fromStdString(text).contains(pattern);
}

bool isOthersLibrary(const std::string& path)
{
    static const QRegularExpression pattern(
        R"(^(/usr)?/lib|/(site|dist)-packages/|/bin/glnxa64/|/lib(slicewise_observer|c|stdc\+\+|gomp)"
        R"(|cuda|cudart|cupti|cu(blas|fft|dnn|solver|sparse|rand|tensor)\w*|npp[a-z]*|nccl|nvidia-[-\w]*)"
        R"(|nv(rtc|JitLink|jpeg|infer)|oct(ave|interp|mex)|c10\w*|torch\w*|python[\d.]*)\.so[\d.]*$)");
    return matches(path, pattern);
}

// The toolkit's and the system's headers, and the stubs that nvcc writes.
bool isOthersSource(const std::string& file)
{
    static const QRegularExpression pattern(
        R"(^/usr/(include|lib)/|/(cuda[-\d.]*|targets/[^/]+)/include/|/(cccl|thrust|cub|include/c\+\+)/)"
        R"(|/(site|dist)-packages/|/tmpxft_|\.cudafe1\.)");
    return matches(file, pattern);
}

bool isEntryOfLibrary(const std::string& function)
{
    static const QRegularExpression pattern(
        "^(cuda|cublas|cufft|cudnn|cusolver|cusparse|curand|cutensor|npp[is]?|nccl)[A-Z]");
    return matches(function, pattern);
}

// What a static runtime, a header or the compiler has put into the user's own program.
bool isOthersFunction(const std::string& function)
{
    static const QRegularExpression pattern(
        "^(_start$|__|libcu|cu[A-Z]|(cudart|cuda|thrust|cub|std)::)");
    return function.empty() || isEntryOfLibrary(function) || matches(function, pattern);
}

bool isOfPool(const CallStack::Frame& frame)
{
    static const QRegularExpression pattern(
        R"(/lib(c10_cuda|torch_cuda|rmm|mwgpu|tensorflow\w*)\.so|/cupy/cuda/(pinned_)?memory\.)"
        R"(|/jax(lib|_plugins)/)");
    return matches(frame.file->path(), pattern);
}

std::vector<Place> usersPythonFrames(const std::vector<Place>& frames)
{
    static const QRegularExpression installed(R"(/(site|dist)-packages/|/lib/python3|^<frozen)");
    // If the program is an installed package itself, only the framework is left out.
    static const QRegularExpression framework(
        R"(/(torch|cupyx?|numba\w*|jax|triton|cuda)/|^<frozen)");
    for (const QRegularExpression* others : {&installed, &framework}) {
        std::vector<Place> own = frames;
        std::erase_if(own, [&](const Place& place) { return matches(place.file, *others); });
        if (!own.empty())
            return own;
    }
    return frames;
}

// Those of a compiled library of the user's own, which the script has called.
std::vector<Place> usersLinesBelowPython(const CallStack& stack)
{
    static const QRegularExpression interpreter(R"(/(lib)?python[^/]*$|/lib-dynload/|/libffi)");
    std::vector<Place> places;
    for (const auto& [file, address] : stack.native) {
        if (matches(file->path(), interpreter))
            break;
        if (isOthersLibrary(file->path()))
            continue;
        std::ranges::copy_if(
            file->placesAt(address), std::back_inserter(places),
            [](const Place& place) { return place.line > 0 && !isOthersSource(place.file); });
    }
    return places;
}

void nameNativeFrames(const CallStack& stack, Origin& origin)
{
    std::vector<Place> withoutLines;
    std::string addresses;
    const ObjectFile* usersFile = nullptr;
    for (const auto& [file, address] : stack.native) {
        const bool isUsers = !isOthersLibrary(file->path());
        if (isUsers) {
            addresses += fmt::format("{:x} ", address);
            usersFile = usersFile ? usersFile : file;
        } else if (usersFile || file->path().find("/libcuda.so") != std::string::npos
                   || file->path().find("/libcupti") != std::string::npos) {
            continue;
        }
        for (const Place& place : file->placesAt(address)) {
            // The host's stub of a kernel has the kernel's name.
            const std::string name = place.function.substr(0, place.function.find('<'));
            const bool isStub =
                !name.empty() && (origin.kernel == name || origin.kernel.ends_with("::" + name));
            if (origin.places.empty() && place.file.find("/thrust/") != std::string::npos
                && origin.api.ends_with("Synchronize"))
                origin.library = "thrust";
            if (isUsers && !isStub && place.line > 0 && !isOthersSource(place.file))
                origin.places.push_back(place);
            else if (isUsers && !isStub && !isOthersFunction(place.function))
                withoutLines.push_back({{}, 0, place.function});
            else if (origin.places.empty() && withoutLines.empty()
                     && isEntryOfLibrary(place.function))
                origin.library = place.function;
        }
    }
    if (!origin.places.empty())
        return;
    origin.places = std::move(withoutLines);
    origin.address = addresses;
    if (origin.places.empty() && usersFile)
        origin.places.push_back({{}, 0, std::filesystem::path(usersFile->path()).filename()});
}

std::string fromUtf32(std::span<const std::byte> bytes)
{
    std::u32string text(bytes.size() / sizeof(char32_t), U' ');
    std::ranges::copy(bytes.first(text.size() * sizeof(char32_t)),
                      reinterpret_cast<std::byte*>(text.data()));
    return QString::fromStdU32String(text).toStdString();
}

std::string fromBytes(std::span<const std::byte> bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace

std::optional<CallStack> callStackIn(std::span<const std::byte> record,
                                     const std::function<ObjectFile*(const std::string&)>& open)
{
    CallStack stack;
    while (record.size() >= sizeof(FrameHeader)) {
        const FrameHeader header = *recordIn<FrameHeader>(record.first(sizeof(FrameHeader)));
        record = record.subspan(sizeof(header));
        if (std::size_t(header.firstBytes) + header.secondBytes > record.size())
            return std::nullopt;
        const auto first = record.first(header.firstBytes);
        const auto second = record.subspan(header.firstBytes, header.secondBytes);
        record = record.subspan(first.size() + second.size());
        if (header.kind == FrameKind::Api) {
            stack.site = static_cast<std::uint32_t>(header.position);
            stack.api = fromBytes(first);
            stack.kernel = fromBytes(second);
        } else if (header.kind == FrameKind::Native) {
            stack.native.push_back({open(fromBytes(first)), header.position});
        } else if (header.position > 0) { // The interpreter's own frames have no line.
            stack.python.push_back(
                {fromUtf32(first), static_cast<int>(header.position), fromUtf32(second)});
        }
    }
    return stack.site > 0 && stack.site <= mostSites ? std::optional(stack) : std::nullopt;
}

Origin originOf(const CallStack& stack)
{
    Origin origin{stack.api.substr(0, stack.api.find('_')), plainName(stack.kernel)};
    origin.isPython = !stack.python.empty();
    origin.isPool = std::ranges::any_of(stack.native, isOfPool);
    if (origin.isPython) {
        origin.places = usersLinesBelowPython(stack);
        origin.isPython = origin.places.empty();
        std::ranges::copy(usersPythonFrames(stack.python), std::back_inserter(origin.places));
    } else {
        nameNativeFrames(stack, origin);
    }
    origin.places.resize(std::min(origin.places.size(), mostPlaces));
    origin.library = origin.library.substr(0, origin.library.find_first_of("_<"));
    return origin;
}

} // namespace slicewise::watch
