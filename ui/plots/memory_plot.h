#pragma once

#include "gpu/lab/trace.h"
#include "ui/plots/trace_plot.h"

namespace slicewise {

// The bytes that each lane has allocated where its kernels run, through one pass.
class MemoryPlot : public TracePlot {
    Q_OBJECT

public:
    MemoryPlot();

protected:
    void lanesChanged() override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<std::vector<MemoryChange>> m_changes; // By traced lane.
};

} // namespace slicewise
