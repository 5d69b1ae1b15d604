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
    for (int i = 0; i < std::ssize(recipe.steps); ++i)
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

bool LevelProbe::advance(const Recipe& recipe, const ViewState& view, const std::vector<int>& shown,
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
    if (m_layer.setRecipe(below)) {
        m_measured.reset();
        m_scan.reset();
        m_projection.stop();
    }
    const ShownPlace place{view.plane, view.withinSlice};
    const bool isMeasured = m_report && m_measured == place;
    if (isMeasured && m_step == step)
        return true;
    LevelReport report = m_report ? *m_report : LevelReport();
    if (!isMeasured) {
        const auto values = valuesAt(view, shown, planes);
        if (!values)
            return false;
        report.values = levelsOf(analyst, *values, {}, 0.1);
    }
    report.step = *index;
    report.level = levelFor(
        step, findingsKeyOf(recipe, *index, findingsKeyOf(recipe, m_source->position(view.plane))),
        report.values);
    m_report = std::make_shared<const LevelReport>(std::move(report));
    m_measured = place;
    m_step = step;
    return true;
}

std::optional<Plane> LevelProbe::valuesAt(const ViewState& view, const std::vector<int>& shown,
                                          DevicePlanes& planes)
{
    if (m_layer.recipe().reduces() && !m_layer.recipe().volumes) {
        if (const auto total = m_projection.advance(m_layer, {view.plane}))
            m_total = total;
        return m_projection.isDone() ? m_total : std::nullopt;
    }
    if (!m_layer.recipe().volumes) {
        const auto found = planes.follow(shown, std::chrono::milliseconds(2));
        if (!found || found->indices != shown)
            return std::nullopt;
        return m_layer.compute({found->planes[view.plane - shown[0]]}, {view.plane});
    }
    const ShownPlace place{view.plane, view.withinSlice};
    if (std::exchange(m_scanned, place) != place || !m_scan || m_scan->isDone())
        m_scan.emplace(planes, reader, m_layer, PlaneColumn{view.plane},
                       depthShareOf(view, m_source->info()));
    std::optional<Plane> made;
    m_scan->advance([&](int /*place*/, const Plane& result) { made = result; });
    return made;
}

} // namespace slicewise
