#include "gpu/engine/program_cache.h"
#include <algorithm>

namespace slicewise {

ProgramCache::ProgramCache(Device& device, Queue& queue, Recipe recipe, bool fused, Kernels kernels)
    : m_device(device),
      m_recipe(std::move(recipe)),
      m_fused(fused),
      m_kernels(kernels),
      m_tables(device, queue)
{
}

void ProgramCache::setRecipe(const Recipe& recipe)
{
    forget();
    m_mostTableBytes = 0;
    m_recipe = recipe;
    m_channel = 0;
}

void ProgramCache::countLostValuesIn(LostValues* lost)
{
    forget();
    m_lost = lost;
}

const Program& ProgramCache::forShape(const Shape& shape)
{
    // A loop asks for the same shape again, or for the one that followed it last time.
    for (std::size_t tried = 0; tried < m_programs.size(); ++tried) {
        if (m_latest->first == m_channel && m_latest->second.plan.input() == shape)
            return m_latest->second;
        if (++m_latest == m_programs.end())
            m_latest = m_programs.begin();
    }
    constexpr std::size_t mostPrograms = 32;
    Plan planned = plan(m_recipe, shape, m_channel);
    if (!m_keepsAll
        && (m_programs.size() >= mostPrograms || m_tables.bytesLeft() < 2 * m_mostTableBytes))
        forget();
    const std::size_t before = m_tables.usedBytes();
    m_latest = m_programs.emplace(m_programs.end(), m_channel,
                                  Program(m_device, m_recipe, std::move(planned), m_fused,
                                          {&m_tables, m_kernels, m_lost, nullptr,
                                           m_waitsForCompiler ? nullptr : &m_awaited}));
    m_mostTableBytes = std::max(m_mostTableBytes, m_tables.usedBytes() - before);
    return m_latest->second;
}

bool ProgramCache::dropOutdated()
{
    const bool isOutdated =
        std::ranges::any_of(m_awaited, [](const auto& hasEnded) { return hasEnded(); });
    if (isOutdated)
        forget();
    return isOutdated;
}

void ProgramCache::forget()
{
    m_programs.clear();
    m_awaited.clear();
    m_tables.rewind();
    ++m_timesForgotten;
}

} // namespace slicewise
