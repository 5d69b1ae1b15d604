#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/edges/cpu/edge_rows.h"
#include "gpu/steps/fused/cpu/source_rows.h"

namespace slicewise::cpu {
namespace {

template <class Real>
class SquareSumKernel final : public CpuKernel {
public:
    SquareSumKernel(const SquareSumOp& op, const Shape& in)
        : m_edges{EdgesOp{EdgeMode::Threshold, op.border}, in, op.gradients}
    {
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_edges.out.height * sizeof(SquareSum);
    }

    void run(const Batch& in, const Batch& out, std::byte* scratch, const Extras& extras) override
    {
        auto* tallies = reinterpret_cast<SquareSum*>(scratch);
        tallySquares(m_edges, in, extras, tallies, [this](const Band& band) -> SquareSums& {
            auto& own = m_sums[band.thread];
            if (!own)
                own = appendSquareSums<Real>(std::make_unique<SourceRows<Real>>(false), m_edges);
            return *own;
        });
        for (int plane = 0; plane < in.count; ++plane)
            *out[plane].row<SquareSum>(0) = tallies[std::size_t(plane) * m_edges.out.height];
    }

private:
    Stage m_edges;
    std::vector<std::unique_ptr<SquareSums>> m_sums =
        std::vector<std::unique_ptr<SquareSums>>(threadCount());
};

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

KernelPointer SquareSumOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    const SquareSumOp& op = *stage.as<SquareSumOp>();
    if (needsDouble(stage.in.type))
        return std::make_unique<cpu::SquareSumKernel<double>>(op, stage.in);
    return std::make_unique<cpu::SquareSumKernel<float>>(op, stage.in);
}

} // namespace slicewise
