#pragma once

#include "app/explore/region_figures.h"
#include "app/stream/export_plan.h"
#include "app/worker/job.h"

namespace slicewise {

// A recipe's result, as the regions that are drawn over it see it.
class MeasuredResult {
public:
    // The source must not be ragged. Throws UsageError if the recipe does not fit it.
    MeasuredResult(const SourcePointer& source, const Recipe& recipe);

    const StackInfo& stack() const { return m_plan.output.stack; }
    // The same outline on the screen, in the result's pixels.
    DrawnRegion placed(DrawnRegion ofSource) const;

    // It is called on the thread that takes the planes.
    using Take = std::function<void(const Position&, const FiguresOfPlace&)>;

    // Computes each share in turn, and measures these regions on the values that an export has.
    std::unique_ptr<Job> makeJob(Device& device, const std::vector<DrawnRegion>& ofSource,
                                 std::vector<Share> shares, Take take) const;

private:
    ExportPlan m_plan;
    Shape m_sourceShape;
    Region m_extent;
};

} // namespace slicewise
