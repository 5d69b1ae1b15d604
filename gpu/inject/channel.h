#pragma once

#include "gpu/inject/ring.h"

#include <sys/types.h>

#include <mutex>
#include <string_view>

namespace slicewise::watch {

// This process's end of its ring. Any thread may send.
class Channel {
public:
    // Null if no slicewise is listening. A channel is never closed, since the program's threads may
    // call CUDA until the very end.
    static Channel* open();

    bool sendBytes(RecordType type, std::span<const std::byte> body)
    {
        const std::scoped_lock lock(m_mutex);
        return m_ring.put(type, body);
    }

    template <class Record>
    bool send(RecordType type, const Record& record)
    {
        return sendBytes(type, std::as_bytes(std::span(&record, 1)));
    }

    bool sendText(RecordType type, std::string_view text)
    {
        return sendBytes(type, std::as_bytes(std::span(text)));
    }

    void countLost(std::uint64_t records) { m_ring.countLost(records); }

    // A forked child inherits its parent's channel, and must not write to it.
    bool isOfThisProcess() const;

private:
    explicit Channel(Ring& ring);

    Ring& m_ring;
    pid_t m_owner;
    std::mutex m_mutex;
};

} // namespace slicewise::watch
