#pragma once

#include "app/explore/explore_report.h"
#include "app/explore/layer.h"
#include "app/stream/device_planes.h"

namespace slicewise {

// Measures the values that the level of a recipe's step cuts, such as the gradients under a
// threshold.
class LevelProbe {
public:
    LevelProbe(Device& device, SourcePointer source)
        : m_source(source), m_layer(device, std::move(source))
    {
    }

    // The plane is one of those shown. Returns false while it waits for them.
    bool advance(const Recipe& recipe, int plane, const std::vector<int>& shown,
                 DevicePlanes& planes, Analyst& analyst);

    // Null if no step has a level.
    const std::shared_ptr<const LevelReport>& report() const { return m_report; }

private:
    SourcePointer m_source;
    Layer m_layer;
    int m_plane = -1;
    std::optional<Step> m_step;
    std::shared_ptr<const LevelReport> m_report;
};

} // namespace slicewise
