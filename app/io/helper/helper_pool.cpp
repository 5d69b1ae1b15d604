#include "app/io/helper/helper_pool.h"

#include "gpu/core/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <optional>
#include <thread>

namespace slicewise {
namespace {

constexpr std::string_view helperFlag = "--helper";

[[noreturn]] void failToStart(const std::string& cause)
{
    throw Error("Could not start a helper process: " + cause + ".");
}

void checkStart(int errorNumber)
{
    if (errorNumber != 0)
        failToStart(std::generic_category().message(errorNumber));
}

template <class Call>
bool transferAll(std::size_t bytes, Call call)
{
    for (std::size_t done = 0; done < bytes;) {
        const ssize_t count = call(done, bytes - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += std::max<ssize_t>(count, 0);
    }
    return true;
}

bool sendAll(int socket, const void* data, std::size_t bytes)
{
    return transferAll(bytes, [&](std::size_t done, std::size_t left) {
        return send(socket, static_cast<const char*>(data) + done, left, MSG_NOSIGNAL);
    });
}

bool receiveAll(int socket, void* data, std::size_t bytes)
{
    return transferAll(bytes, [&](std::size_t done, std::size_t left) {
        return recv(socket, static_cast<char*>(data) + done, left, 0);
    });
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

sigset_t setOf(std::initializer_list<int> signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (const int number : signals)
        sigaddset(&set, number);
    return set;
}

// Starts this program again, with the socket as its standard input. Other descriptors stay open,
// because compute-sanitizer has its own among them and ends a process that closes them.
pid_t spawnHelper(std::string task, const Descriptor& socket)
{
    posix_spawn_file_actions_t files;
    checkStart(posix_spawn_file_actions_init(&files));
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
        filesOwner(&files, posix_spawn_file_actions_destroy);
    checkStart(posix_spawn_file_actions_adddup2(&files, socket.get(), STDIN_FILENO));
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) // What a library prints helps no user.
        checkStart(posix_spawn_file_actions_addopen(&files, output, "/dev/null", O_WRONLY, 0));

    posix_spawnattr_t signals;
    checkStart(posix_spawnattr_init(&signals));
    const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> signalsOwner(
        &signals, posix_spawnattr_destroy);
    // Ctrl+C reaches the helpers too, and the program must not take their end for a crash.
    const sigset_t blocked = setOf({SIGINT, SIGTERM, SIGHUP, SIGXFSZ});
    const sigset_t fatal = setOf({SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGPROF});
    posix_spawnattr_setsigmask(&signals, &blocked);
    posix_spawnattr_setsigdefault(&signals, &fatal);
    posix_spawnattr_setflags(&signals, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    std::string name = "slicewise";
    std::string flag(helperFlag);
    const std::array<char*, 4> words{name.data(), flag.data(), task.data(), nullptr};
    pid_t process = 0;
    // This path leads to the running build even after an upgrade has replaced the program's file.
    checkStart(posix_spawn(&process, "/proc/self/exe", &files, &signals, words.data(), environ));
    return process;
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
    explicit Helper(const std::string& task)
    {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            failToStart(lastSystemError());
        m_socket = Descriptor(ends[0]);
        m_process = spawnHelper(task, Descriptor(ends[1]));
    }

    ~Helper()
    {
        dismiss();
        while (waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) { }
    }

    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;

    // Nothing if the helper has ended.
    std::optional<std::string> ask(const std::string& request)
    {
        // The greeting tells a helper that could not start from one that a file has crashed.
        if (!std::exchange(m_hasGreeted, true) && !receiveText(m_socket.get()))
            failToStart("it ended at once. If slicewise has been updated, start it again");
        return sendText(m_socket.get(), request) ? receiveText(m_socket.get()) : std::nullopt;
    }

    void dismiss() const { shutdown(m_socket.get(), SHUT_RDWR); }

private:
    Descriptor m_socket;
    pid_t m_process = 0;
    bool m_hasGreeted = false;
};

HelperPool::HelperPool(std::string task) : m_task(std::move(task)) { }

HelperPool::~HelperPool()
{
    for (const auto& helper : m_idle) // Helpers then end side by side, and not one after another.
        helper->dismiss();
}

std::string HelperPool::call(const std::string& request)
{
    std::unique_ptr<Helper> helper = takeHelper();
    std::optional<std::string> reply = helper->ask(request);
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
            m_idle.push_back(std::make_unique<Helper>(m_task));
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
