#include "app/tracing/receiver.h"

#include "gpu/core/error.h"

#include <QDir>

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <csignal>

namespace slicewise::watch {
namespace {

// A socket's path has room for 107 bytes, which a long TMPDIR would use up.
QString patternOfFolder()
{
    constexpr int longest = 64;
    const QString usual = QDir(QDir::tempPath()).absolutePath();
    return (usual.toUtf8().size() <= longest ? usual : "/tmp") + "/slicewise-watch-XXXXXX";
}

} // namespace

void Receiver::Unmap::operator()(Ring* ring) const noexcept
{
    munmap(ring, sizeof(Ring));
}

Receiver::Receiver()
    : m_folder(patternOfFolder()),
      m_address(m_folder.filePath("channel").toStdString()),
      m_socket(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0))
{
    if (!m_folder.isValid())
        throw Error("Could not make a temporary folder: " + m_folder.errorString().toStdString()
                    + ".");
    m_records.reserve(Ring::capacity);
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    m_address.copy(address.sun_path, sizeof(address.sun_path) - 1);
    if (bind(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0
        || listen(m_socket.get(), SOMAXCONN) != 0)
        throw Error("Could not listen at " + m_address + ": " + lastSystemError() + ".");
}

void Receiver::acceptNewcomers()
{
    for (;;) {
        Descriptor link(accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        ucred peer{};
        socklen_t size = sizeof(peer);
        if (!link.isOpen())
            return;
        if (getsockopt(link.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
            && peer.uid == geteuid())
            m_connections.push_back({std::move(link), m_count++});
    }
}

// Returns false if no ring will come.
bool Receiver::receiveRing(Connection& connection)
{
    iovec body{&connection.process, sizeof(connection.process)};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{};
    message.msg_iov = &body;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    if (recvmsg(connection.socket.get(), &message, MSG_CMSG_CLOEXEC) < 0)
        return errno == EAGAIN;
    const cmsghdr* rights = CMSG_FIRSTHDR(&message);
    if (!rights || rights->cmsg_type != SCM_RIGHTS)
        return false;
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof(number));
    const Descriptor memory(number);
    if (struct stat status{}; fstat(number, &status) != 0 || status.st_size != sizeof(Ring))
        return false;
    void* ring = mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, number, 0);
    if (ring == MAP_FAILED)
        return false;
    connection.ring.reset(static_cast<Ring*>(ring));
    connection.socket = Descriptor();
    return true;
}

void Receiver::passOn(const Connection& connection, RecordSink& sink)
{
    connection.ring->take(m_records);
    for (std::span<const std::byte> rest = m_records; rest.size() >= sizeof(RecordHeader);) {
        const RecordHeader header = *recordIn<RecordHeader>(rest.first(sizeof(RecordHeader)));
        rest = rest.subspan(sizeof(header));
        if (header.bytes > rest.size())
            return;
        sink.take(connection.number, header.type, rest.first(header.bytes));
        rest = rest.subspan(header.bytes);
    }
}

void Receiver::drain(RecordSink& sink, bool isLast)
{
    acceptNewcomers();
    m_connections.remove_if([&](Connection& connection) {
        if (!connection.ring && !receiveRing(connection))
            return true;
        if (!connection.ring)
            return false;
        // This is asked first, so that what the process wrote just before its end is not missed.
        const bool hasEnded = isLast || (kill(connection.process, 0) != 0 && errno == ESRCH);
        passOn(connection, sink);
        if (hasEnded) {
            m_lostByEnded += connection.ring->lost();
            sink.end(connection.number);
        }
        return hasEnded;
    });
}

std::uint64_t Receiver::lostRecords() const
{
    std::uint64_t lost = m_lostByEnded;
    for (const Connection& connection : m_connections)
        lost += connection.ring ? connection.ring->lost() : 0;
    return lost;
}

} // namespace slicewise::watch
