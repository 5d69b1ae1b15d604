#include "app/io/helper/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>

namespace slicewise {
namespace {

void checkStart(int errorNumber)
{
    if (errorNumber != 0)
        throw std::system_error(errorNumber, std::generic_category());
}

sigset_t setOf(std::initializer_list<int> signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (const int number : signals)
        sigaddset(&set, number);
    return set;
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

} // namespace

// Other descriptors stay open, because compute-sanitizer has its own among them and ends a process
// that closes them.
ChildProcess::ChildProcess(const ChildCommand& command, const std::map<int, int>& descriptors)
{
    posix_spawn_file_actions_t files;
    checkStart(posix_spawn_file_actions_init(&files));
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
        filesOwner(&files, posix_spawn_file_actions_destroy);
    for (const auto& [number, descriptor] : descriptors)
        checkStart(posix_spawn_file_actions_adddup2(&files, descriptor, number));
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (!descriptors.contains(stream))
            checkStart(posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0));
    }

    posix_spawnattr_t signals;
    checkStart(posix_spawnattr_init(&signals));
    const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> signalsOwner(
        &signals, posix_spawnattr_destroy);
    const sigset_t blocked = setOf({SIGINT, SIGTERM, SIGHUP, SIGXFSZ});
    const sigset_t fatal = setOf({SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGPROF, SIGPIPE});
    posix_spawnattr_setsigmask(&signals, &blocked);
    posix_spawnattr_setsigdefault(&signals, &fatal);
    posix_spawnattr_setflags(&signals, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> words{command.name};
    words.insert(words.end(), command.arguments.begin(), command.arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    checkStart(posix_spawnp(&m_process, command.program.c_str(), &files, &signals, pointers.data(),
                            environ));
}

ChildProcess::~ChildProcess()
{
    if (!m_status)
        kill(m_process, SIGKILL);
    succeeds();
}

bool ChildProcess::succeeds()
{
    if (int status = 0; !m_status) {
        while (waitpid(m_process, &status, 0) < 0 && errno == EINTR) { }
        m_status = status;
    }
    return m_status == 0;
}

ChildStream::ChildStream()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        checkStart(errno);
    own = Descriptor(ends[0]);
    childs = Descriptor(ends[1]);
}

void ChildStream::setPatience(double seconds) const
{
    const timeval limit{static_cast<time_t>(seconds), 0};
    for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
        setsockopt(own.get(), SOL_SOCKET, direction, &limit, sizeof limit);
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

} // namespace slicewise
