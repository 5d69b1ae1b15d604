#pragma once

#include "app/stream/batch_plan.h"
#include "app/stream/file_export.h"
#include "app/stream/recycling_device.h"

#include <future>

namespace slicewise {

struct BatchOutcome {
    enum class Kind { Written, Skipped, Failed };

    Kind kind = Kind::Written;
    BatchItem item;
    std::string text; // What was written, or why not.
    std::vector<std::string> warnings = {};
    std::vector<std::string> notes = {};
};

struct BatchProgress {
    std::array<int, 3> counts{}; // By the kind of outcome.
    int files = 0;
    ExportProgress ofFile = {};

    int countOf(BatchOutcome::Kind kind) const { return counts[static_cast<int>(kind)]; }
    int done() const { return counts[0] + counts[1] + counts[2]; }
    // "File 3 of 40. Slice 10 of 48"
    std::string text() const;
    // "38 written, 1 already there, 1 failed"
    std::string summary() const;
};

// Takes many inputs through a recipe, each alone, with one set of buffers. The next is opened while
// one is written. If it is destroyed early, the output under way is not made.
class BatchRun {
public:
    // It asks for the device once there is something to write, and that must outlive it. The
    // destination's path is not used.
    BatchRun(std::function<Device&()> device, std::vector<BatchItem> items, Recipe recipe,
             Strategy strategy, Destination destination);

    // Works for about this long, and tells of an input that it has finished with. It throws only if
    // the device can do no more.
    std::optional<BatchOutcome> advance(std::chrono::milliseconds length);

    bool isDone() const { return m_progress.done() == m_progress.files; }
    const BatchProgress& progress() const { return m_progress; }

private:
    struct Prepared {
        ExportPlan job;
        std::vector<std::string> warnings;
        bool isThere = false;
    };

    Prepared prepare(const BatchItem& item) const;
    void prepareAhead(std::size_t index);
    std::optional<BatchOutcome> work(std::chrono::milliseconds length);
    void start();

    std::function<Device&()> m_openDevice;
    const std::vector<BatchItem> m_items;
    const Recipe m_recipe;
    const Strategy m_strategy;
    const Destination m_destination;
    BatchProgress m_progress;
    std::optional<RecyclingDevice> m_device;
    Shape m_lastShape;
    std::optional<Prepared> m_current;
    std::unique_ptr<PlaneWriter> m_writer;
    std::optional<FileExport> m_run;
    std::future<Prepared> m_next;
};

} // namespace slicewise
