#pragma once

#include "app/stream/batch_run.h"
#include "app/stream/open_stack.h"
#include "app/worker/worker.h"

#include <deque>

namespace slicewise {

// A pass that makes pictures of a recipe's result.
struct Drawing {
    Recipe recipe;
    // It sets the plan's share, and gives the writer that draws those planes. It is called on the
    // worker.
    std::function<std::unique_ptr<PlaneWriter>(ExportPlan&)> open;
};

struct ExportOrder {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    Destination destination = {};
    // If there are any, these are processed in the stack's place, and the path only names them all.
    std::vector<BatchItem> batch = {};
    // If there are any, these run in turn in the recipe's place, and the last writes the file.
    std::vector<Drawing> drawings = {};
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
    void batchProgressed(const slicewise::BatchProgress& progress);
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
