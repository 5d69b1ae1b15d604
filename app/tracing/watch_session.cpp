#include "app/tracing/watch_session.h"

#include "app/tracing/reuse_trial.h"
#include "app/tracing/watcher.h"
#include "gpu/backends/backends.h"
#include "gpu/core/error.h"
#include "gpu/lab/ceilings.h"

#include <csignal>

namespace slicewise::watch {
namespace {

// It is measured after the program's end, so that it takes neither memory nor time from it.
LinkRates measureLink()
{
    try {
        const Ceilings ceilings = measureCeilings(*openDevice(Backend::Cuda).device);
        if (ceilings.upload > 0 && ceilings.download > 0)
            return {{ceilings.upload, ceilings.upload}, {ceilings.download, ceilings.download}};
    } catch (const DeviceError&) { // The wider bounds still hold.
    }
    return {};
}

} // namespace

void Session::start()
{
    if (m_ending.valid())
        return;
    std::packaged_task<Ending(std::stop_token)> task(
        [this](const std::stop_token& stop) { return run(stop); });
    m_ending = task.get_future();
    m_thread = std::jthread(std::move(task));
}

void Session::send(int signal)
{
    m_undelivered = signal;
    setTarget(m_target);
}

// A signal that comes before the program has started is kept for it.
void Session::setTarget(pid_t target)
{
    m_target = target;
    if (const int signal = target != 0 ? m_undelivered.exchange(0) : 0)
        kill(target, signal);
}

Ending Session::run(const std::stop_token& stop)
{
    const Nanoseconds start = now();
    Watcher watcher(m_order.launch);
    setTarget(watcher.target());
    std::optional<Ending> ending;
    while (!(ending = watcher.waitForEnd(std::chrono::milliseconds(200)))) {
        if (stop.stop_requested())
            return {};
        if (m_order.isLive)
            publish(watcher.report({}));
    }
    setTarget(0);
    WatchReport report = watcher.report({});
    if (std::ranges::count(report.findings, Kind::PageableCopy, &Finding::kind) > 0)
        report = watcher.report(measureLink());
    publish(report);
    if (m_order.tries && report.usedCuda) {
        if (ending->signal != 0 || m_isInterrupted)
            report.notes.emplace_back("Reuse was not tried, since the program was stopped.");
        else
            addTrial(report, inSeconds(ending->time - start), stop);
        setTarget(0);
        publish(report);
    }
    return *ending;
}

void Session::addTrial(WatchReport& report, double secondsOfRun, const std::stop_token& stop)
{
    const int pairs = pairsFor(secondsOfRun);
    const auto goesOn = [&](int run, pid_t target) {
        setTarget(target);
        // Nobody has asked to see this run's end, so it is not left behind.
        if (stop.stop_requested())
            send(SIGTERM);
        const std::scoped_lock lock(m_mutex);
        m_progress.run = run + 1;
        m_progress.runs = 2 * pairs;
        return !stop.stop_requested() && (!m_isInterrupted || target != 0);
    };
    try {
        report.tried = tryReuse(m_order.launch, pairs, *report.exitStatus, goesOn);
        if (!report.tried)
            report.notes.emplace_back("The trial was stopped before its end.");
    } catch (const Error& error) {
        report.notes.push_back(std::string("Reuse could not be tried. ") + error.what());
    }
}

void Session::publish(WatchReport report)
{
    auto shared = std::make_shared<const WatchReport>(std::move(report));
    const std::scoped_lock lock(m_mutex);
    m_progress = {std::move(shared)};
}

Session::Progress Session::progress() const
{
    const std::scoped_lock lock(m_mutex);
    return m_progress;
}

bool Session::isOver() const
{
    return m_ending.valid() && m_ending.wait_for(Seconds(0)) == std::future_status::ready;
}

Ending Session::ending()
{
    start();
    return m_ending.get();
}

} // namespace slicewise::watch
