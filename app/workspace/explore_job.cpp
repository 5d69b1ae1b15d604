#include "app/workspace/explore_job.h"

#include "app/io/selection.h"
#include "app/workspace/plane_supply.h"
#include "app/workspace/stack_run.h"

#include <utility>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

class ExploreJob final : public Job {
public:
    ExploreJob(Workbench& bench, const Controls& controls, ExploreSetup setup)
        : m_bench(bench),
          m_controls(controls),
          m_setup(std::move(setup)),
          m_strategy(strategyNamed("fastest")),
          m_sourcePipeline(bench.device, {}, m_strategy),
          m_resultPipeline(bench.device, m_setup.recipe, m_strategy),
          m_planes(bench, *m_setup.stack),
          m_groups(m_setup.stack->source, m_setup.recipe.along)
    {
    }

    Progress step() override
    {
        if (!m_controls.isExploring)
            return Progress::Idle;
        const bool showedSlice = stepSlice();
        const bool showedReduction = stepReduction();
        const bool isComplete = m_shown == wantedSlice() && (!m_reduction || m_reduction->isDone());
        if (showedSlice || showedReduction)
            m_setup.presented(isComplete);
        return isComplete && !m_planes.prefetch() ? Progress::Idle : Progress::Working;
    }

private:
    int wantedSlice() const
    {
        return std::clamp(m_controls.slice.load(), 0, m_setup.stack->source->info().planes - 1);
    }

    bool stepSlice()
    {
        if (m_shown == wantedSlice())
            return false;
        const auto found = m_planes.fetch({wantedSlice()}, 2ms);
        if (!found)
            return false;
        m_shown = found->indices[0];
        show(found->planes[0], m_sourcePipeline, sourcePane);
        if (!m_setup.recipe.reduces())
            show(found->planes[0], m_resultPipeline, resultPane);
        return true;
    }

    void show(const Batch& plane, Pipeline& pipeline, int pane)
    {
        Presenter& presenter = *m_bench.presenters[pane];
        presenter.setCaption({m_shown});
        pipeline.push(plane, presenter);
        pipeline.drain();
    }

    // Of the group that the source pane shows a plane of.
    bool stepReduction()
    {
        if (!m_setup.recipe.reduces())
            return false;
        const int group = m_groups.groupOf(wantedSlice());
        if (std::exchange(m_reducedGroup, group) != group)
            m_reduction.emplace(m_bench.device, m_groups.planesOf(group), m_setup.recipe,
                                m_strategy);
        if (m_reduction->isDone())
            return false;
        Presenter& presenter = *m_bench.presenters[resultPane];
        const auto deadline = Clock::now() + 5ms;
        while (!m_reduction->isDone() && Clock::now() < deadline)
            m_reduction->push(presenter, 5ms);
        if (!m_reduction->isDone()
            && (m_reduction->planesDone() == 0 || Clock::now() < m_nextPicture))
            return false;
        presenter.setCaption({m_reduction->planesDone() - 1});
        m_reduction->finish(presenter);
        m_nextPicture = Clock::now() + 50ms;
        return true;
    }

    Workbench& m_bench;
    const Controls& m_controls;
    ExploreSetup m_setup;
    Strategy m_strategy;
    Pipeline m_sourcePipeline;
    Pipeline m_resultPipeline;
    PlaneSupply m_planes;
    PlaneGroups m_groups;
    std::optional<StackRun> m_reduction;
    Clock::time_point m_nextPicture;
    int m_shown = -1;
    int m_reducedGroup = -1;
};

} // namespace

std::unique_ptr<Job> makeExploreJob(Workbench& bench, const Controls& controls, ExploreSetup setup)
{
    return std::make_unique<ExploreJob>(bench, controls, std::move(setup));
}

} // namespace slicewise
