#include "app/workspace/explore_job.h"

#include "app/workspace/stack_run.h"

#include <future>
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
          m_resultPipeline(bench.device, m_setup.recipe, m_strategy)
    {
    }

    Progress step() override
    {
        if (!m_controls.isExploring)
            return Progress::Idle;
        const bool showedSlice = stepSlice();
        const bool showedReduction = stepReduction();
        const bool isComplete = !m_reading.valid() && m_slice == wantedSlice()
                                && (!m_reduction || m_reduction->isDone());
        if (showedSlice || showedReduction)
            m_setup.presented(isComplete);
        return isComplete ? Progress::Idle : Progress::Working;
    }

private:
    int wantedSlice() const
    {
        return std::clamp(m_controls.slice.load(), 0, m_setup.source->info().planes - 1);
    }

    // A slice that is being read is shown before the newest is read, so scrubbing never starves.
    bool stepSlice()
    {
        if (!m_reading.valid() && m_slice != wantedSlice()) {
            m_slice = wantedSlice();
            m_plane.reserve(m_setup.source->shape(m_slice), 1);
            m_reading = std::async(std::launch::async,
                                   [this] { m_setup.source->read(m_slice, m_plane[0]); });
        }
        if (!m_reading.valid() || m_reading.wait_for(2ms) != std::future_status::ready)
            return false;
        m_reading.get();
        show(m_sourcePipeline, sourcePane);
        if (!m_setup.recipe.reduces())
            show(m_resultPipeline, resultPane);
        return true;
    }

    void show(Pipeline& pipeline, int pane)
    {
        Presenter& presenter = *m_bench.presenters[pane];
        presenter.setCaption({m_slice});
        pipeline.push(m_plane.batch(), presenter);
        pipeline.drain();
    }

    // Of the channel that the source pane shows.
    bool stepReduction()
    {
        const int channel = m_slice % m_setup.source->info().axes.c;
        if (m_setup.recipe.reduces() && std::exchange(m_reducedChannel, channel) != channel) {
            m_reduction.emplace(m_bench.device, channelOf(m_setup.source, channel), m_setup.recipe,
                                m_strategy);
        }
        if (!m_reduction || m_reduction->isDone())
            return false;
        Presenter& presenter = *m_bench.presenters[resultPane];
        m_reduction->step(presenter, 5ms);
        if (!m_reduction->isDone() && Clock::now() < m_nextPicture)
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
    std::optional<StackRun> m_reduction;
    Clock::time_point m_nextPicture;
    int m_slice = -1;
    int m_reducedChannel = -1;
    HostStack m_plane;
    std::future<void> m_reading; // Last: it waits for its thread, which uses the members above.
};

} // namespace

std::unique_ptr<Job> makeExploreJob(Workbench& bench, const Controls& controls, ExploreSetup setup)
{
    return std::make_unique<ExploreJob>(bench, controls, std::move(setup));
}

} // namespace slicewise
