#include "gpu/analysis/analyst.h"

#include "gpu/core/host_stack.h"

#include "gpu/analysis/operations.h"
#include <algorithm>

namespace slicewise {

Analyst::Analyst(Device& device)
    : m_device(device),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_answer(*m_memory, *m_queue, device.capabilities().place, Lifetime::Long),
      m_difference(*m_memory, *m_queue, device.capabilities().place, Lifetime::Long)
{
    m_answer.reserveBytes(sizeof(double) * mostLinePoints * maxSamples); // The largest answer.
}

Tally Analyst::tally(const Plane& plane, SampleRange samples)
{
    constexpr int fields = sizeof(Tally) / sizeof(double);
    const std::vector<double> parts =
        fetch(TallyOp{samples}, plane, TallyOp::outputFor(plane.shape));
    Tally total;
    for (std::size_t at = 0; at < parts.size(); at += fields)
        total.add({parts[at], parts[at + 1], parts[at + 2], parts[at + 3]});
    return total;
}

std::vector<double> Analyst::histogram(const Plane& plane, SampleRange samples, const Bins& bins)
{
    return fetch(HistogramOp{samples, bins}, plane, {bins.count + 2, 1, 1, PixelType::Float64});
}

std::vector<double> Analyst::line(const Plane& plane, const LinePoints& points, int count)
{
    return fetch(LineOp{points}, plane, {count, 1, plane.shape.samples, PixelType::Float64});
}

std::vector<double> Analyst::values(const Plane& plane, const PixelBox& box)
{
    const Plane part = cropped(plane, box);
    const HostStack copy(part.shape, 1);
    m_queue->copy({part}, copy.batch());
    m_queue->wait();
    return visitType(part.shape.type, [&](auto pixel) {
        const auto* first = copy[0].row<decltype(pixel)>(0);
        return std::vector<double>(first, first + part.shape.elements());
    });
}

Plane Analyst::difference(const Plane& plane, const Plane& minus)
{
    Shape shape = plane.shape;
    shape.type = needsDouble(shape.type) || needsDouble(minus.shape.type) ? PixelType::Float64
                                                                          : PixelType::Float32;
    const Plane out = m_difference.reserve(shape, 1, Layout::Pitched).first;
    launch(DifferenceOp{minus}, plane, out);
    return out;
}

void Analyst::launch(const Operation& operation, const Plane& in, const Plane& out)
{
    const auto kernel = m_device.prepare({operation, in.shape, out.shape}, {});
    m_queue->launch(*kernel, {in}, {out}, nullptr);
    m_queue->wait();
}

std::vector<double> Analyst::fetch(const Operation& operation, const Plane& in, const Shape& answer)
{
    const Plane out = m_answer.reserve(answer, 1, Layout::Packed).first;
    launch(operation, in, out);
    return values(out, {0, 0, answer.width, answer.height});
}

} // namespace slicewise
