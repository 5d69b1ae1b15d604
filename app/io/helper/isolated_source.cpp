#include "app/io/helper/isolated_source.h"

#include "app/io/convert.h"
#include "app/io/helper/helper_pool.h"
#include "app/io/helper/message.h"
#include "gpu/core/host_machine.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <atomic>
#include <filesystem>

namespace slicewise {
namespace {

enum class Answer { Done, ChoiceNeeded, UsageError, NoPicture, InputError };

constexpr int onlyInfo = -1;

// Libraries take memory for whatever length a header claims, before they look at the file's size.
class HeaderMemoryLimit {
public:
    explicit HeaderMemoryLimit(std::uint64_t fileBytes)
    {
        getrlimit(RLIMIT_AS, &m_before);
        const rlim_t most = mappedMemory() + (256 << 20) + 8 * fileBytes;
        const rlimit lower{std::min(m_before.rlim_cur, most), m_before.rlim_max};
        setrlimit(RLIMIT_AS, &lower);
    }
    ~HeaderMemoryLimit() { setrlimit(RLIMIT_AS, &m_before); }

private:
    rlimit m_before{};
};

// A request's time limit: far more than it takes to inflate the whole file, which is the most that
// one request may need.
double secondsFor(const std::string& path)
{
    std::error_code gone;
    const std::uintmax_t bytes = std::filesystem::file_size(path, gone);
    return 20 + (gone ? 0 : static_cast<double>(bytes) / 1e6);
}

// Runs in a helper, which keeps the file of the last request open.
std::string answerOrThrow(const std::string& request, std::string& path)
{
    static std::uint64_t openNumber = 0;
    static NewSource source;
    static FilePointer file;
    std::uint64_t number = 0;
    std::string format;
    std::string folder;
    ReadOptions options;
    int index = 0;
    Message::read(request, number, format, folder, path, options, index);
    std::error_code gone;
    std::filesystem::current_path(folder, gone);
    limitHelperTime(secondsFor(path));
    if (std::exchange(openNumber, number) != number || !source) {
        source.reset();
        setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0); // Locks fail on many clusters' file systems.
        file = std::make_shared<const InputFile>(path);
        const Opening opening(file, options);
        const HeaderMemoryLimit limit(opening.file->size());
        try {
            source = formatNamed(format)->read(opening);
        } catch (const std::bad_alloc&) {
            opening.file->fail("its header claims more than the file can hold");
        }
    }
    if (index == onlyInfo)
        return Message::of(Answer::Done, source->info());
    if (index >= source->info().planes)
        throw Error("it has changed since it was opened");
    const HostStack plane(source->info().shape, 1);
    source->read(index, plane[0]);
    // Beyond the end of a file that has shrunk, these libraries make up pixels and say nothing.
    file->text(file->size() - 1, 1);
    return Message::of(Answer::Done, plane.shape())
        .append(reinterpret_cast<const char*>(plane[0].data), plane.shape().bytes());
}

class IsolatedSource final : public PlaneSource {
public:
    IsolatedSource(const Format& format, const Opening& opening, Helpers helpers)
        : m_format(format),
          m_path(opening.file->path()),
          m_options(opening.options),
          m_helpers(std::move(helpers))
    {
        std::error_code gone;
        m_folder = std::filesystem::current_path(gone);
        Answer done{};
        Message::read(ask(onlyInfo), done, info());
    }

    void read(int index, const Plane& destination) const override
    {
        // Each further helper would hold the same blocks again.
        const auto lock =
            info().isSerial ? std::unique_lock(m_mutex) : std::unique_lock<std::mutex>();
        const std::string reply = ask(index);
        Answer done{};
        Shape shape;
        const std::string_view pixels = Message::read(reply, done, shape);
        if (!(shape == destination.shape) || pixels.size() != shape.bytes())
            throw InputError(cannotRead(m_path, "it has changed since it was opened"));
        copyPacked(pixels.data(), destination);
    }

private:
    // Returns an answer that is Done, and throws the error that any other answer holds.
    std::string ask(int index) const
    {
        std::string reply;
        try {
            reply = m_helpers->call(
                Message::of(m_number, m_format.name, m_folder, m_path, m_options, index));
        } catch (const HelperCrashed&) {
            throw InputError(cannotRead(
                m_path, fmt::format("{} crashed or got stuck on it, so it is probably damaged",
                                    m_format.fragileLibrary)));
        }
        Answer kind{};
        std::string_view rest = Message::read(reply, kind);
        if (kind == Answer::Done)
            return reply;
        std::string message;
        rest = Message::read(rest, message);
        if (kind == Answer::UsageError)
            throw UsageError(message);
        if (kind == Answer::NoPicture)
            throw NoPicture(message);
        if (kind == Answer::InputError)
            throw InputError(message);
        std::vector<Choice> choices;
        Message::read(rest, choices);
        throw ChoiceNeeded(message, choices);
    }

    static std::uint64_t nextNumber()
    {
        static std::atomic<std::uint64_t> count = 0;
        return ++count;
    }

    std::uint64_t m_number = nextNumber();
    const Format& m_format;
    std::string m_folder;
    std::string m_path;
    ReadOptions m_options;
    Helpers m_helpers;
    mutable std::mutex m_mutex;
};

} // namespace

NewSource openIsolated(const Format& format, const Opening& opening, const Helpers& helpers)
{
    return std::make_shared<IsolatedSource>(format, opening, helpers);
}

std::string answerReadRequest(const std::string& request)
{
    std::string path;
    try {
        return answerOrThrow(request, path);
    } catch (const ChoiceNeeded& error) {
        return Message::of(Answer::ChoiceNeeded, std::string(error.what()), error.choices);
    } catch (const UsageError& error) {
        return Message::of(Answer::UsageError, std::string(error.what()));
    } catch (const NoPicture& error) {
        return Message::of(Answer::NoPicture, std::string(error.what()));
    } catch (const InputError& error) {
        return Message::of(Answer::InputError, std::string(error.what()));
    } catch (const std::bad_alloc&) {
        return Message::of(Answer::InputError, cannotRead(path, "there is not enough memory"));
    } catch (const std::exception& error) {
        return Message::of(Answer::InputError, cannotRead(path, error.what()));
    }
}

} // namespace slicewise
