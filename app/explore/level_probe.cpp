#include "app/explore/level_probe.h"

namespace slicewise {
namespace {

const Argument* levelOf(const Step& step)
{
    const std::vector<Argument>& arguments = step.kind().arguments;
    const auto found = std::ranges::find(arguments, ArgumentType::Level, &Argument::type);
    return step.isOn && found != arguments.end() && step.applies(*found) ? &*found : nullptr;
}

std::optional<int> lastStepWithLevel(const Recipe& recipe)
{
    std::optional<int> last;
    for (int i = 0; i < std::ssize(recipe.steps) && !recipe.upTo(i).reduces(); ++i)
        last = levelOf(recipe.steps[i]) ? i : last;
    return last;
}

double levelFor(const Step& step, int channel, const Levels& values)
{
    if (const auto* given = step.find<double>(levelOf(step)->name))
        return *given;
    const auto found = step.findings.find(channel);
    return found == step.findings.end()
               ? step.kind().level.automatic(values.tally.rms())
               : std::get<double>(step.kind().prepass.value(found->second));
}

} // namespace

bool LevelProbe::advance(const Recipe& recipe, int plane, const std::vector<int>& shown,
                         DevicePlanes& planes, Analyst& analyst)
{
    const auto index = lastStepWithLevel(recipe);
    if (!index) {
        m_report.reset();
        return true;
    }
    const Step& step = recipe.steps[*index];
    Recipe below = recipe.upTo(*index);
    below.steps.push_back(step.kind().level.below(step));
    below.steps.back().findings.clear();
    if (m_layer.setRecipe(below) || !m_report)
        m_plane = -1;
    if (m_plane == plane && m_step == step)
        return true;
    LevelReport report = m_report ? *m_report : LevelReport();
    if (m_plane != plane) {
        const auto found = planes.follow(shown, std::chrono::milliseconds(2));
        if (!found || found->indices != shown)
            return false;
        report.values =
            levelsOf(analyst, m_layer.compute({found->planes[plane - shown[0]]}, {plane}), {}, 0.1);
    }
    report.step = *index;
    report.level = levelFor(step, m_source->position(plane).c, report.values);
    m_report = std::make_shared<const LevelReport>(std::move(report));
    m_plane = plane;
    m_step = step;
    return true;
}

} // namespace slicewise
