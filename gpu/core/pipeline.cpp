#include "gpu/core/pipeline.h"

#include "gpu/core/error.h"

#include <algorithm>
#include <utility>

namespace slicewise {
namespace {

struct PreparedRun {
    std::unique_ptr<Kernel> kernel;
    std::size_t length;
};

// The longest run at the front of the stages, up to most, that the device does in one kernel.
PreparedRun prepareLongest(Device& device, Stages stages, std::size_t most)
{
    for (std::size_t length = most; length > 1; --length) {
        if (auto kernel = device.prepare(stages.first(length)))
            return {std::move(kernel), length};
    }
    return {device.prepare(stages.first(1)), 1};
}

} // namespace

Pipeline::Pipeline(Device& device, const Recipe& recipe, Strategy strategy)
    : m_device(device),
      m_recipe(recipe),
      m_strategy(std::move(strategy)),
      m_place(device.capabilities().place),
      m_sliceLifetime(m_strategy.allocation == Allocation::Once ? Lifetime::Long : Lifetime::Brief),
      m_queue(device.queue()),
      m_memory(device.memory()),
      m_input(makeBuffer(m_sliceLifetime)),
      m_scratch(makeBuffer(m_sliceLifetime)),
      m_total(makeBuffer(Lifetime::Long)),
      m_finished(makeBuffer(Lifetime::Long))
{
}

int Pipeline::prepare(const Shape& shape, int count, Place place)
{
    if (!m_plan || !(m_plan->input == shape))
        compile(shape);
    const int chunk = slicesAtATime(count, place);
    if (m_strategy.allocation == Allocation::Once)
        acquire(chunk, place != m_place);
    return chunk;
}

void Pipeline::push(const Batch& slices, Sink& sink)
{
    if (!m_plan || !(m_plan->input == slices.shape()))
        compile(slices.shape());
    const int chunk = slicesAtATime(slices.count, slices.first.place);
    for (int begin = 0; begin < slices.count; begin += chunk)
        pushChunk(slices.part(begin, std::min(chunk, slices.count - begin)), sink);
}

void Pipeline::finish(Sink& sink)
{
    if (m_reducedCount == 0)
        return;
    m_busy = true;
    Batch result = m_totalView;
    if (m_plan->finish) {
        Stage stage = *m_plan->finish;
        stage.step = ConvertStep{m_recipe.reduce == Reduction::Mean ? m_reducedCount : 1};
        result = m_finished.reserve(stage.out, 1, m_strategy.layout);
        const auto kernel = m_device.prepare({&stage, 1});
        m_queue->launch(*kernel, m_totalView, result, nullptr);
        drain(); // The kernel must outlive its launch.
        m_busy = true;
    }
    sink.take(result, *m_queue);
}

void Pipeline::drain()
{
    if (std::exchange(m_busy, false))
        m_queue->wait();
}

void Pipeline::compile(const Shape& shape)
{
    drain();
    Plan next = plan(m_recipe, shape);
    if (m_reducedCount > 0 && !(next.stages.back().out == m_totalView.shape())) {
        throw UsageError("Planes of " + describe(next.stages.back().out)
                         + " cannot be reduced together with planes of "
                         + describe(m_totalView.shape()) + ". Give them one size with --size.");
    }
    // Before the kernels, whose tables grow with the planes.
    for (const Stage& stage : next.stages)
        requireMemory(stage.in.bytes() + stage.out.bytes(), next);

    m_plan.reset();
    m_steps.clear();
    for (Stages rest = next.stages; !rest.empty();) {
        auto [kernel, length] = prepareLongest(m_device, rest, m_strategy.fused ? rest.size() : 1);
        const Stage& last = rest[length - 1];
        m_steps.push_back({std::move(kernel), last.out, last.as<ReduceStep>() != nullptr});
        rest = rest.subspan(length);
    }
    while (m_outputs.size() < m_steps.size())
        m_outputs.push_back(makeBuffer(m_sliceLifetime));

    if (m_recipe.reduces()) {
        const Shape& total = next.stages.back().out;
        const Stage clear{ClearStep{m_recipe.reduce}, total, total};
        m_clear = m_device.prepare({&clear, 1});
        m_totalView = m_total.reserve(total, 1, m_strategy.layout);
        if (next.finish)
            m_finished.reserve(next.output, 1, m_strategy.layout);
    }
    m_plan = std::move(next);
}

void Pipeline::requireMemory(std::size_t bytes, const Plan& plan) const
{
    const Capabilities& device = m_device.capabilities();
    if (bytes <= device.memoryBytes)
        return;
    throw OutOfMemory(
        "Turning a plane of " + describe(plan.input) + " into one of " + describe(plan.output)
        + " needs at least " + std::to_string(bytes / 1000000) + " MB, and " + device.name + " has "
        + std::to_string(device.memoryBytes / 1000000) + " MB. Lower the output size.");
}

int Pipeline::slicesAtATime(int count, Place place) const
{
    if (!m_strategy.batched)
        return 1;
    const auto bytesOf = [this](const Shape& shape) {
        return m_memory->pitchFor(shape.rowBytes(), m_strategy.layout) * shape.height;
    };
    std::size_t bytes = place == m_place ? 1 : bytesOf(m_plan->input);
    for (const Step& step : m_steps)
        bytes += (step.reduces ? 0 : bytesOf(step.out)) + step.kernel->scratchBytesPerPlane();
    const auto most = static_cast<int>(
        std::clamp<std::size_t>(m_device.capabilities().batchBytes / bytes, 1, std::max(count, 1)));
    return std::max(1, divideUp(count, std::max(1, divideUp(count, most)))); // Even chunks.
}

void Pipeline::acquire(int count, bool uploads)
{
    if (uploads)
        m_inputView = m_input.reserve(m_plan->input, count, m_strategy.layout);
    std::size_t scratchBytes = 0;
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
        Step& step = m_steps[i];
        step.target =
            step.reduces ? m_totalView : m_outputs[i].reserve(step.out, count, m_strategy.layout);
        scratchBytes = std::max(scratchBytes, step.kernel->scratchBytesPerPlane() * count);
    }
    m_scratchView = m_scratch.reserveBytes(scratchBytes);
}

void Pipeline::release()
{
    m_scratch.release();
    for (Buffer& buffer : m_outputs)
        buffer.release();
    m_input.release();
}

void Pipeline::pushChunk(const Batch& slices, Sink& sink)
{
    const bool uploads = slices.first.place != m_place;
    acquire(slices.count, uploads);

    m_busy = true;
    Batch current = slices;
    if (uploads) {
        m_queue->copy(slices, m_inputView);
        current = m_inputView;
    }
    if (m_recipe.reduces() && m_reducedCount == 0)
        m_queue->launch(*m_clear, m_totalView, m_totalView, nullptr);
    for (const Step& step : m_steps) {
        m_queue->launch(*step.kernel, current, step.target, m_scratchView);
        current = step.target;
    }
    if (m_recipe.reduces())
        m_reducedCount += slices.count;
    else
        sink.take(current, *m_queue);

    // Waiting before the free keeps the kernels' time from being billed to it.
    const bool frees = m_strategy.allocation == Allocation::EveryIteration;
    if (frees || !m_strategy.batched)
        drain();
    if (frees)
        release();
}

Buffer Pipeline::makeBuffer(Lifetime lifetime)
{
    return {*m_memory, *m_queue, m_place, lifetime};
}

} // namespace slicewise
