#include "app/compare/study_job.h"

#include "app/compare/race_job.h"
#include "gpu/lab/sweep.h"

namespace slicewise {
namespace {

Slices slicesOf(const StudySetup& setup, const Workbench& bench)
{
    return slicesToRace(*setup.stack, setup.recipe, bench.device.capabilities());
}

class SurveyJob final : public Job {
public:
    SurveyJob(Workbench& bench, StudySetup setup)
        : m_setup(std::move(setup)),
          m_race(std::in_place, bench.device, m_setup.recipe, m_setup.strategies,
                 slicesOf(m_setup, bench), Venue::Window)
    {
    }

    Progress advance() override
    {
        if (!m_race || !m_setup.controls->isRacing)
            return Progress::Idle;
        m_race->advance();
        constexpr double longestSurvey = 4;
        const bool isDone =
            m_race->isConclusive() || (m_race->isComplete() && m_race->elapsed() > longestSurvey);
        if (isDone || m_race->elapsed() >= m_nextReport) {
            m_setup.surveyed(m_race->comparison().lanes);
            m_nextReport = m_race->elapsed() + 0.5;
        }
        if (isDone)
            m_race.reset();
        return Progress::Working;
    }

private:
    StudySetup m_setup;
    std::optional<Race> m_race;
    double m_nextReport = 0;
};

class SweepJob final : public Job {
public:
    SweepJob(Workbench& bench, StudySetup setup, SweepAxis axis)
        : m_setup(std::move(setup)),
          m_sweeper(bench.device, m_setup.recipe, m_setup.strategies, slicesOf(m_setup, bench),
                    axis)
    {
    }

    Progress advance() override
    {
        if (m_sweeper.sweep().isComplete || !m_setup.controls->isRacing)
            return Progress::Idle;
        if (m_sweeper.advance())
            m_setup.swept(m_sweeper.sweep());
        return Progress::Working;
    }

private:
    StudySetup m_setup;
    Sweeper m_sweeper;
};

} // namespace

std::unique_ptr<Job> makeSurveyJob(Workbench& bench, StudySetup setup)
{
    setup.recipe = setup.stack->fitted(setup.recipe);
    return std::make_unique<SurveyJob>(bench, std::move(setup));
}

std::unique_ptr<Job> makeSweepJob(Workbench& bench, StudySetup setup, SweepAxis axis)
{
    setup.recipe = setup.stack->fitted(setup.recipe);
    return std::make_unique<SweepJob>(bench, std::move(setup), axis);
}

} // namespace slicewise
