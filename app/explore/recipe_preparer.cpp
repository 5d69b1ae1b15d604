#include "app/explore/recipe_preparer.h"

#include "gpu/recipe/steps_text.h"

namespace slicewise {
namespace {

std::string textUpTo(const Recipe& recipe, int step)
{
    return stepsText(withoutIdleSteps(recipe.upTo(step + 1)).steps);
}

} // namespace

const Recipe* RecipePreparer::advance(const Recipe& wanted)
{
    if (wanted != m_wanted) {
        m_wanted = wanted;
        const Recipe known = recalled(m_stack.fitted(wanted));
        // A pass under way goes on if only later steps have changed.
        const auto next = known.nextPrepass();
        const auto current = m_prepass ? m_prepass->recipe().nextPrepass() : std::nullopt;
        if (!next || !current || textUpTo(known, *next) != textUpTo(m_prepass->recipe(), *current))
            m_prepass.reset();
        m_ready = known;
    }
    if (!m_ready.nextPrepass())
        return &m_ready;
    if (!m_prepass)
        m_prepass.emplace(m_device, m_stack.source, m_ready.upTo(*m_ready.nextPrepass() + 1),
                          strategyNamed("fastest"));
    m_prepass->advance(std::chrono::milliseconds(5));
    if (m_prepass->isDone()) {
        remember(m_prepass->recipe());
        m_prepass.reset();
        m_ready = recalled(m_ready);
    }
    return m_ready.nextPrepass() ? nullptr : &m_ready;
}

void RecipePreparer::remember(const Recipe& recipe)
{
    if (constexpr std::size_t mostKept = 256; m_findings.size() >= mostKept)
        m_findings.clear();
    m_findings[textUpTo(recipe, static_cast<int>(recipe.steps.size()) - 1)] =
        recipe.steps.back().findings;
}

Recipe RecipePreparer::recalled(Recipe recipe) const
{
    while (const auto step = recipe.nextPrepass()) {
        const auto found = m_findings.find(textUpTo(recipe, *step));
        if (found == m_findings.end())
            break;
        recipe.steps[*step].findings = found->second;
    }
    return recipe;
}

} // namespace slicewise
