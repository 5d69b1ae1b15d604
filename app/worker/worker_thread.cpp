#include "app/worker/worker_thread.h"

#include "app/io/resident_memory.h"
#include "app/worker/display_path.h"
#include "app/worker/gl_context.h"

#include <QOffscreenSurface>

#include <utility>

namespace slicewise {

WorkerThread::WorkerThread(const std::atomic<std::uint64_t>& framesShown, Startup startup)
    : m_framesShown(framesShown),
      m_surface(makeSurface()),
      m_thread(
          [this, startup = std::move(startup)](const std::stop_token& stop) { run(stop, startup); })
{
}

WorkerThread::~WorkerThread() = default;

void WorkerThread::submit(SlotKey slot, JobRequest request)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_requests[slot] = std::move(request);
    }
    wake();
}

void WorkerThread::wake()
{
    const std::scoped_lock lock(m_mutex);
    m_isAwake = true;
    m_changed.notify_one();
}

void WorkerThread::run(const std::stop_token& stop, const Startup& startup)
{
    try {
        const GlContext context(*m_surface);
        const OpenedDevice opened = startup.openDevice();
        const DisplayPath display = chooseDisplayPath(*opened.device, context.renderer());
        Workbench bench{*opened.device, m_framesShown, display.makeWriter,
                        display.isShared ? display.makeWriter : nullptr};
        startup.succeeded({opened.device->capabilities(), opened.fallbackReason, display.isShared,
                           display.reason, display.detail});
        runJobs(stop, bench, startup);
    } catch (const std::exception& error) {
        startup.failed(error);
    }
}

void WorkerThread::runJobs(const std::stop_token& stop, Workbench& bench, const Startup& startup)
{
    std::map<SlotKey, Running> running;
    for (bool isBusy = false; !stop.stop_requested();) {
        std::map<SlotKey, JobRequest> requests;
        {
            std::unique_lock lock(m_mutex);
            if (!m_changed.wait(lock, stop, [&] { return isBusy || m_isAwake; }))
                return;
            m_isAwake = false;
            requests.swap(m_requests);
        }
        // The old jobs all give their memory back before a new one asks for any.
        bool hasEndedJob = false;
        for (auto& [slot, request] : requests) {
            hasEndedJob = hasEndedJob || running[slot].job;
            running[slot] = {std::move(request), nullptr};
        }
        std::erase_if(running, [](const auto& entry) { return !entry.second.request.make; });
        if (hasEndedJob) // Here no pass is being timed.
            trimHeap();
        isBusy = false;
        const bool wasLost = m_loss.has_value();
        for (auto& entry : running)
            isBusy = advanceOne(entry.second, bench) == Progress::Working || isBusy;
        if (m_loss && !wasLost) {
            startup.lostDevice(*m_loss);
            isBusy = true; // One more round ends the other jobs.
        }
    }
}

Progress WorkerThread::advanceOne(Running& running, Workbench& bench)
{
    try {
        if (m_loss)
            throw DeviceLost(*m_loss);
        if (!running.job)
            running.job = running.request.make(bench);
        return running.job->advance();
    } catch (const DeviceLost& error) {
        m_loss = error;
        const Running ended = std::exchange(running, {});
        if (!ended.request.messageIfDeviceIsLost.empty())
            ended.request.failed(Error(ended.request.messageIfDeviceIsLost));
    } catch (const std::exception& error) {
        std::exchange(running, {}).request.failed(error);
    }
    return Progress::Idle;
}

} // namespace slicewise
