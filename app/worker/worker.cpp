#include "app/worker/worker.h"

#include "app/io/resident_memory.h"
#include "app/worker/display_path.h"
#include "app/worker/gl_context.h"

#include <QOffscreenSurface>

#include <utility>

namespace slicewise {

Worker::Worker(std::span<FrameExchange, paneCount> panes, Startup startup)
    : m_surface(makeSurface()),
      m_thread([this, panes, startup = std::move(startup)](const std::stop_token& stop) {
          run(stop, panes, startup);
      })
{
}

Worker::~Worker() = default;

void Worker::submit(JobKind kind, JobRequest request)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_requests[static_cast<int>(kind)] = std::move(request);
    }
    wake();
}

void Worker::wake()
{
    const std::scoped_lock lock(m_mutex);
    m_isAwake = true;
    m_changed.notify_one();
}

void Worker::run(const std::stop_token& stop, std::span<FrameExchange> panes,
                 const Startup& startup)
{
    try {
        const GlContext context(*m_surface);
        const OpenedDevice opened = startup.openDevice();
        const DisplayPath display = chooseDisplayPath(*opened.device, context.renderer());
        Workbench bench{*opened.device, {}, display.isShared ? display.makeWriter : nullptr};
        for (FrameExchange& pane : panes)
            bench.presenters.push_back(std::make_unique<Presenter>(pane, display.makeWriter));
        startup.succeeded({opened.device->capabilities(), opened.fallbackReason, display.isShared,
                           display.reason, display.detail});
        stepJobs(stop, bench, startup);
    } catch (const std::exception& error) {
        startup.failed(error);
    }
}

void Worker::stepJobs(const std::stop_token& stop, Workbench& bench, const Startup& startup)
{
    std::array<Running, jobKindCount> running;
    for (bool isBusy = false; !stop.stop_requested();) {
        decltype(m_requests) requests;
        {
            std::unique_lock lock(m_mutex);
            if (!m_changed.wait(lock, stop, [&] { return isBusy || m_isAwake; }))
                return;
            m_isAwake = false;
            requests.swap(m_requests);
        }
        // The old jobs all give their memory back before a new one asks for any.
        bool hasEndedJob = false;
        for (int kind = 0; kind < jobKindCount; ++kind) {
            if (requests[kind]) {
                hasEndedJob = hasEndedJob || running[kind].job;
                running[kind] = {std::move(*requests[kind]), nullptr};
            }
        }
        if (hasEndedJob) // Here no pass is being timed.
            trimHeap();
        isBusy = false;
        const bool wasLost = m_loss.has_value();
        for (int kind = 0; kind < jobKindCount; ++kind)
            isBusy = stepOne(running[kind], bench, JobKind(kind)) == Progress::Working || isBusy;
        if (m_loss && !wasLost) {
            startup.lostDevice(*m_loss);
            isBusy = true; // One more turn ends the other jobs.
        }
    }
}

Progress Worker::stepOne(Running& running, Workbench& bench, JobKind kind)
{
    if (!running.request.make)
        return Progress::Idle;
    try {
        if (m_loss)
            throw DeviceLost(*m_loss);
        if (!running.job)
            running.job = running.request.make(bench);
        return running.job->advance();
    } catch (const DeviceLost& error) {
        m_loss = error;
        // The loss is said once. But whoever waits for a file must learn that it will not come.
        if (const Running ended = std::exchange(running, {}); kind == JobKind::Export)
            ended.request.failed(Error("The export has stopped, because the GPU has failed."));
    } catch (const std::exception& error) {
        std::exchange(running, {}).request.failed(error);
    }
    return Progress::Idle;
}

} // namespace slicewise
