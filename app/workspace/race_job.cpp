#include "app/workspace/race_job.h"

#include "gpu/lab/lane_picture.h"
#include "gpu/lab/race.h"

#include <cmath>
#include <thread>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration framePeriod = 16667us;
constexpr Clock::duration reportPeriod = 200ms;
constexpr Clock::duration longestDrawing = 100ms;

// Few enough that a pass takes a fraction of a second, so that a verdict comes soon.
Batch slicesToRace(const RaceSetup& setup, const Capabilities& device)
{
    constexpr std::size_t mostSlices = 1000;
    const std::size_t mostElements = device.place == Place::Device ? 1 << 30 : 1 << 25;
    const Batch held = setup.stack->slicesFor(setup.recipe);
    const std::size_t elements =
        std::max(held.shape().elements(), plan(setup.recipe, held.shape()).output.elements());
    const std::size_t count = std::clamp<std::size_t>(mostElements / elements, 1, mostSlices);
    return held.part(0, std::min(held.count, static_cast<int>(count)));
}

class RaceJob final : public Job {
public:
    RaceJob(Workbench& bench, const Controls& controls, RaceSetup setup)
        : m_bench(bench),
          m_controls(controls),
          m_setup(std::move(setup)),
          m_slices(slicesToRace(m_setup, bench.device.capabilities())),
          m_race(bench.device, m_setup.recipe, m_setup.strategies, m_slices),
          m_slicesPerSecond(m_setup.strategies.size())
    {
        for (const Strategy& strategy : m_setup.strategies) {
            m_pictures.push_back(
                std::make_unique<LanePicture>(bench.device, m_setup.recipe, strategy, m_slices));
        }
        report();
        present();
    }

    Progress step() override
    {
        if (!m_controls.isRacing) {
            m_lastFrame.reset();
            return Progress::Idle;
        }
        const auto now = Clock::now();
        if (now >= m_nextFrame) {
            advancePictures(Seconds(now - m_lastFrame.value_or(now)).count());
            const std::uint64_t shown = m_controls.framesShown;
            m_lastFrame = now;
            m_nextFrame = std::max(m_nextFrame + framePeriod, now);
            if (present() && m_bench.device.capabilities().place == Place::Host)
                standAsideUntilDrawn(shown);
        }
        m_race.step(std::clamp<Seconds>(m_nextFrame - Clock::now(), 1ms, slotLength));
        if (now >= m_nextReport)
            report();
        return Progress::Working;
    }

private:
    void advancePictures(double seconds)
    {
        for (std::size_t i = 0; i < m_pictures.size(); ++i)
            m_pictures[i]->advance(seconds * m_slicesPerSecond[i]);
    }

    // Drawing may use the very cores that are being measured. The lanes still get half the time.
    void standAsideUntilDrawn(std::uint64_t framesShown)
    {
        const auto start = Clock::now();
        while (m_controls.framesShown == framesShown && Clock::now() < start + longestDrawing)
            std::this_thread::sleep_for(500us);
        const auto end = Clock::now();
        m_nextFrame = std::max(m_nextFrame, end + (end - start));
    }

    bool present()
    {
        bool presented = false;
        for (std::size_t i = 0; i < m_pictures.size(); ++i) {
            LanePicture& picture = *m_pictures[i];
            // A shared texture is cheap to write, so every frame is computed afresh and the frame
            // rate shows what that path sustains. A copy is made only for a new picture.
            if (!picture.hasMoved() && !m_bench.isDisplayShared)
                continue;
            Presenter& presenter = *m_bench.presenters[firstLanePane + i];
            presenter.setCaption({picture.slice(), picture.lap()});
            picture.show(presenter);
            presented = true;
        }
        if (presented)
            m_setup.presented();
        return presented;
    }

    void report()
    {
        const Comparison comparison = m_setup.stack->labelled(m_race.comparison(), m_setup.recipe);
        setPace(comparison.lanes);
        m_setup.reported({comparison, m_slowdown});
        m_nextReport = Clock::now() + reportPeriod;
    }

    void setPace(const std::vector<LaneResult>& lanes)
    {
        const double fastest =
            std::ranges::min(lanes, {}, [](auto& lane) { return lane.wall.median; }).wall.median;
        if (fastest == 0)
            return;
        // The stated factor changes only when it is well off, so that it does not jitter.
        const double wanted = slowdownFor(fastest / m_slices.count, static_cast<int>(lanes.size()));
        if (std::abs(wanted - m_slowdown) > 0.2 * wanted)
            m_slowdown = wanted;
        for (std::size_t i = 0; i < lanes.size(); ++i)
            m_slicesPerSecond[i] = m_slices.count / (lanes[i].wall.median * m_slowdown);
    }

    Workbench& m_bench;
    const Controls& m_controls;
    RaceSetup m_setup;
    Batch m_slices;
    Race m_race;
    std::vector<std::unique_ptr<LanePicture>> m_pictures;
    std::vector<double> m_slicesPerSecond;
    double m_slowdown = 0;
    std::optional<Clock::time_point> m_lastFrame;
    Clock::time_point m_nextFrame;
    Clock::time_point m_nextReport;
};

} // namespace

std::unique_ptr<Job> makeRaceJob(Workbench& bench, const Controls& controls, RaceSetup setup)
{
    return std::make_unique<RaceJob>(bench, controls, std::move(setup));
}

} // namespace slicewise
