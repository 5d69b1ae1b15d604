#include "gpu/lab/ceilings.h"

#include "gpu/core/buffer.h"
#include "gpu/core/error.h"

#include <cstring>

namespace slicewise {
namespace {

// Bytes a second, from the median of several copies on the device's clock.
double rateOf(Device& device, Queue& queue, const Batch& from, const Batch& to)
{
    const auto begin = device.event(EventUse::Timing);
    const auto end = device.event(EventUse::Timing);
    std::vector<double> seconds;
    for (int i = 0; i < 5; ++i) {
        // Behind another copy, so that the start of a transfer is not timed.
        if (to.first.place == Place::Device || from.first.place == Place::Device || i == 0)
            queue.copy(from, to);
        queue.mark(*begin);
        queue.copy(from, to);
        queue.mark(*end);
        queue.wait();
        seconds.push_back(end->secondsSince(*begin));
    }
    return static_cast<double>(from.shape().bytes() * from.count) / estimateMedian(seconds).median;
}

// The driver clears freed memory in the background, and that takes bandwidth from a copy for a
// while. A ceiling is the rate without it.
double bestRateOf(Device& device, Queue& queue, const Batch& from, const Batch& to)
{
    const int trials = to.first.place == Place::Device ? 12 : 1;
    double best = 0;
    for (int i = 0; i < trials; ++i)
        best = std::max(best, rateOf(device, queue, from, to));
    return best;
}

} // namespace

Ceilings measureCeilings(Device& device)
{
    const Place place = device.capabilities().place;
    const Shape piece{4096, 1024, 1, PixelType::UInt8};
    // Far more than any cache holds.
    const auto pieces = static_cast<int>(std::clamp<std::size_t>(
        device.freeBytes() / 16 / piece.bytes(), 8, place == Place::Device ? 256 : 32));
    const auto queue = device.queue();
    const auto memory = device.memory(MemoryKind::Plain);
    Ceilings ceilings;
    try {
        Buffer buffer(*memory, *queue, place, Lifetime::Long);
        const Batch both = buffer.reserve(piece, 2 * pieces, Layout::Packed);
        if (place == Place::Host) // Pages that were never written all read as one.
            std::memset(both.first.data, 1, both.stride * pieces);
        ceilings.copy =
            2 * bestRateOf(device, *queue, both.part(0, pieces), both.part(pieces, pieces));
        if (place == Place::Device) {
            const auto pinned = device.memory(MemoryKind::Pinned);
            Buffer hostBuffer(*pinned, *queue, Place::Host, Lifetime::Long);
            const Batch onHost = hostBuffer.reserve(piece, 16, Layout::Packed);
            ceilings.download = rateOf(device, *queue, both.part(0, onHost.count), onHost);
            ceilings.upload = rateOf(device, *queue, onHost, both.part(0, onHost.count));
        }
    } catch (const OutOfMemory&) {
        return ceilings;
    }
    return ceilings;
}

} // namespace slicewise
