#include "app/stream/head_start.h"

#include "app/io/convert.h"
#include "gpu/core/host_machine.h"

namespace slicewise {

HeadStart::HeadStart(SourcePointer source)
    : m_source(std::move(source)), m_bytesLeft(std::min(mostBytes, availableMemory() / 16))
{
    info() = m_source->info();
    const auto lock = m_readAhead.lock();
    m_readAhead.wake(std::min(readersFor(*m_source), info().planes));
}

void HeadStart::end()
{
    const auto lock = m_readAhead.lock();
    m_bytesLeft = 0;
}

void HeadStart::read(int index, const Plane& destination) const
{
    auto lock = m_readAhead.lock();
    const auto isSettled = [&] { return !m_early.contains(index) || m_early[index].isDone; };
    while (!m_readAhead.waitFor(lock, std::chrono::seconds(1), isSettled)) { }
    const auto early = m_early.extract(index);
    lock.unlock();
    // A plane that has failed is read again, so that its error comes where it would have come.
    if (!early || !early.mapped().plane)
        return m_source->read(index, destination);
    copyPlane((*early.mapped().plane)[0], destination);
}

std::optional<ReadAhead::Job> HeadStart::claimNextPlane()
{
    constexpr std::size_t leastBytes =
        4096; // Keeping a plane costs something, however small it is.
    const int index = m_nextPlane;
    if (index == info().planes || std::max(shape(index).bytes(), leastBytes) > m_bytesLeft)
        return std::nullopt;
    m_bytesLeft -= std::max(shape(index).bytes(), leastBytes);
    const auto plane = m_early[m_nextPlane++].plane = std::make_shared<HostStack>();
    const auto read = [this, index, plane](const std::stop_token&) {
        *plane = HostStack(shape(index), 1);
        m_source->read(index, (*plane)[0]);
    };
    const auto finish = [this, index, plane](const std::exception_ptr& error) {
        m_early[index] = {error ? nullptr : plane, true};
    };
    return ReadAhead::Job{read, finish};
}

} // namespace slicewise
