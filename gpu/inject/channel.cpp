#include "gpu/inject/channel.h"

#include "gpu/core/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstdlib>

namespace slicewise::watch {
namespace {

bool connectTo(const Descriptor& socket, std::string_view path)
{
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    return path.copy(address.sun_path, sizeof(address.sun_path) - 1) == path.size()
           && connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address))
                  == 0;
}

// Once slicewise has gone, another user could make a socket of the same name.
bool isOfThisUser(const Descriptor& socket)
{
    ucred peer{};
    socklen_t size = sizeof(peer);
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
           && peer.uid == geteuid();
}

bool handOver(const Descriptor& memory, const Descriptor& socket)
{
    pid_t process = getpid();
    iovec body{&process, sizeof(process)};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{};
    message.msg_iov = &body;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    const int number = memory.get();
    std::memcpy(CMSG_DATA(rights), &number, sizeof(number));
    return sendmsg(socket.get(), &message, MSG_NOSIGNAL) == sizeof(process);
}

} // namespace

Channel::Channel(Ring& ring) : m_ring(ring), m_owner(getpid()) { }

// Both descriptors are closed again, so the program sees none that it has not opened.
Channel* Channel::open()
{
    const char* path = std::getenv(channelVariable);
    const Descriptor link(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!path || !mayMakeRing() || !connectTo(link, path) || !isOfThisUser(link))
        return nullptr;
    const Descriptor memory(memfd_create("slicewise-watch", MFD_CLOEXEC));
    if (ftruncate(memory.get(), sizeof(Ring)) != 0)
        return nullptr;
    void* ring = mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                      memory.get(), 0);
    if (ring == MAP_FAILED)
        return nullptr;
    if (!handOver(memory, link)) {
        munmap(ring, sizeof(Ring));
        return nullptr;
    }
    return new Channel(*static_cast<Ring*>(ring));
}

bool Channel::isOfThisProcess() const
{
    return getpid() == m_owner;
}

} // namespace slicewise::watch
