#include "gpu/inject/channel.h"

#include "gpu/inject/handover.h"

#include <cstdlib>

namespace slicewise::watch {

Channel::Channel(Ring& ring) : m_ring(ring), m_owner(getpid()) { }

// Both descriptors are closed again, so the program sees none that it has not opened.
Channel* Channel::open()
{
    const char* path = std::getenv(channelVariable);
    const Descriptor link = makeHandoverSocket();
    // Once slicewise has gone, another user could make a socket of the same name.
    if (!path || !mayMakeRing() || !attach(connect, link, path) || !isOfThisUser(link))
        return nullptr;
    const Descriptor memory(memfd_create("slicewise-watch", MFD_CLOEXEC));
    if (ftruncate(memory.get(), sizeof(Ring)) != 0)
        return nullptr;
    MappedRing ring = mapRing(memory, MAP_POPULATE);
    if (pid_t process = getpid(); !ring || !Handover(process).send(memory, link))
        return nullptr;
    return new Channel(*ring.release());
}

bool Channel::isOfThisProcess() const
{
    return getpid() == m_owner;
}

} // namespace slicewise::watch
