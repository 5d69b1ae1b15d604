#include "app/workspace/workspace.h"

#include "app/workspace/explore_job.h"
#include "app/workspace/picture_file.h"
#include "app/workspace/study_job.h"
#include "gpu/core/error.h"
#include "gpu/options/recipe_options.h"

namespace slicewise {
namespace {

constexpr std::size_t mostRaceBytes = 128 << 20;

std::vector<Strategy> usualPair()
{
    return {strategyNamed("per-iteration"), strategyNamed("preallocated")};
}

} // namespace

std::vector<Strategy> allStrategiesWith(const std::vector<Strategy>& lanes)
{
    std::vector<Strategy> all(allStrategies().begin(), allStrategies().end());
    for (const Strategy& strategy : lanes) {
        if (std::ranges::find(all, strategy) == all.end())
            all.push_back(strategy);
    }
    return all;
}

template <class Handler>
auto Workspace::whileCurrent(const int& counter, Handler handler)
{
    return [this, &counter, number = counter, handler](const auto&... arguments) {
        const auto deliver = [&counter, number, handler, arguments...] {
            if (counter == number)
                handler(arguments...);
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
}

template <class Signal>
auto Workspace::failsWith(const int& counter, Signal signal)
{
    const auto post = whileCurrent(
        counter, [this, signal](const Failure& failure) { std::invoke(signal, this, failure); });
    return [post](const std::exception& error) {
        post(Failure{messageOf(error), dynamic_cast<const UsageError*>(&error) != nullptr});
    };
}

template <class Signal, class Work>
void Workspace::onFileThread(const int& counter, Signal failed, Work work)
{
    m_fileThreads.start([work, fail = failsWith(counter, failed)] {
        try {
            work();
        } catch (const std::exception& error) {
            fail(error);
        }
    });
}

Workspace::Workspace(Backend backend, const Recipe& recipe)
    : m_recipe(recipe), m_strategies(usualPair())
{
    const auto succeeded = whileCurrent(m_startNumber, [this](const MachineStatus& machine) {
        m_machine = machine;
        emit started();
    });
    m_worker.emplace(backend, m_panes,
                     Worker::Startup{succeeded, failsWith(m_startNumber, &Workspace::startFailed)});
}

Workspace::~Workspace() = default;

void Workspace::open(const std::string& input, const SliceRange& slices)
{
    ++m_openNumber;
    emit opening(QString::fromStdString(input));
    using Stack = std::shared_ptr<const OpenStack>;
    const auto adoptStack = whileCurrent(m_openNumber, [this](const Stack& stack) {
        leaveRecording();
        adopt(stack);
    });
    const auto adoptRecording =
        whileCurrent(m_openNumber, [this](const Recording& recording, const Stack& stack) {
            adopt(recording, stack);
        });
    onFileThread(m_openNumber, &Workspace::openFailed, [=, held = m_stack] {
        auto saved = readComparison(input);
        if (!saved) {
            adoptStack(std::make_shared<const OpenStack>(input, slices, mostRaceBytes));
            return;
        }
        const Recording recording(std::move(*saved), mostLanes, mostRaceBytes);
        Stack stack = recording.stack ? recording.stack : held;
        if (!stack) // Explore needs something to show.
            stack =
                std::make_shared<const OpenStack>("sample:phantom", SliceRange(), mostRaceBytes);
        adoptRecording(recording, stack);
    });
}

void Workspace::open(const std::string& input, const Recipe& recipe,
                     std::vector<Strategy> strategies)
{
    ++m_openNumber;
    emit opening(QString::fromStdString(input));
    const auto adoptAll =
        whileCurrent(m_openNumber, [this, recipe, lanes = std::move(strategies)](
                                       const std::shared_ptr<const OpenStack>& stack) {
            m_recording.reset();
            m_recipe = recipe;
            m_strategies = lanes;
            emit recipeReplaced();
            adopt(stack);
        });
    onFileThread(m_openNumber, &Workspace::openFailed, [=] {
        adoptAll(std::make_shared<const OpenStack>(input, SliceRange(), mostRaceBytes));
    });
}

void Workspace::adopt(std::shared_ptr<const OpenStack> stack)
{
    m_stack = std::move(stack);
    m_controls.slice = 0;
    restartJobs();
    emit opened();
    emit sliceChanged();
}

void Workspace::adopt(const Recording& recording, std::shared_ptr<const OpenStack> stack)
{
    m_recording = std::make_unique<Recording>(recording);
    m_recipe = parseRecipe(recording.comparison.recipe);
    m_strategies = recording.strategies();
    emit recipeReplaced();
    adopt(std::move(stack));
}

// The recorded strategies may need a device that this machine lacks.
void Workspace::leaveRecording()
{
    if (std::exchange(m_recording, nullptr))
        m_strategies = usualPair();
}

void Workspace::setRecipe(const Recipe& recipe)
{
    if (std::exchange(m_recipe, recipe) == recipe)
        return;
    leaveRecording();
    restartJobs();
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
    std::vector<Strategy> ladder(allStrategies().begin(), allStrategies().end());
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

template <class Work>
void Workspace::saveWith(const std::string& path, Work work)
{
    const auto done =
        whileCurrent(m_startNumber, [this, path] { emit saved(QString::fromStdString(path)); });
    onFileThread(m_startNumber, &Workspace::saveFailed, [=, input = m_stack ? m_stack->input : ""] {
        work(input);
        done();
    });
}

void Workspace::save(const std::string& path, ComparisonFormat format)
{
    saveWith(path, [=, comparison = m_raceReport.comparison](const std::string& input) {
        ComparisonFile(path, format, input).save(comparison);
    });
}

void Workspace::save(const std::string& path, const QImage& picture)
{
    saveWith(path, [=](const std::string& input) { PictureFile(path, input).save(picture); });
}

void Workspace::setSlice(int slice)
{
    slice = std::clamp(slice, 0, m_stack ? m_stack->source->info().planes - 1 : 0);
    if (m_controls.slice.exchange(slice) == slice)
        return;
    if (m_hasExploreFailed) // One damaged slice must not hide the others.
        restartExplore();
    m_worker->wake();
    emit sliceChanged();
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
    m_controls.isRacing = m_visibleView == View::Compare && !m_isPaused;
    m_controls.isExploring = m_visibleView == View::Explore;
    m_worker->wake();
}

void Workspace::restartJobs()
{
    emit jobsRestarted();
    restartExplore();
    startRace();
}

void Workspace::restartRace()
{
    leaveRecording();
    startRace();
}

void Workspace::startRace()
{
    ++m_raceNumber;
    m_raceReport = {m_recording ? m_recording->comparison : Comparison()};
    emit strategiesChanged();
    emit raceReported();
    if (!m_stack)
        return;
    startStudy();
    const RaceSetup setup{m_stack, m_recipe, m_strategies,
                          whileCurrent(m_raceNumber, [this] { emit presented(); }),
                          whileCurrent(m_raceNumber, [this](RaceReport report) {
                              report.comparison.survey = std::move(m_raceReport.comparison.survey);
                              report.comparison.sweep = std::move(m_raceReport.comparison.sweep);
                              m_raceReport = std::move(report);
                              emit raceReported();
                              if (m_raceReport.comparison.isComplete())
                                  emit resultCompleted(View::Compare);
                          })};
    const auto fail = [](Workspace* self, const Failure& failure) {
        if (!self->m_recording)
            self->m_raceReport = {.comparison = {}, .hasFailed = true};
        emit self->raceReported();
        emit self->jobFailed(failure);
    };
    JobRequest request{{}, failsWith(m_raceNumber, fail)};
    if (!m_recording) {
        request.make = [this, setup](Workbench& bench) {
            return makeRaceJob(bench, m_controls, setup);
        };
    } else if (m_recording->stack) {
        request.make = [this, setup, recorded = m_recording->comparison](Workbench& bench) {
            return makeReplayJob(bench, m_controls, setup, recorded);
        };
    }
    m_worker->submit(JobKind::Race, std::move(request));
    if (m_recording)
        emit resultCompleted(View::Compare);
}

void Workspace::startStudy()
{
    ++m_studyNumber;
    Comparison& comparison = m_raceReport.comparison;
    const bool surveys = m_study.kind == Study::Kind::Survey;
    const std::vector<Strategy> strategies =
        surveys || m_study.sweepsAll ? allStrategiesWith(m_strategies) : m_strategies;
    const bool hasAnswer =
        surveys ? !comparison.survey.empty()
                      && std::ranges::all_of(comparison.survey, &LaneResult::isComplete)
                : comparison.sweep.isComplete && comparison.sweep.axis == m_study.axis
                      && comparison.sweep.strategies == strategies;
    if (!m_stack || m_recording || m_study.kind == Study::Kind::None || hasAnswer) {
        m_worker->submit(JobKind::Study, {});
        return;
    }
    if (!surveys)
        comparison.sweep = {};
    const StudySetup setup{m_stack, m_recipe, strategies,
                           whileCurrent(m_studyNumber,
                                        [this](const std::vector<LaneResult>& lanes) {
                                            m_raceReport.comparison.survey = lanes;
                                        }),
                           whileCurrent(m_studyNumber, [this](const Sweep& sweep) {
                               m_raceReport.comparison.sweep = sweep;
                           })};
    const auto make = [this, setup, surveys, axis = m_study.axis](Workbench& bench) {
        return surveys ? makeSurveyJob(bench, m_controls, setup)
                       : makeSweepJob(bench, m_controls, setup, axis);
    };
    m_worker->submit(JobKind::Study, {make, failsWith(m_studyNumber, &Workspace::jobFailed)});
}

void Workspace::restartExplore()
{
    if (!m_stack)
        return;
    ++m_exploreNumber;
    m_hasExploreFailed = false;
    const ExploreSetup setup{m_stack->source, m_recipe,
                             whileCurrent(m_exploreNumber, [this](bool isComplete) {
                                 emit presented();
                                 if (isComplete)
                                     emit resultCompleted(View::Explore);
                             })};
    const auto fail = [](Workspace* self, const Failure& failure) {
        self->m_hasExploreFailed = true;
        emit self->jobFailed(failure);
    };
    m_worker->submit(JobKind::Picture, {[this, setup](Workbench& bench) {
                                            return makeExploreJob(bench, m_controls, setup);
                                        },
                                        failsWith(m_exploreNumber, fail)});
}

} // namespace slicewise
