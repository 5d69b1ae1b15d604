#include "app/workspace/worker.h"

#include "app/workspace/display_path.h"
#include "app/workspace/gl_context.h"

#include <QOffscreenSurface>

#include <utility>

namespace slicewise {

Worker::Worker(DeviceChoice choice, std::span<FrameExchange, paneCount> panes, Startup startup)
    : m_surface(makeSurface()),
      m_thread([this, choice, panes, startup = std::move(startup)](const std::stop_token& stop) {
          run(stop, choice, panes, startup);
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

void Worker::run(const std::stop_token& stop, DeviceChoice choice, std::span<FrameExchange> panes,
                 const Startup& startup)
{
    try {
        const GlContext context(*m_surface);
        const OpenedDevice opened = openDevice(choice);
        const DisplayPath display = chooseDisplayPath(*opened.device, context.renderer());
        Workbench bench{*opened.device, {}, display.isShared ? display.makeWriter : nullptr};
        for (FrameExchange& pane : panes)
            bench.presenters.push_back(std::make_unique<Presenter>(pane, display.makeWriter));
        startup.succeeded({opened.device->capabilities(), opened.fallbackReason, display.isShared,
                           display.reason, display.detail});
        stepJobs(stop, bench);
    } catch (const std::exception& error) {
        startup.failed(error);
    }
}

void Worker::stepJobs(const std::stop_token& stop, Workbench& bench)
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
        for (int kind = 0; kind < jobKindCount; ++kind) {
            if (requests[kind])
                running[kind] = {std::move(*requests[kind]), nullptr};
        }
        isBusy = false;
        for (Running& job : running)
            isBusy = stepOne(job, bench) == Progress::Working || isBusy;
    }
}

Progress Worker::stepOne(Running& running, Workbench& bench)
{
    if (!running.request.make)
        return Progress::Idle;
    try {
        if (!running.job)
            running.job = running.request.make(bench);
        return running.job->step();
    } catch (const std::exception& error) {
        std::exchange(running, {}).request.failed(error);
        return Progress::Idle;
    }
}

} // namespace slicewise
