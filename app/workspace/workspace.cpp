#include "app/workspace/workspace.h"

#include "app/workspace/explore_job.h"
#include "gpu/core/error.h"

namespace slicewise {
namespace {

constexpr std::size_t mostRaceBytes = 128 << 20;

} // namespace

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

Workspace::Workspace(Backend backend, const Recipe& recipe)
    : m_recipe(recipe), m_strategies{strategyNamed("per-iteration"), strategyNamed("preallocated")}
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
    const auto adopt = whileCurrent(m_openNumber, [this](std::shared_ptr<const OpenStack> stack) {
        m_stack = std::move(stack);
        m_controls.slice = 0;
        restartJobs();
        emit opened();
        emit sliceChanged();
    });
    m_readers.start([=, fail = failsWith(m_openNumber, &Workspace::openFailed)] {
        try {
            adopt(std::make_shared<const OpenStack>(input, slices, mostRaceBytes));
        } catch (const std::exception& error) {
            fail(error);
        }
    });
}

void Workspace::setRecipe(const Recipe& recipe)
{
    if (std::exchange(m_recipe, recipe) != recipe)
        restartJobs();
}

void Workspace::setStrategy(int lane, const Strategy& strategy)
{
    m_strategies.at(lane) = strategy;
    restartRace();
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
    restartRace();
}

void Workspace::restartRace()
{
    if (!m_stack)
        return;
    ++m_raceNumber;
    m_raceReport = {};
    emit raceReported();
    const RaceSetup setup{m_stack, m_recipe, m_strategies,
                          whileCurrent(m_raceNumber, [this] { emit presented(); }),
                          whileCurrent(m_raceNumber, [this](const RaceReport& report) {
                              m_raceReport = report;
                              emit raceReported();
                              if (report.comparison.isComplete())
                                  emit resultCompleted(View::Compare);
                          })};
    const auto fail = [](Workspace* self, const Failure& failure) {
        self->m_raceReport = {{}, 0, true};
        emit self->raceReported();
        emit self->jobFailed(failure);
    };
    m_worker->submit(JobKind::Race, {[this, setup](Workbench& bench) {
                                         return makeRaceJob(bench, m_controls, setup);
                                     },
                                     failsWith(m_raceNumber, fail)});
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
