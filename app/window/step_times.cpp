#include "app/window/step_times.h"

#include "app/stream/host_extras.h"
#include "gpu/lab/step_timer.h"
#include <thread>

namespace slicewise {
namespace {

using SecondsByStep = std::vector<std::optional<double>>;

class StepTimesJob final : public Job {
public:
    StepTimesJob(Device& device, const Recipe& recipe, const Slices& slice,
                 std::function<void(const SecondsByStep&)> done, std::function<void()> again)
        : m_timer(std::in_place, device, recipe, slice, StepTimer::Compiling::InBackground),
          m_done(std::move(done)),
          m_again(std::move(again))
    {
    }

    // Its turns are long, so that it has mostly given its memory back before a lane runs again.
    Progress advance() override
    {
        if (m_timer && m_timer->isWaitingForCompiler())
            return waitForCompiler();
        for (const auto deadline = Clock::now() + std::chrono::milliseconds(30);
             m_timer && Clock::now() < deadline;) {
            if (m_timer->advance()) {
                m_done(m_timer->seconds());
                m_timer.reset();
            }
        }
        return m_timer ? Progress::Working : Progress::Idle;
    }

private:
    Progress waitForCompiler()
    {
        if (!m_timer->hasKernelCome()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            return Progress::Working;
        }
        m_timer.reset();
        m_again();
        return Progress::Idle;
    }

    std::optional<StepTimer> m_timer;
    std::function<void(const SecondsByStep&)> m_done;
    std::function<void()> m_again;
};

} // namespace

StepTimes::StepTimes(Worker& worker, Workspace& workspace, const ExportQueue& exports)
    : m_workspace(workspace), m_exports(exports), m_slot(worker, JobTurn::Middle)
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(200);
    connect(&m_rest, &QTimer::timeout, this, &StepTimes::measure);
    connect(&workspace, &Workspace::recipeChanged, this, &StepTimes::forget);
    connect(&workspace, &Workspace::opened, this, &StepTimes::forget);
    connect(&worker, &Worker::switchedToCpu, this, &StepTimes::forget);
    connect(&exports, &ExportQueue::busyChanged, this, [this] {
        if (!areMeasured())
            forget();
    });
}

void StepTimes::forget()
{
    m_generation.advance();
    m_slot.stop();
    m_seconds.reset();
    m_isPending = true;
    m_rest.start();
    emit changed();
}

void StepTimes::measure()
{
    if (!m_workspace.stack() || m_exports.isBusy()) // An export keeps the device busy.
        return;
    // The view runs the same recipe, and says why if it fails.
    const auto giveUp = m_generation.guardFailure([this](const Failure&) {
        m_isPending = false;
        emit changed();
    });
    // Views show only a part of such planes, and timing a whole one would hold them up.
    if (hasLargePlanes(m_workspace.stack()->source->info())) {
        m_isPending = false;
        emit changed();
        return;
    }
    const auto done = m_generation.guard([this](const SecondsByStep& seconds) {
        m_seconds = seconds;
        m_isPending = false;
        emit changed();
    });
    const auto again = m_generation.guard([this] { measure(); });
    const auto start = m_generation.guard(
        [=, this, recipe = m_workspace.recipe()](const SharedPlane& plane,
                                                 const std::shared_ptr<const HostExtras>& extras) {
            m_slot.start({[=](Workbench& bench) {
                              return std::make_unique<StepTimesJob>(
                                  bench.device, recipe,
                                  Slices(plane->batch()).with(extras->extras()), done, again);
                          },
                          giveUp});
        });
    m_workspace.onFileThread(
        giveUp, [start, stack = m_workspace.stack(), recipe = m_workspace.recipe()] {
            start(stack->cache.get(0),
                  std::make_shared<const HostExtras>(*stack->source, recipe, std::vector{0}, 0));
        });
}

} // namespace slicewise
