#include "app/compare/race_job.h"

#include "app/saved/comparison_labels.h"
#include "gpu/core/error.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/race.h"
#include "gpu/recipe/plan.h"

#include <thread>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration reportPeriod = 200ms;
constexpr Clock::duration longestDrawing = 100ms;

class RaceJob final : public Job {
public:
    RaceJob(Workbench& bench, RaceSetup setup)
        : m_bench(bench),
          m_setup(std::move(setup)),
          m_slices(slicesToRace(*m_setup.stack, m_setup.recipe, bench.device.capabilities())),
          m_race(bench.device, m_setup.recipe, m_setup.strategies, m_slices, Venue::Window),
          m_show(bench, *m_setup.controls, m_setup.panes, m_setup.recipe, m_slices)
    {
        for (std::size_t lane = 0; lane < m_setup.strategies.size(); ++lane) {
            try {
                if (m_race.runs(lane))
                    m_show.add(lane, m_setup.strategies[lane]);
            } catch (const OutOfMemory& error) {
                m_race.retire(lane, error.what());
            }
        }
        report();
        present();
        m_show.pause();
    }

    Progress advance() override
    {
        if (!m_setup.controls->isRacing) {
            m_show.pause();
            if (m_show.gather())
                m_setup.presented();
            return Progress::Idle;
        }
        if (Clock::now() >= m_show.nextFrame()) {
            const std::uint64_t shown = m_bench.framesShown;
            // The figures change with a frame, so that their drawing falls into no slot either.
            if (Clock::now() >= m_nextReport)
                report();
            if (present())
                standAsideUntilDrawn(shown);
        }
        m_race.advance(std::clamp<Seconds>(m_show.nextFrame() - Clock::now(), 1ms, slotLength));
        return Progress::Working;
    }

private:
    // Drawing uses the very device that is being measured. The lanes then get as long as it took,
    // but on a GPU only one slot once there is a verdict, which leaves the frame rate alone.
    void standAsideUntilDrawn(std::uint64_t framesShown)
    {
        const auto start = Clock::now();
        while (m_bench.framesShown == framesShown && Clock::now() < start + longestDrawing)
            std::this_thread::sleep_for(200us);
        const auto end = Clock::now();
        const bool yields =
            m_race.isComplete() && m_bench.device.capabilities().place == Place::Device;
        m_show.delayNextFrame(
            end + (yields ? std::chrono::duration_cast<Clock::duration>(slotLength) : end - start));
    }

    bool present()
    {
        const bool hasShown = m_show.showFrame();
        if (hasShown)
            m_setup.presented();
        return hasShown;
    }

    void report()
    {
        Comparison comparison = labelled(m_race.comparison(), *m_setup.stack, m_setup.recipe);
        comparison.ceilings = *m_bench.ceilings;
        m_show.setPace(comparison);
        m_setup.reported({std::move(comparison), m_show.slowdown(), m_show.costs()});
        m_nextReport = Clock::now() + reportPeriod;
    }

    Workbench& m_bench;
    RaceSetup m_setup;
    Slices m_slices;
    Race m_race;
    LaneShow m_show;
    Clock::time_point m_nextReport;
};

class ReplayJob final : public Job {
public:
    ReplayJob(Workbench& bench, RaceSetup setup, Comparison recording)
        : m_setup(std::move(setup)),
          m_recording(std::move(recording)),
          m_show(bench, *m_setup.controls, m_setup.panes, m_setup.recipe, recordedSlices())
    {
        for (std::size_t lane = 0; lane < m_recording.lanes.size(); ++lane)
            m_show.add(lane, {});
        showFrame();
        m_show.pause();
    }

    Progress advance() override
    {
        if (!m_setup.controls->isRacing) {
            m_show.pause();
            if (m_show.gather())
                m_setup.presented();
            return Progress::Idle;
        }
        std::this_thread::sleep_until(m_show.nextFrame());
        showFrame();
        return Progress::Working;
    }

private:
    Slices recordedSlices() const
    {
        const Slices held = m_setup.stack->slicesFor(m_setup.recipe);
        return held.part(0, std::min(held.count(), m_recording.slices));
    }

    void showFrame()
    {
        const double before = m_show.slowdown();
        m_show.setPace(m_recording);
        if (m_show.showFrame())
            m_setup.presented();
        if (m_show.slowdown() != before)
            m_setup.reported({m_recording, m_show.slowdown()});
    }

    RaceSetup m_setup;
    Comparison m_recording;
    LaneShow m_show;
};

} // namespace

std::unique_ptr<Job> makeRaceJob(Workbench& bench, RaceSetup setup)
{
    setup.recipe = setup.stack->fitted(setup.recipe);
    if (!bench.ceilings)
        bench.ceilings = measureCeilings(bench.device);
    return std::make_unique<RaceJob>(bench, std::move(setup));
}

std::unique_ptr<Job> makeReplayJob(Workbench& bench, RaceSetup setup, Comparison recording)
{
    setup.recipe = setup.stack->fitted(setup.recipe);
    return std::make_unique<ReplayJob>(bench, std::move(setup), std::move(recording));
}

Slices slicesToRace(const OpenStack& stack, const Recipe& recipe, const Capabilities& device)
{
    constexpr int mostSlices = 1000;
    std::size_t elementsLeft = device.place == Place::Device ? 1 << 30 : 1 << 24;
    const Slices held = stack.slicesFor(recipe);
    int count = 0;
    for (const Batch& run : held.runs()) {
        const std::size_t elements =
            std::max(run.shape().elements(), plan(recipe, run.shape()).output().elements());
        const auto fitting =
            static_cast<int>(std::min<std::size_t>(elementsLeft / elements, run.count));
        count += fitting;
        elementsLeft -= fitting * elements;
        if (fitting < run.count)
            break;
    }
    return held.part(0, std::clamp(count, 1, mostSlices));
}

} // namespace slicewise
