#include "app/io/helper/helper_pool.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>

namespace slicewise {
namespace {

[[noreturn]] void failToStart()
{
    throw Error("Could not start a helper process: " + lastSystemError() + ".");
}

struct Sockets {
    Descriptor ours;
    Descriptor theirs;
};

Sockets makeSockets()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        failToStart();
    return {Descriptor(ends[0]), Descriptor(ends[1])};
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

// One byte with a descriptor attached.
struct Parcel {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};

    cmsghdr* header() { return CMSG_FIRSTHDR(&message); }
};

[[noreturn]] void serve(int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A library may be stuck in a loop.
    for (HelperPool::Function function = nullptr; receiveAll(socket, &function, sizeof function);) {
        const auto request = receiveText(socket);
        if (!request || !sendText(socket, function(*request)))
            break;
    }
    _exit(0);
}

// Keeps one socket and drops the standard streams. Other descriptors stay open, because
// compute-sanitizer has its own among them and ends a process that closes them.
int detach(Sockets sockets)
{
    // The socket has a standard stream's number if the program was started without that stream.
    const int socket = fcntl(sockets.theirs.get(), F_DUPFD, STDERR_FILENO + 1);
    close(sockets.ours.release());
    close(sockets.theirs.release());
    const int nowhere = open("/dev/null", O_RDWR); // What a library prints helps no user.
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(nowhere, standard);
    return socket;
}

// Forks a helper for each socket that it is sent, until the program has gone.
[[noreturn]] void forkOnRequest(int socket) noexcept
{
    const rlimit noCoreFiles{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);
    for (const int ignored : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGXFSZ})
        std::signal(ignored, SIG_IGN);
    for (const int fatal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGPROF})
        std::signal(fatal, SIG_DFL);
    while (true) {
        Parcel parcel;
        const ssize_t count = recvmsg(socket, &parcel.message, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            _exit(0);
        if (count < 0 || !parcel.header())
            continue;
        int received = -1;
        std::memcpy(&received, CMSG_DATA(parcel.header()), sizeof received);
        if (fork() == 0) {
            close(socket);
            serve(received);
        }
        close(received);
    }
}

const Descriptor& forker()
{
    static const Descriptor socket = [] {
        Sockets sockets = makeSockets();
        const pid_t child = fork();
        if (child == 0)
            forkOnRequest(detach(std::move(sockets)));
        if (child < 0)
            failToStart();
        return std::move(sockets.ours);
    }();
    return socket;
}

} // namespace

void prepareHelpers()
{
    try {
        forker();
    } catch (const Error&) { // Most inputs need no helper, and the first that does tries again.
    }
}

void limitHelperTime(double seconds)
{
    const auto microseconds = static_cast<long>(seconds * 1e6);
    const itimerval once{{0, 0}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_PROF, &once, nullptr);
}

std::string HelperPool::call(Function function, const std::string& request)
{
    Descriptor helper = takeHelper();
    std::optional<std::string> reply;
    if (sendAll(helper.get(), &function, sizeof function) && sendText(helper.get(), request))
        reply = receiveText(helper.get());
    if (!reply)
        throw HelperCrashed();
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(helper));
    return std::move(*reply);
}

Descriptor HelperPool::takeHelper()
{
    const std::scoped_lock lock(m_mutex);
    if (!m_idle.empty()) {
        Descriptor helper = std::move(m_idle.back());
        m_idle.pop_back();
        return helper;
    }
    const int toForker = forker().get(); // First, or a late forker would inherit these sockets.
    Sockets sockets = makeSockets();
    Parcel parcel;
    auto* header = reinterpret_cast<cmsghdr*>(parcel.control.data());
    *header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    const int sent = sockets.theirs.get();
    std::memcpy(CMSG_DATA(header), &sent, sizeof sent);
    if (sendmsg(toForker, &parcel.message, MSG_NOSIGNAL) != 1)
        failToStart();
    return std::move(sockets.ours);
}

} // namespace slicewise
