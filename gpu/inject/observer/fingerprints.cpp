#include "gpu/inject/observer/fingerprints.h"

#include "gpu/inject/fingerprint.h"

namespace slicewise::watch {

void Fingerprints::forgetDownloads()
{
    const std::scoped_lock lock(m_mutex);
    m_underWay.clear();
}

bool Fingerprints::isPinned(std::uint64_t address, std::uint64_t bytes) const
{
    const auto next = m_pinnedEnds.upper_bound(address);
    return next != m_pinnedEnds.begin() && address + bytes <= std::prev(next)->second;
}

void Fingerprints::see(CallSeen& seen)
{
    constexpr std::size_t mostUnderWay = 16;
    Call& call = seen.call;
    if (call.action == Action::Launch)
        return;
    const std::scoped_lock lock(m_mutex);
    if (call.action == Action::Pin) {
        m_pinnedEnds[call.target] = call.target + call.bytes;
    } else if (call.action == Action::Unpin) {
        m_pinnedEnds.erase(call.target);
    } else if (call.action == Action::EndContext) {
        m_pinnedEnds.clear();
    } else if (call.action == Action::Wait) {
        for (const Download& download : m_underWay) {
            m_channel.send(RecordType::Arrival,
                           Arrival{fingerprintOf(download.data, download.bytes), download.call});
        }
        m_underWay.clear();
    } else if (seen.downloaded && call.isAsync && isPinned(call.target, call.bytes)) {
        if (m_underWay.size() < mostUnderWay)
            m_underWay.push_back({seen.downloaded, call.bytes, call.id});
    } else if (const void* data = seen.uploaded ? seen.uploaded : seen.downloaded) {
        call.fingerprint = fingerprintOf(data, call.bytes);
    }
}

} // namespace slicewise::watch
