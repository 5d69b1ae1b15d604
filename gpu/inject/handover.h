#pragma once

#include "gpu/core/descriptor.h"
#include "gpu/inject/ring.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>

// What both ends need when a process hands its ring to slicewise over a socket.
namespace slicewise::watch {

inline Descriptor makeHandoverSocket()
{
    return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

// Takes bind or connect. Returns false if that fails, or if the path is too long for a socket.
inline bool attach(decltype(&connect) how, const Descriptor& socket, std::string_view path)
{
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    return path.copy(address.sun_path, sizeof(address.sun_path) - 1) == path.size()
           && how(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

inline bool isOfThisUser(const Descriptor& socket)
{
    ucred peer{};
    socklen_t size = sizeof(peer);
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
           && peer.uid == geteuid();
}

// The only message on a socket: the number of the process, and the descriptor of its ring.
class Handover {
public:
    explicit Handover(pid_t& process) : m_body{&process, sizeof(process)}
    {
        m_message.msg_iov = &m_body;
        m_message.msg_iovlen = 1;
        m_message.msg_control = m_control.data();
        m_message.msg_controllen = m_control.size();
    }
    Handover(const Handover&) = delete;
    Handover& operator=(const Handover&) = delete;

    bool send(const Descriptor& memory, const Descriptor& socket)
    {
        cmsghdr* rights = CMSG_FIRSTHDR(&m_message);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof(int));
        const int number = memory.get();
        std::memcpy(CMSG_DATA(rights), &number, sizeof(number));
        return sendmsg(socket.get(), &m_message, MSG_NOSIGNAL) == sizeof(pid_t);
    }

    // Nothing if the message is still to come. The descriptor is not open if no ring will.
    std::optional<Descriptor> receive(const Descriptor& socket)
    {
        if (recvmsg(socket.get(), &m_message, MSG_CMSG_CLOEXEC) < 0)
            return errno == EAGAIN ? std::nullopt : std::optional(Descriptor());
        int number = -1;
        if (const cmsghdr* rights = CMSG_FIRSTHDR(&m_message);
            rights && rights->cmsg_type == SCM_RIGHTS)
            std::memcpy(&number, CMSG_DATA(rights), sizeof(number));
        return Descriptor(number);
    }

private:
    iovec m_body;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> m_control{};
    msghdr m_message{};
};

struct UnmapRing {
    void operator()(Ring* ring) const noexcept { munmap(ring, sizeof(Ring)); }
};
using MappedRing = std::unique_ptr<Ring, UnmapRing>;

// Null if it cannot be mapped.
inline MappedRing mapRing(const Descriptor& memory, int moreFlags = 0)
{
    void* ring = mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED | moreFlags,
                      memory.get(), 0);
    return MappedRing(ring == MAP_FAILED ? nullptr : static_cast<Ring*>(ring));
}

} // namespace slicewise::watch
