#include "app/compare/racer.h"

#include "app/compare/study_job.h"

#include <algorithm>
#include <utility>

namespace slicewise {

std::vector<Strategy> allStrategiesWith(const std::vector<Strategy>& lanes)
{
    std::vector<Strategy> all;
    const auto add = [&all](const Strategy& strategy) {
        if (std::ranges::find(all, strategy) == all.end())
            all.push_back(strategy);
    };
    for (const Strategy& strategy : lanes)
        std::ranges::for_each(familyOf(strategy), add);
    std::ranges::for_each(lanes, add);
    return all;
}

void Racer::restart()
{
    const RaceOrder order = m_link.order();
    m_racing.advance();
    m_report = {.comparison = order.recording ? order.recording->comparison : Comparison(),
                .hasFailed = order.hasLostDevice};
    emit restarted();
    emit reported();
    m_isDue = !order.canBeSeen;
    startStudy();
    m_link.submit(JobKind::Race, {});
    if (order.stack && !m_isDue)
        startRace(order);
}

void Racer::setStudy(const Study& study)
{
    if (std::exchange(m_study, study) != study)
        startStudy();
}

void Racer::startRace(const RaceOrder& order)
{
    const Recording* recording = order.recording;
    if (recording && !recording->stack) {
        emit completed(); // Without pictures, it is all there already.
        return;
    }
    const auto take = [this](RaceReport newest) {
        // These two come from the study, of which the race knows nothing.
        newest.comparison.survey = std::move(m_report.comparison.survey);
        newest.comparison.sweep = std::move(m_report.comparison.sweep);
        m_report = std::move(newest);
        emit reported();
        if (m_report.comparison.isComplete())
            emit completed();
    };
    const auto fail = [this, isLive = recording == nullptr](const Failure& failure) {
        if (isLive)
            m_report = {.comparison = {}, .hasFailed = true};
        emit reported();
        emit failed(failure);
    };
    const RaceSetup setup{order.stack, order.recipe, order.strategies,
                          m_racing.guard([this] { emit presented(); }), m_racing.guard(take)};
    JobRequest request{{}, m_racing.guardFailure(fail)};
    if (recording) {
        request.make = [&controls = m_link.controls, setup,
                        recorded = recording->comparison](Workbench& bench) {
            return makeReplayJob(bench, controls, setup, recorded);
        };
    } else {
        request.make = [&controls = m_link.controls, setup](Workbench& bench) {
            return makeRaceJob(bench, controls, setup);
        };
    }
    submitOnceRead(JobKind::Race, m_racing, order, std::move(request));
}

void Racer::startStudy()
{
    const RaceOrder order = m_link.order();
    m_studying.advance();
    Comparison& comparison = m_report.comparison;
    // The verdict on grids needs more lanes than the window has room for.
    const bool surveys = m_study.kind == Study::Kind::Survey
                         || (m_study.kind == Study::Kind::None
                             && std::ranges::any_of(order.strategies, &Strategy::holdsGrids));
    const std::vector<Strategy> strategies =
        surveys || m_study.sweepsAll ? allStrategiesWith(order.strategies) : order.strategies;
    const bool hasAnswer =
        surveys ? !comparison.survey.empty()
                      && std::ranges::all_of(comparison.survey, &LaneResult::isComplete)
                : comparison.sweep.isComplete && comparison.sweep.axis == m_study.axis
                      && comparison.sweep.strategies == strategies;
    m_link.submit(JobKind::Study, {});
    if (!order.stack || m_isDue || order.recording
        || (m_study.kind == Study::Kind::None && !surveys) || hasAnswer)
        return;
    if (!surveys)
        comparison.sweep = {};
    const StudySetup setup{
        order.stack, order.recipe, strategies,
        m_studying.guard(
            [this](const std::vector<LaneResult>& lanes) { m_report.comparison.survey = lanes; }),
        m_studying.guard([this](const Sweep& sweep) { m_report.comparison.sweep = sweep; })};
    const auto make = [&controls = m_link.controls, setup, surveys,
                       axis = m_study.axis](Workbench& bench) {
        return surveys ? makeSurveyJob(bench, controls, setup)
                       : makeSweepJob(bench, controls, setup, axis);
    };
    const auto fail = [this](const Failure& failure) { emit failed(failure); };
    submitOnceRead(JobKind::Study, m_studying, order, {make, m_studying.guardFailure(fail)});
}

// The worker must not be the one that waits for the slices to be read.
void Racer::submitOnceRead(JobKind kind, const Generation& generation, const RaceOrder& order,
                           JobRequest request)
{
    const auto submit = generation.guard([this, kind, request] { m_link.submit(kind, request); });
    m_link.onFileThread(std::move(request.failed),
                        [stack = order.stack, recipe = order.recipe, submit] {
                            stack->slicesFor(recipe);
                            submit();
                        });
}

} // namespace slicewise
