#include "gpu/engine/running_total.h"

namespace slicewise {
namespace {

Shape shapeWithCarries(const Program& program)
{
    Shape shape = program.forSlice.steps.back().out;
    shape.height *= program.plan.reduction()->hasCarries ? 2 : 1;
    return shape;
}

} // namespace

RunningTotal::RunningTotal(Device& device, MemoryResource& memory, Queue& queue, Layout layout)
    : m_device(device),
      m_memory(memory),
      m_queue(queue),
      m_layout(layout),
      m_total(memory, queue, device.capabilities().place, Lifetime::Long),
      m_scratch(memory, queue, device.capabilities().place, Lifetime::Long)
{
}

void RunningTotal::prepare(const Program& program)
{
    const Shape& shape = program.forSlice.steps.back().out;
    if (m_count > 0) {
        requireReducible(m_plane.shape(), shape);
        return;
    }
    m_plane = m_withCarries = m_total.reserve(shapeWithCarries(program), 1, m_layout);
    m_plane.first.shape = shape;
    m_plane.stride = m_plane.first.pitch * shape.height;
    const std::vector<Program::Step>& steps = program.forTotal.steps;
    while (m_finished.size() < steps.size())
        m_finished.emplace_back(m_memory, m_queue, m_plane.first.place, Lifetime::Long);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        m_finished[i].reserve(steps[i].out, 1, m_layout);
        m_scratch.reserveBytes(steps[i].kernel->scratchBytesPerPlane());
    }
}

std::size_t RunningTotal::bytesFor(const Program& program) const
{
    const auto bytesOf = [this](const Shape& shape) {
        return m_memory.pitchFor(shape.rowBytes(), m_layout) * shape.height;
    };
    std::size_t planes = bytesOf(shapeWithCarries(program));
    std::size_t scratch = 0;
    for (const Program::Step& step : program.forTotal.steps) {
        planes += bytesOf(step.out);
        scratch = std::max(scratch, step.kernel->scratchBytesPerPlane());
    }
    return planes + scratch;
}

std::size_t RunningTotal::bytes() const
{
    std::size_t held = m_total.bytes() + m_scratch.bytes();
    for (const Buffer& buffer : m_finished)
        held += buffer.bytes();
    return held;
}

void RunningTotal::finish(const Program& program, Reduction reduction, Sink& sink)
{
    std::unique_ptr<Kernel> division; // Only now is the divisor known.
    if (reduction == Reduction::Mean) {
        Stage stage = *program.plan.finish;
        stage.step = ConvertStep{m_count};
        division = m_device.prepare({&stage, 1}, {.lost = program.lost});
    }
    const Program::Chain& chain = program.forTotal;
    std::vector<Batch> made;
    const auto planeOf = [&](int step) { return step == Program::input ? m_plane : made[step]; };
    for (int i = 0; i < std::ssize(chain.steps); ++i) {
        const Program::Step& step = chain.steps[i];
        const auto level = chain.levelOf(i);
        const auto offered = level ? sink.destination(*level, 1) : std::nullopt;
        made.push_back(offered ? *offered : m_finished[i].reserve(step.out, 1, m_layout));
        m_queue.launch(i == 0 && division ? *division : *step.kernel, planeOf(step.source),
                       made.back(), m_scratch.reserveBytes(step.kernel->scratchBytesPerPlane()));
    }
    for (const int result : chain.results)
        sink.take(planeOf(result), m_queue);
}

} // namespace slicewise
