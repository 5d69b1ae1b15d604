#include "app/worker/worker.h"

#include <utility>

namespace slicewise {

Worker::Worker(DeviceOpener open)
{
    startThread(std::move(open));
}

void Worker::startThread(DeviceOpener open)
{
    const auto succeeded = m_lifetime.guard([this](const MachineStatus& machine) {
        m_machine = machine;
        emit started();
    });
    const auto failed =
        m_lifetime.guardFailure([this](const Failure& failure) { emit startFailed(failure); });
    const auto lost = m_lifetime.guardFailure([this](const Failure& failure) {
        m_hasLostDevice = true;
        emit deviceLost(failure);
    });
    m_thread.emplace(m_framesShown,
                     WorkerThread::Startup{std::move(open), succeeded, failed, lost});
}

void Worker::switchToCpu()
{
    if (!std::exchange(m_hasLostDevice, false))
        return;
    startThread([] {
        return OpenedDevice{openDevice(Backend::Cpu).device,
                            "The GPU has failed. Restart slicewise to use it again."};
    });
    emit switchedToCpu();
}

} // namespace slicewise
