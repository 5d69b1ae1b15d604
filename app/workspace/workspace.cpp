#include "app/workspace/workspace.h"

#include "app/workspace/picture_file.h"
#include "app/workspace/study_job.h"
#include "gpu/core/error.h"
#include "gpu/options/recipe_options.h"

#include <utility>

namespace slicewise {
namespace {

constexpr std::size_t mostRaceBytes = 128 << 20;

std::vector<Strategy> usualPair()
{
    return {strategyNamed("per-iteration"), strategyNamed("preallocated")};
}

std::shared_ptr<const OpenStack> openStack(const Input& input)
{
    return std::make_shared<const OpenStack>(input, mostRaceBytes);
}

} // namespace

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

Workspace::Workspace(DeviceChoice choice, const Recipe& recipe)
    : Workspace([choice] { return openDevice(choice); }, recipe)
{
}

Workspace::Workspace(DeviceOpener open, const Recipe& recipe)
    : m_history(recipe),
      m_strategies(usualPair()),
      m_explorer(
          {m_controls,
           [this](JobRequest request) { m_worker->submit(JobKind::Picture, std::move(request)); },
           [this] { m_worker->wake(); }},
          recipe),
      m_exporter(
          [this](JobRequest request) { m_worker->submit(JobKind::Export, std::move(request)); })
{
    startWorker(std::move(open));
    connect(&m_explorer, &Explorer::failed, this, &Workspace::jobFailed);
    connect(&m_explorer, &Explorer::changed, this,
            [this] { m_controls.shownLevel = m_explorer.view().level; });
    connect(&m_explorer, &Explorer::restarted, this, &Workspace::jobsRestarted);
    connect(&m_explorer, &Explorer::reported, this, [this] {
        if (m_explorer.report().isComplete)
            emit resultCompleted(View::Explore);
    });
    connect(&m_exporter, &Exporter::busyChanged, this, &Workspace::updateControls);
    connect(&m_exporter, &Exporter::saved, this, &Workspace::saved);
    connect(&m_exporter, &Exporter::failed, this, &Workspace::saveFailed);
}

Workspace::~Workspace() = default;

void Workspace::startWorker(DeviceOpener open)
{
    const auto succeeded = m_lifetime.guard([this](const MachineStatus& machine) {
        m_machine = machine;
        emit started();
    });
    const auto failed =
        m_lifetime.guardFailure([this](const Failure& failure) { emit startFailed(failure); });
    const auto lost = m_lifetime.guardFailure([this](const Failure& failure) {
        m_hasLostDevice = m_raceReport.hasFailed = true;
        m_player.setPlaying(false);
        emit raceReported();
        emit deviceLost(failure);
    });
    m_worker.emplace(m_panes, Worker::Startup{std::move(open), succeeded, failed, lost});
}

void Workspace::switchToCpu()
{
    if (!std::exchange(m_hasLostDevice, false))
        return;
    startWorker([] {
        return OpenedDevice{openDevice(Backend::Cpu).device,
                            "The GPU has failed. Restart slicewise to use it again."};
    });
    const auto needsGpu = [](const Strategy& lane) {
        return !whyUnsupported(lane, Capabilities()).empty();
    };
    if (!m_recording && std::ranges::any_of(m_strategies, needsGpu))
        m_strategies = usualPair();
    m_explorer.restart();
    startRace();
}

void Workspace::onFileThread(std::function<void(const std::exception&)> failed,
                             std::function<void()> work)
{
    m_fileThreads.start([failed = std::move(failed), work = std::move(work)] {
        try {
            work();
        } catch (const std::exception& error) {
            failed(error);
        }
    });
}

void Workspace::openWith(const Input& input, std::function<Opened()> work)
{
    m_opening.advance();
    emit opening(QString::fromStdString(input.name()));
    const auto failed = m_opening.guardFailure([this, input](Failure failure) {
        failure.input = input;
        emit openFailed(failure);
    });
    onFileThread(failed, [work = std::move(work),
                          done = m_opening.guard([this](const Opened& found) { adopt(found); })] {
        done(work());
    });
}

void Workspace::open(const Input& input)
{
    openWith(input, [input, held = m_stack] { return read(input, held); });
}

void Workspace::open(const Input& input, const Recipe& recipe, std::vector<Strategy> strategies)
{
    openWith(input, [input, recipe, lanes = std::move(strategies)] {
        const auto stack = openStack(input);
        return Opened{input, stack, recipe, lanes, View::Compare};
    });
}

Workspace::Opened Workspace::read(const Input& input, const std::shared_ptr<const OpenStack>& held)
{
    const std::string& path = input.paths[0];
    const auto json = input == path ? readJson(path) : std::nullopt;
    Opened found{input, nullptr};
    if (!json) {
        found.stack = openStack(input);
    } else if (const auto saved = workspaceFrom(*json, path)) {
        const auto stack = openStack(saved->input);
        found = {input, stack, saved->recipe, saved->lanes, saved->view, saved->explore};
    } else {
        const Recording& recording =
            found.recording.emplace(readComparison(*json, path), mostLanes, mostRaceBytes);
        found.stack = recording.stack ? recording.stack
                      : held          ? held
                                      : openStack({}); // For Explore.
        found.recipe = parseRecipe(recording.comparison.recipe);
        found.lanes = recording.strategies();
        found.view = View::Compare;
    }
    return found;
}

void Workspace::adopt(const Opened& found)
{
    leaveRecording();
    if (found.recording)
        m_recording = std::make_unique<Recording>(*found.recording);
    if (!found.lanes.empty())
        m_strategies = found.lanes;
    if (found.recipe) {
        m_history.push(*found.recipe);
        m_explorer.setRecipe(*found.recipe);
        emit recipeReplaced();
        emit recipeChanged();
    }
    m_player.setPlaying(false);
    m_explorer.setStack(found.stack, found.explore);
    // Giving back a large cache takes a while.
    m_fileThreads.start([old = std::exchange(m_stack, found.stack)]() mutable { old.reset(); });
    emit jobsRestarted();
    startRace();
    emit opened(found.named);
    if (found.view)
        emit viewRequested(*found.view);
}

// The recorded strategies may need a device that this machine lacks.
void Workspace::leaveRecording()
{
    if (std::exchange(m_recording, nullptr))
        m_strategies = usualPair();
}

void Workspace::setRecipe(const Recipe& recipe)
{
    if (recipe == m_history.current())
        return;
    m_history.push(recipe);
    applyRecipe();
}

void Workspace::stepHistory(int step)
{
    if (!canStepHistory(step))
        return;
    m_history.step(step);
    applyRecipe();
    emit recipeReplaced();
}

void Workspace::applyRecipe()
{
    leaveRecording();
    emit jobsRestarted();
    m_explorer.setRecipe(recipe());
    startRace();
    emit recipeChanged();
}

void Workspace::setStrategies(std::vector<Strategy> strategies)
{
    m_strategies = std::move(strategies);
    if (m_recording
        && std::ranges::all_of(m_strategies, [this](auto& s) { return m_recording->find(s); })) {
        std::vector<LaneResult> lanes;
        for (const Strategy& strategy : m_strategies)
            lanes.push_back(*m_recording->find(strategy));
        Comparison& comparison = m_recording->comparison;
        comparison.survey = comparison.everyStrategy();
        comparison.lanes = std::move(lanes);
    } else {
        m_recording.reset();
    }
    emit jobsRestarted();
    startRace();
}

// The next strategy down the ladder that is not racing yet.
void Workspace::addLane()
{
    const std::span family = familyOf(m_strategies.back());
    std::vector<Strategy> ladder(family.begin(), family.end());
    if (const auto last = std::ranges::find(ladder, m_strategies.back()); last != ladder.end())
        std::rotate(ladder.begin(), last, ladder.end());
    const auto next = std::ranges::find_if(ladder, [this](const Strategy& strategy) {
        return whyUnavailable(strategy).empty() && std::ranges::count(m_strategies, strategy) == 0;
    });
    std::vector<Strategy> strategies = m_strategies;
    strategies.push_back(next == ladder.end() ? m_strategies.back() : *next);
    if (strategies.size() <= mostLanes)
        setStrategies(std::move(strategies));
}

std::string Workspace::whyUnavailable(const Strategy& strategy) const
{
    if (m_recording)
        return m_recording->find(strategy) ? "" : "It is not in this recording.";
    return m_machine ? whyUnsupported(strategy, m_machine->device) : "";
}

void Workspace::setStudy(const Study& study)
{
    if (std::exchange(m_study, study) != study)
        startStudy();
}

void Workspace::setRealTime(bool isRealTime)
{
    m_controls.isRealTime = isRealTime;
}

void Workspace::saveWith(const std::string& path, std::function<void()> work)
{
    const auto done = m_lifetime.guard([this, path] { emit saved(QString::fromStdString(path)); });
    onFileThread(
        m_lifetime.guardFailure([this](const Failure& failure) { emit saveFailed(failure); }),
        [path, work = std::move(work), done, stack = m_stack] {
            if (stack)
                refuseToReplaceInput(path, stack->input, stack->source->info());
            work();
            done();
        });
}

void Workspace::save(const std::string& path, ComparisonFormat format)
{
    saveWith(path, [=, comparison = m_raceReport.comparison] {
        ComparisonFile(path, format).save(comparison);
    });
}

void Workspace::save(const std::string& path, const QImage& picture)
{
    saveWith(path, [=] { PictureFile(path).save(picture); });
}

void Workspace::save(const std::string& path, View view)
{
    const SavedWorkspace state{m_stack->input, recipe(), m_strategies, view, m_explorer.view()};
    saveWith(path, [=] { saveWorkspace(path, state); });
}

void Workspace::setPaused(bool paused)
{
    if (std::exchange(m_isPaused, paused) == paused)
        return;
    updateControls();
    emit pausedChanged();
}

void Workspace::setVisibleView(std::optional<View> view)
{
    m_visibleView = view;
    updateControls();
}

void Workspace::updateControls()
{
    if (m_isRaceDue && m_visibleView == View::Compare)
        startRace();
    // An export would slow the lanes down.
    m_controls.isRacing = m_visibleView == View::Compare && !m_isPaused && !m_exporter.isBusy();
    if (m_visibleView == View::Compare)
        m_player.setPlaying(false);
    m_controls.isExploring = m_visibleView == View::Explore;
    m_worker->wake();
}

void Workspace::restartRace()
{
    leaveRecording();
    startRace();
}

void Workspace::startRace()
{
    m_racing.advance();
    m_raceReport = {.comparison = m_recording ? m_recording->comparison : Comparison(),
                    .hasFailed = m_hasLostDevice};
    emit strategiesChanged();
    emit raceReported();
    m_isRaceDue = m_visibleView != View::Compare;
    startStudy();
    m_worker->submit(JobKind::Race, {});
    if (!m_stack || m_isRaceDue)
        return;
    const RaceSetup setup{m_stack, recipe(), m_strategies,
                          m_racing.guard([this] { emit presented(); }),
                          m_racing.guard([this](RaceReport report) {
                              report.comparison.survey = std::move(m_raceReport.comparison.survey);
                              report.comparison.sweep = std::move(m_raceReport.comparison.sweep);
                              m_raceReport = std::move(report);
                              emit raceReported();
                              if (m_raceReport.comparison.isComplete())
                                  emit resultCompleted(View::Compare);
                          })};
    const auto fail = [this](const Failure& failure) {
        if (!m_recording)
            m_raceReport = {.comparison = {}, .hasFailed = true};
        emit raceReported();
        emit jobFailed(failure);
    };
    JobRequest request{{}, m_racing.guardFailure(fail)};
    if (!m_recording) {
        request.make = [this, setup](Workbench& bench) {
            return makeRaceJob(bench, m_controls, setup);
        };
    } else if (m_recording->stack) {
        request.make = [this, setup, recorded = m_recording->comparison](Workbench& bench) {
            return makeReplayJob(bench, m_controls, setup, recorded);
        };
    }
    if (request.make)
        submitRacing(JobKind::Race, m_racing, std::move(request));
    else // A recording without pictures is all there already.
        emit resultCompleted(View::Compare);
}

void Workspace::startStudy()
{
    m_studying.advance();
    Comparison& comparison = m_raceReport.comparison;
    // The verdict on grids needs more lanes than the window has room for.
    const bool surveys = m_study.kind == Study::Kind::Survey
                         || (m_study.kind == Study::Kind::None
                             && std::ranges::any_of(m_strategies, &Strategy::holdsGrids));
    const std::vector<Strategy> strategies =
        surveys || m_study.sweepsAll ? allStrategiesWith(m_strategies) : m_strategies;
    const bool hasAnswer =
        surveys ? !comparison.survey.empty()
                      && std::ranges::all_of(comparison.survey, &LaneResult::isComplete)
                : comparison.sweep.isComplete && comparison.sweep.axis == m_study.axis
                      && comparison.sweep.strategies == strategies;
    m_worker->submit(JobKind::Study, {});
    if (!m_stack || m_isRaceDue || m_recording || (m_study.kind == Study::Kind::None && !surveys)
        || hasAnswer)
        return;
    if (!surveys)
        comparison.sweep = {};
    const StudySetup setup{
        m_stack, recipe(), strategies,
        m_studying.guard([this](const std::vector<LaneResult>& lanes) {
            m_raceReport.comparison.survey = lanes;
        }),
        m_studying.guard([this](const Sweep& sweep) { m_raceReport.comparison.sweep = sweep; })};
    const auto make = [this, setup, surveys, axis = m_study.axis](Workbench& bench) {
        return surveys ? makeSurveyJob(bench, m_controls, setup)
                       : makeSweepJob(bench, m_controls, setup, axis);
    };
    submitRacing(JobKind::Study, m_studying,
                 {make, m_studying.guardFailure(
                            [this](const Failure& failure) { emit jobFailed(failure); })});
}

// The worker must not be the one that waits for the slices to be read.
void Workspace::submitRacing(JobKind kind, const Generation& generation, JobRequest request)
{
    const auto submit =
        generation.guard([this, kind, request] { m_worker->submit(kind, request); });
    onFileThread(std::move(request.failed), [stack = m_stack, recipe = recipe(), submit] {
        stack->slicesFor(recipe);
        submit();
    });
}

} // namespace slicewise
