#pragma once

#include "app/window/export_queue.h"
#include "app/worker/worker.h"
#include "app/workspace/workspace.h"

#include <QTimer>

namespace slicewise {

// Has each step of the recipe timed on the stack's first plane, once the recipe has come to rest.
class StepTimes : public QObject {
    Q_OBJECT

public:
    // All three must outlive it.
    StepTimes(Worker& worker, Workspace& workspace, const ExportQueue& exports);

    // False from a change until its measurement, and if the recipe cannot run.
    bool areMeasured() const { return m_seconds.has_value(); }
    bool isPending() const { return m_isPending; }
    // Nothing for a step that is off, or that has nothing to do to these planes.
    std::optional<double> secondsOf(int step) const
    {
        return m_seconds ? m_seconds->at(step) : std::nullopt;
    }

signals:
    void changed();

private:
    void forget();
    void measure();

    Workspace& m_workspace;
    const ExportQueue& m_exports;
    JobSlot m_slot;
    QTimer m_rest;
    bool m_isPending = false;
    std::optional<std::vector<std::optional<double>>> m_seconds;
    Generation m_generation{*this};
};

} // namespace slicewise
