#pragma once

#include "app/explore/explore_report.h"
#include "app/explore/projection.h"
#include "app/explore/result_scan.h"

namespace slicewise {

// Measures the values that the level of a recipe's step cuts, such as the gradients under a
// threshold.
class LevelProbe {
public:
    LevelProbe(Device& device, DevicePlanes& planes, const SourcePointer& source)
        : m_source(source), m_layer(device, source), m_projection(planes, reader, source)
    {
    }

    // The view's plane is one of those shown. Returns false while it waits for them.
    bool advance(const Recipe& recipe, const ViewState& view, const std::vector<int>& shown,
                 DevicePlanes& planes, Analyst& analyst);

    // Null if no step has a level.
    const std::shared_ptr<const LevelReport>& report() const { return m_report; }

private:
    static constexpr int reader = 7; // The last to be served.

    std::optional<Plane> valuesAt(const ViewState& view, const std::vector<int>& shown,
                                  DevicePlanes& planes);

    SourcePointer m_source;
    Layer m_layer;
    Projection m_projection;
    std::optional<Plane> m_total;
    using ShownPlace = std::pair<int, double>; // The plane, and where within its slice.

    std::optional<ResultScan> m_scan;
    ShownPlace m_scanned;
    std::optional<ShownPlace> m_measured;
    std::optional<Step> m_step;
    std::shared_ptr<const LevelReport> m_report;
};

} // namespace slicewise
