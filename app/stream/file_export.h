#pragma once

#include "app/stream/export_plan.h"
#include "app/stream/result_queue.h"
#include "app/stream/stack_prepass.h"

namespace slicewise {

struct ExportProgress {
    int done = 0; // Of the input's planes.
    int planes = 0;
    double seconds = 0;
    bool isInPrepass = false; // A step is reading the whole stack before anything is written.

    // "Slice 10 of 48, about 12 s left"
    std::string text() const;
};

// Takes a stack through a recipe into a writer. Reading, uploading, computing, downloading and
// writing overlap. If it is destroyed before it is done, the writer has committed nothing.
class FileExport {
public:
    // The device and the writer must outlive it. A recipe without steps only takes memory from
    // the device. Throws OutOfMemory at once if the run would not fit beside the writer's own
    // bytes.
    FileExport(Device& device, const SourcePointer& source, const Recipe& recipe,
               const Strategy& strategy, PlaneWriter& writer, double writerBytes = 0,
               const std::optional<Share>& share = {});
    FileExport(Device& device, const ExportPlan& job, const Strategy& strategy,
               PlaneWriter& writer);

    // Works for about this long. True once the output has been committed.
    bool advance(std::chrono::milliseconds length);

    ExportProgress progress() const;

    // Once it is done: how many values lay beyond the range of a conversion's type.
    std::uint64_t clippedValues() const { return m_lost.clipped; }
    // "Converting to uint8 clipped 1,200 values." It also tells of any NaN that became 0, and is
    // empty if every value was kept.
    std::string clippingText() const;
    // What steps have found in the whole stack.
    std::vector<std::string> findings() const { return findingTexts(m_prepass.recipe()); }

private:
    void startPass();
    void compute(std::chrono::milliseconds patience);
    void copy(std::chrono::milliseconds patience);
    int planesDone() const { return m_run ? m_run->planesDone() : m_copied; }

    Device& m_device;
    SourcePointer m_source;
    Strategy m_strategy;
    std::optional<Share> m_share;
    StackPrepass m_prepass; // It reads the whole stack, so that all parts find the same.
    int m_planes;
    Clock::time_point m_start = Clock::now();
    std::optional<StreamedPass> m_run;
    std::optional<ResultQueue> m_results;
    std::optional<OrderedPlanes> m_feed; // In place of those two, for a copy.
    LostValues m_lost;
    int m_copied = 0;
    int m_held = 0;
    bool m_isCommitting = false;
    WriterThread m_writing; // Last, because it reads the planes of the results or the feed.
};

} // namespace slicewise
