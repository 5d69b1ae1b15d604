#include "app/io/helper/helper_pool.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>

#include <optional>
#include <thread>

namespace slicewise {
namespace {

constexpr std::string_view helperFlag = "--helper";

[[noreturn]] void failToStart(const std::string& cause)
{
    throw Error("Could not start a helper process: " + cause + ".");
}

bool sendText(int socket, const std::string& text)
{
    const std::size_t length = text.size();
    return sendAll(socket, &length, sizeof length) && sendAll(socket, text.data(), length);
}

std::optional<std::string> receiveText(int socket)
{
    std::size_t length = 0;
    if (!receiveAll(socket, &length, sizeof length))
        return std::nullopt;
    std::string text(length, '\0');
    return receiveAll(socket, text.data(), length) ? std::optional(std::move(text)) : std::nullopt;
}

// Runs on a thread of its own, since a library may be stuck in a loop. PR_SET_PDEATHSIG would not
// do: it fires when the thread that has started the helper ends.
[[noreturn]] void exitWithThePool()
{
    pollfd socket{STDIN_FILENO, POLLRDHUP, 0};
    while (poll(&socket, 1, -1) < 0 && errno == EINTR) { }
    _exit(0);
}

} // namespace

class HelperPool::Helper {
public:
    explicit Helper(const ChildCommand& command)
    try : m_process(command, {{STDIN_FILENO, m_stream.childs.get()}}) {
        m_stream.childs = Descriptor();
    } catch (const std::system_error& error) {
        failToStart(error.code().message());
    }

    // Nothing if the helper has ended, or has taken too long.
    std::optional<std::string> ask(const std::string& request, double patience)
    {
        const int socket = m_stream.own.get();
        // The greeting tells a helper that could not start from one that a file has crashed.
        if (!std::exchange(m_hasGreeted, true) && !receiveText(socket))
            failToStart("it ended at once. If slicewise has been updated, start it again");
        m_stream.setPatience(patience);
        return sendText(socket, request) ? receiveText(socket) : std::nullopt;
    }

    void dismiss() const { shutdown(m_stream.own.get(), SHUT_RDWR); }

private:
    ChildStream m_stream;
    ChildProcess m_process;
    bool m_hasGreeted = false;
};

// This path leads to the running build even after an upgrade has replaced the program's file.
HelperPool::HelperPool(const std::string& task)
    : HelperPool(ChildCommand{"/proc/self/exe", {std::string(helperFlag), task}, "slicewise"})
{
}

HelperPool::HelperPool(ChildCommand command) : m_command(std::move(command)) { }

HelperPool::~HelperPool()
{
    for (const auto& helper : m_idle) // Helpers then end side by side, and not one after another.
        helper->dismiss();
}

std::string HelperPool::call(const std::string& request, double patience)
{
    std::unique_ptr<Helper> helper = takeHelper();
    std::optional<std::string> reply = helper->ask(request, patience);
    if (!reply)
        throw HelperCrashed();
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(helper));
    return std::move(*reply);
}

void HelperPool::expectCallers(int count)
{
    const std::scoped_lock lock(m_mutex);
    m_expectedCallers = std::max(1, count);
}

std::unique_ptr<HelperPool::Helper> HelperPool::takeHelper()
{
    const std::scoped_lock lock(m_mutex);
    if (m_idle.empty()) {
        for (int left = std::exchange(m_expectedCallers, 1); left > 0; --left)
            m_idle.push_back(std::make_unique<Helper>(m_command));
    }
    std::unique_ptr<Helper> helper = std::move(m_idle.back());
    m_idle.pop_back();
    return helper;
}

std::string_view helperTaskIn(int count, char** words)
{
    struct stat input { };
    const bool isHelper = count == 3 && words[1] == helperFlag && fstat(STDIN_FILENO, &input) == 0
                          && S_ISSOCK(input.st_mode);
    return isHelper ? words[2] : "";
}

void serveAsHelper(std::string (*answer)(const std::string& request))
{
    prctl(PR_SET_NAME, "slicewise"); // Lists of processes would otherwise say "exe".
    const rlimit noCoreFiles{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);
    std::thread(exitWithThePool).detach();
    for (std::string reply = "ready"; sendText(STDIN_FILENO, std::exchange(reply, {}));) {
        const auto request = receiveText(STDIN_FILENO);
        if (!request)
            break;
        reply = answer(*request);
    }
    _exit(0);
}

void limitHelperTime(double seconds)
{
    const auto microseconds = static_cast<long>(seconds * 1e6);
    const itimerval once{{0, 0}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_PROF, &once, nullptr);
}

} // namespace slicewise
