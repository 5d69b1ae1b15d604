#include "app/stream/stack_prepass.h"

namespace slicewise {

StackPrepass::StackPrepass(Device& device, SourcePointer source, Recipe recipe, Strategy strategy)
    : m_device(device),
      m_source(std::move(source)),
      m_strategy(std::move(strategy)),
      m_prepass(std::move(recipe))
{
}

void StackPrepass::advance(std::chrono::milliseconds length)
{
    for (const auto deadline = Clock::now() + length; !isDone() && Clock::now() < deadline;) {
        if (!m_pass) {
            m_pass.emplace(m_device, m_source, m_prepass.pass(), m_strategy);
            m_prepass.setChannels(m_pass->channelsOfResults());
        }
        m_pass->push(m_prepass, length);
        if (m_pass->isDone()) {
            m_pass.reset();
            m_prepass.endPass();
        }
    }
}

} // namespace slicewise
