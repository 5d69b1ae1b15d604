#include "app/workspace/stack_run.h"

namespace slicewise {

StackRun::StackRun(Device& device, const SourcePointer& source, const Recipe& recipe,
                   const Strategy& strategy)
    : m_input(device, strategy),
      m_pipeline(device, recipe, strategy),
      m_planes(source->info().planes),
      m_planesPerPush(m_pipeline.prepare(
          source->info().shape, PlaneFeed::planesPerBatch(source->info()),
          strategy.input == Residence::Host ? Place::Host : device.capabilities().place)),
      m_feed(source)
{
}

void StackRun::step(Sink& sink, std::chrono::milliseconds length)
{
    const auto deadline = Clock::now() + length;
    while (!isDone()) {
        if (m_waiting.count == 0) {
            const auto batch = m_feed.next(length);
            if (!batch)
                return;
            m_waiting = m_input.stage(*batch);
        }
        const int count = std::min(m_planesPerPush, m_waiting.count);
        m_pipeline.push(m_waiting.part(0, count), sink);
        m_pipeline.drain();
        m_waiting = m_waiting.part(count, m_waiting.count - count);
        m_done += count;
        if (Clock::now() >= deadline)
            return;
    }
}

void StackRun::finish(Sink& sink)
{
    m_pipeline.finish(sink);
    m_pipeline.drain();
}

} // namespace slicewise
