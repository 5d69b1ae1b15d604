#pragma once

#include "gpu/inject/handover.h"

#include <QTemporaryDir>

#include <chrono>
#include <list>

namespace slicewise::watch {

// Takes the records of the processes of one run. They are numbered from 0, as they appear.
class RecordSink {
public:
    virtual ~RecordSink() = default;
    virtual void take(int process, RecordType type, std::span<const std::byte> body) = 0;
    virtual void end(int /*process*/) { }
};

// Nothing if the bytes are not those of such a record.
template <class Record>
std::optional<Record> recordIn(std::span<const std::byte> body)
{
    if (body.size() != sizeof(Record))
        return std::nullopt;
    Record record;
    std::memcpy(&record, body.data(), sizeof(record));
    return record;
}

// slicewise's end of every process's ring. Its socket lies in a folder that only the user can
// enter.
class Receiver {
public:
    Receiver(); // Throws an Error.

    // The value of channelVariable for the program.
    const std::string& address() const { return m_address; }

    // Passes on all that has come. With isLast, every process counts as ended.
    void drain(RecordSink& sink, bool isLast = false);

    std::uint64_t lostRecords() const;

private:
    struct Connection {
        Descriptor socket; // Until the ring has come.
        int number = 0;
        pid_t process = 0;
        MappedRing ring = {};
    };

    void acceptNewcomers();
    static bool receiveRing(Connection& connection);
    void passOn(const Connection& connection, RecordSink& sink);

    QTemporaryDir m_folder;
    std::string m_address;
    Descriptor m_socket;
    std::list<Connection> m_connections;
    int m_count = 0;
    std::uint64_t m_lostByEnded = 0;
    std::vector<std::byte> m_records;
};

} // namespace slicewise::watch
