#include "gpu/lab/step_timer.h"

#include "gpu/engine/prepass.h"
#include "gpu/lab/statistics.h"

namespace slicewise {

StepTimer::StepTimer(Device& device, Recipe recipe, const Plane& plane)
    : m_device(device),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_programs(device, *m_queue,
                 afterPrepasses(device, withFirstFoldOf(std::move(recipe), 1), Batch{plane}),
                 false),
      m_program(m_programs.forShape(plane.shape)),
      m_seconds(m_programs.recipe().steps.size())
{
    std::size_t largest = plane.shape.bytes();
    for (const Stage& stage : m_program.plan.allStages())
        largest = std::max(largest, stage.out.bytes());
    constexpr double planesAtOnce = 4; // An input, scratch memory, and an output with carries.
    requireFreeMemory(device, {planesAtOnce * static_cast<double>(largest)},
                      [&] { return describeWork(plane.shape, m_program.plan.output()); });
    Buffer buffer = makeBuffer();
    const Batch input = buffer.reserve(plane.shape, 1, Layout::Pitched);
    m_queue->copy({plane}, input);
    m_queue->wait();
    m_made.emplace_back(std::move(buffer), input);
}

bool StepTimer::advance()
{
    const Program::Chain& chain = m_program.chains[m_leg];
    const std::span later = std::span(chain.launches).subspan(m_made.size() - 1);
    if (later.empty())
        return true;
    const Program::Launch& launch = later.front();
    const Batch in = m_made[launch.source + 1].second;
    Buffer buffer = makeBuffer();
    // A total is followed by its carries.
    const Batch room = buffer.reserve(launch.out, launch.folds ? 2 : 1, Layout::Pitched);
    const Batch out = room.part(0, 1);
    if (launch.folds) {
        Batch whole = out;
        whole.first.shape.height *= 2;
        m_queue->launch(*chain.clear, whole, whole, nullptr);
    }
    std::optional<double>& seconds = m_seconds[launch.step];
    seconds = seconds.value_or(0) + medianSeconds(*launch.kernel, in, out);

    if (std::ranges::count(later.subspan(1), launch.source, &Program::Launch::source) == 0)
        m_made[launch.source + 1].first.release();
    if (launch.folds) {
        m_made.clear();
        ++m_leg;
    }
    m_made.emplace_back(std::move(buffer), out);
    return false;
}

// The first launch loads the kernel and touches the pages, so it counts only if it is very long.
double StepTimer::medianSeconds(Kernel& kernel, const Batch& in, const Batch& out)
{
    constexpr std::size_t mostSamples = 9;
    constexpr double mostSeconds = 0.01;
    constexpr double veryLong = 0.25;
    Buffer scratch = makeBuffer();
    scratch.reserveBytes(kernel.scratchBytesPerPlane());
    const auto start = m_device.event(EventUse::Timing);
    const auto end = m_device.event(EventUse::Timing);
    const auto timeLaunch = [&] {
        m_queue->hold();
        m_queue->mark(*start);
        m_queue->launch(kernel, in, out, scratch.data());
        m_queue->mark(*end);
        m_queue->letGo();
        m_queue->wait();
        return end->secondsSince(*start);
    };
    if (const double first = timeLaunch(); first > veryLong)
        return first;
    std::vector<double> samples;
    for (double spent = 0; samples.size() < mostSamples && spent < mostSeconds;)
        spent += samples.emplace_back(timeLaunch());
    return estimateMedian(std::move(samples)).median;
}

Buffer StepTimer::makeBuffer()
{
    return {*m_memory, *m_queue, m_device.capabilities().place, Lifetime::Long};
}

} // namespace slicewise
