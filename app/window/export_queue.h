#pragma once

#include "app/stream/file_export.h"
#include "app/stream/open_stack.h"
#include "app/worker/worker.h"

#include <deque>

namespace slicewise {

struct ExportOrder {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    Destination destination = {};
};

// Saves results on the worker, one export after another. It lives on the GUI thread.
class ExportQueue : public QObject {
    Q_OBJECT

public:
    explicit ExportQueue(Worker& worker) : m_slot(worker, JobTurn::Late) { }

    void add(ExportOrder order);
    // Stops the export under way, which leaves no file.
    void cancel();

    bool isBusy() const { return !m_orders.empty(); }
    bool willWrite(const std::string& path) const;
    int waiting() const { return static_cast<int>(m_orders.size()) - 1; }

signals:
    void started(const QString& path, const QString& size);
    void progressed(const slicewise::ExportProgress& progress);
    // Comes before saved() if values were clipped, or there is more to know about the file.
    void noted(const QString& path, const QString& sentences);
    void saved(const QString& path);
    void failed(const slicewise::Failure& failure);
    void busyChanged();

private:
    void startFirst();
    void finishFirst();

    JobSlot m_slot;
    std::deque<ExportOrder> m_orders;
    Generation m_generation{*this};
};

} // namespace slicewise
