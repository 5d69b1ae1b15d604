#include "gpu/trace/copy_rule.h"

#include "gpu/inject/fingerprint.h"

#include <algorithm>

namespace slicewise::watch {
namespace {

// Equal bytes can be chance: a picture may be dark or flat wherever it was looked at.
bool haveSameContents(std::uint64_t one, std::uint64_t other, bool isSameMemory)
{
    int equal = 0;
    int telling = 0;
    bool isVaried = false;
    for (int word = 0; word < wordsInFingerprint; ++word) {
        const std::uint8_t byte = byteOfFingerprint(one, word);
        equal += byte == byteOfFingerprint(other, word);
        telling += byte != 0;
        isVaried = isVaried || (byte != 0 && byte != byteOfFingerprint(one, 0));
    }
    return equal >= wordsInFingerprint - 1 && telling >= wordsInFingerprint / 2
           && (isVaried || isSameMemory);
}

} // namespace

// A copy is charged until it has ended, but not for time in which a kernel or an earlier copy ran.
CopyRule::Copy CopyRule::measure(const Event& event)
{
    const Nanoseconds end = std::max(event.returnsAt, event.work->end);
    const Nanoseconds exposed =
        m_kernels.idleWithin(std::max(event.call.start, m_chargedUntil), end);
    const Nanoseconds inCall = m_kernels.idleWithin(event.call.start, event.returnsAt);
    m_chargedUntil = std::max(m_chargedUntil, end);
    const bool isSmall = event.call.bytes <= smallCopyBytes;
    return {event.call,
            event.work->kind,
            {1, event.call.bytes, isSmall ? std::min(inCall, exposed) : exposed, exposed},
            event.returnsAt,
            m_launches};
}

void CopyRule::see(const Event& event, Tallies& tallies)
{
    constexpr std::size_t mostDownloads = 16;
    if (event.call.action == Action::Launch) {
        ++m_launches;
        if (event.work)
            m_kernels.add(event.work->start, event.work->end);
    }
    if (event.call.action != Action::Copy || !event.work)
        return;
    const Copy copy = measure(event);
    Tally& tally = tallies[copy.call.site];
    tally.direction = copy.direction;
    const auto known = m_lastOfSite.find(copy.call.site);
    const Copy* lastOfSite = known == m_lastOfSite.end() ? nullptr : &known->second;
    tally.sameMemory += lastOfSite && lastOfSite->onHost() == copy.onHost();
    if (event.work->isPageable && copy.call.bytes > smallCopyBytes)
        tally.pageable += copy.waste;
    if (couldJoinEarlier(copy, lastOfSite))
        tally.joinable += copy.waste;
    if (copy.direction == WorkKind::Upload)
        findItsDownload(copy, tally);
    if (copy.direction == WorkKind::Download) {
        m_downloads.push_front(copy);
        m_downloads.resize(std::min(m_downloads.size(), mostDownloads));
    }
    m_last = m_lastOfSite[copy.call.site] = copy;
}

// Either no kernel has run since the last small copy, or it is the next little piece of one array.
bool CopyRule::couldJoinEarlier(const Copy& copy, const Copy* lastOfSite) const
{
    constexpr std::uint64_t pieceBytes = 4096;
    if (copy.call.bytes > smallCopyBytes || !m_last)
        return false;
    return (m_last->launchesBefore == m_launches && m_last->direction == copy.direction
            && m_last->call.bytes <= smallCopyBytes)
           || (lastOfSite && copy.call.bytes <= pieceBytes
               && copy.onHost() == lastOfSite->onHost() + lastOfSite->call.bytes);
}

// A loop that streams new data through the GPU also uploads after each download. It differs in what
// it uploads, and in that it starts with an upload.
void CopyRule::findItsDownload(const Copy& upload, Tally& tally)
{
    constexpr double fastestFill = 100; // Bytes in a nanosecond.
    const auto comesBack = [&](const Copy& download) {
        const bool isSameMemory = download.onHost() == upload.onHost();
        const auto between = static_cast<double>(upload.call.start - download.returnsAt);
        return download.call.bytes == upload.call.bytes
               && (haveSameContents(download.call.fingerprint, upload.call.fingerprint,
                                    isSameMemory)
                   || (isSameMemory
                       && between * fastestFill < static_cast<double>(upload.call.bytes)));
    };
    const auto comesBefore = [&](const Copy& download) {
        return download.call.bytes == upload.call.bytes && download.launchesBefore == m_launches;
    };
    const auto unchanged = std::ranges::find_if(m_downloads, comesBack);
    const bool isUnchanged = unchanged != m_downloads.end();
    const auto download = isUnchanged ? unchanged : std::ranges::find_if(m_downloads, comesBefore);
    if (download == m_downloads.end())
        return;
    Waste both = upload.waste;
    both += download->waste;
    if (isUnchanged)
        tally.returnedUnchanged += both;
    if (tally.returned.calls == 0 || tally.partner == download->call.site) {
        tally.returned += both;
        tally.returnsInPlace += download->onHost() == upload.onHost();
        tally.partner = download->call.site;
    }
    m_downloads.erase(download);
}

} // namespace slicewise::watch
