#include "app/workspace/workspace.h"

#include "app/saved/picture_file.h"
#include "gpu/core/error.h"
#include "gpu/recipe/flags.h"

#include <utility>

namespace slicewise {
namespace {

std::vector<Strategy> usualPair()
{
    return {strategyNamed("per-iteration"), strategyNamed("preallocated")};
}

} // namespace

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
      m_exports(
          [this](JobRequest request) { m_worker->submit(JobKind::Export, std::move(request)); }),
      m_racer(
          {m_controls, std::bind_front(&Workspace::raceOrder, this),
           [this](JobKind kind, JobRequest request) { m_worker->submit(kind, std::move(request)); },
           std::bind_front(&Workspace::onFileThread, this)})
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
    connect(&m_exports, &ExportQueue::busyChanged, this, &Workspace::updateControls);
    connect(&m_exports, &ExportQueue::saved, this, &Workspace::saved);
    connect(&m_exports, &ExportQueue::failed, this, &Workspace::saveFailed);
    connect(&m_racer, &Racer::restarted, this, &Workspace::strategiesChanged);
    connect(&m_racer, &Racer::reported, this, &Workspace::raceReported);
    connect(&m_racer, &Racer::presented, this, &Workspace::presented);
    connect(&m_racer, &Racer::completed, this, [this] { emit resultCompleted(View::Compare); });
    connect(&m_racer, &Racer::failed, this, &Workspace::jobFailed);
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
        m_hasLostDevice = true;
        m_racer.markFailed();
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
    m_racer.restart();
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
    openWith(input, [input, held = m_stack] { return openAnything(input, held); });
}

void Workspace::open(const Input& input, const Recipe& recipe, std::vector<Strategy> strategies)
{
    openWith(input, [input, recipe, lanes = std::move(strategies)] {
        const auto stack = openStack(input);
        return Opened{input, stack, recipe, lanes, View::Compare};
    });
}

void Workspace::openRecordedPair()
{
    openWith(builtInRecording, [held = m_stack] {
        Opened found = openAnything(builtInRecording, held);
        found.lanes = usualPair();
        found.recording->show(found.lanes);
        return found;
    });
}

void Workspace::checkInput()
{
    const auto changed =
        m_lifetime.guardFailure([this, stack = std::weak_ptr(m_stack)](const Failure& failure) {
            if (stack.lock() == m_stack)
                emit inputChanged(failure);
        });
    if (m_stack)
        onFileThread(changed,
                     [source = m_stack->source] { requireUnchanged(source->info().stamps); });
}

void Workspace::adopt(const Opened& found)
{
    leaveRecording();
    m_leftRecording.reset();
    if (found.recording)
        m_recording = std::make_unique<Recording>(*found.recording);
    if (!found.lanes.empty())
        m_strategies = found.lanes;
    if (found.recipe) {
        m_isRecipeEdited = false;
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
    m_racer.restart();
    emit opened(found.named);
    if (found.view)
        emit viewRequested(*found.view);
}

// The recorded strategies may need a device that this machine lacks.
void Workspace::leaveRecording()
{
    if (!m_recording)
        return;
    m_leftRecording = std::move(m_recording);
    m_strategies = usualPair();
}

void Workspace::returnToRecording()
{
    if (!m_leftRecording)
        return;
    m_recording = std::move(m_leftRecording);
    m_strategies = m_recording->strategies();
    m_isRecipeEdited = false;
    m_history.push(parseRecipe(m_recording->comparison.recipe));
    m_explorer.setRecipe(recipe());
    emit recipeReplaced();
    emit recipeChanged();
    emit jobsRestarted();
    m_racer.restart();
}

void Workspace::setRecipe(const Recipe& recipe)
{
    if (m_history.push(recipe))
        applyRecipe();
}

void Workspace::stepHistory(int step)
{
    if (!canStepHistory(step))
        return;
    m_history.step(step);
    if (m_leftRecording && optionText(recipe()) == m_leftRecording->comparison.recipe)
        return returnToRecording();
    applyRecipe();
    emit recipeReplaced();
}

void Workspace::applyRecipe()
{
    m_isRecipeEdited = true;
    leaveRecording();
    emit jobsRestarted();
    m_explorer.setRecipe(recipe());
    m_racer.restart();
    emit recipeChanged();
}

void Workspace::setStrategies(std::vector<Strategy> strategies)
{
    m_strategies = std::move(strategies);
    if (m_recording && !m_recording->show(m_strategies))
        m_leftRecording = std::move(m_recording);
    emit jobsRestarted();
    m_racer.restart();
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

void Workspace::setRealTime(bool isRealTime)
{
    m_controls.isRealTime = isRealTime;
}

void Workspace::setOnSameSlice(bool isOnSameSlice)
{
    m_controls.isOnSameSlice = isOnSameSlice;
    m_worker->wake();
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
    saveWith(path, [=, comparison = raceReport().comparison] {
        ComparisonFile(path, format, true).save(comparison);
    });
}

void Workspace::save(const std::string& path, const QImage& picture)
{
    saveWith(path, [=] { PictureFile(path, true).save(picture); });
}

void Workspace::save(const std::string& path, View view)
{
    // A recording may have a single lane, and a workspace with one would not open.
    const std::vector<Strategy> lanes = m_strategies.size() < 2 ? usualPair() : m_strategies;
    const SavedWorkspace state{m_stack->input, recipe(), lanes, view, m_explorer.view()};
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
    if (m_racer.isDue() && m_visibleView == View::Compare)
        m_racer.restart();
    // An export would slow the lanes down.
    m_controls.isRacing = m_visibleView == View::Compare && !m_isPaused && !m_exports.isBusy();
    if (m_visibleView == View::Compare)
        m_player.setPlaying(false);
    m_controls.isExploring = m_visibleView == View::Explore;
    m_worker->wake();
}

void Workspace::restartRace()
{
    leaveRecording();
    emit jobsRestarted();
    m_racer.restart();
}

RaceOrder Workspace::raceOrder() const
{
    return {.stack = m_stack,
            .recipe = recipe(),
            .strategies = m_strategies,
            .recording = m_recording.get(),
            .canBeSeen = m_visibleView == View::Compare,
            .hasLostDevice = m_hasLostDevice};
}

} // namespace slicewise
