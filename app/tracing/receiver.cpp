#include "app/tracing/receiver.h"

#include "gpu/core/error.h"

#include <QDir>

#include <sys/stat.h>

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

Receiver::Receiver()
    : m_folder(patternOfFolder()),
      m_address(m_folder.filePath("channel").toStdString()),
      m_socket(makeHandoverSocket())
{
    if (!m_folder.isValid())
        throw Error("Could not make a temporary folder: " + m_folder.errorString().toStdString()
                    + ".");
    m_records.reserve(Ring::capacity);
    if (!attach(bind, m_socket, m_address) || listen(m_socket.get(), SOMAXCONN) != 0)
        throw Error("Could not listen at " + m_address + ": " + lastSystemError() + ".");
}

void Receiver::acceptNewcomers()
{
    for (;;) {
        Descriptor link(accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        if (!link.isOpen())
            return;
        if (isOfThisUser(link))
            m_connections.push_back({std::move(link), m_count++});
    }
}

// Returns false if no ring will come.
bool Receiver::receiveRing(Connection& connection)
{
    const std::optional<Descriptor> memory =
        Handover(connection.process).receive(connection.socket);
    if (!memory)
        return true;
    if (struct stat status{}; fstat(memory->get(), &status) != 0 || status.st_size != sizeof(Ring))
        return false;
    connection.ring = mapRing(*memory);
    connection.socket = Descriptor();
    return connection.ring != nullptr;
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
