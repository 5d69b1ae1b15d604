#include "gpu/cuda/cuda_kernel.h"
#include "gpu/steps/edges/cuda/edges_launch.h"

namespace slicewise::cuda {
namespace {

class EdgesKernel final : public CudaKernel {
public:
    EdgesKernel(const Stage& stage, Kernels kernels)
        : m_op(*stage.as<EdgesOp>()),
          m_out(stage.out),
          m_limit(m_op.limitFor(stage.in.type)),
          m_kernels(kernels)
    {
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_op.isAutomatic() ? cellsOf(m_out).scratchBytesPerPlane() : 0;
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        EdgesLaunch edges{in, out, m_op.mode, m_op.border, m_limit};
        if (m_op.isAutomatic()) {
            launchCellSums(edges, scratch, launcher);
            edges.planeLimits = launchLimits(m_out, in.shape().type, in.count, scratch, launcher);
        }
        if (m_kernels == Kernels::General || !launchPackedEdges(edges, launcher.stream))
            launchGeneralEdges(edges, launcher);
    }

private:
    EdgesOp m_op;
    Shape m_out;
    double m_limit;
    Kernels m_kernels;
};

class SquareSumKernel final : public CudaKernel {
public:
    explicit SquareSumKernel(const SquareSumOp& op) : m_op(op) { }

    std::size_t scratchBytesPerPlane() const override
    {
        return cellsOf(m_op.gradients).scratchBytesPerPlane();
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        launchCellSums({in, {{nullptr, m_op.gradients}}, EdgeMode::Threshold, m_op.border}, scratch,
                       launcher);
        launchTotals(m_op.gradients, out, scratch, launcher);
    }

private:
    SquareSumOp m_op;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer EdgesOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return std::make_unique<cuda::EdgesKernel>(stage, how.kernels);
}

KernelPointer SquareSumOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return std::make_unique<cuda::SquareSumKernel>(*stage.as<SquareSumOp>());
}

} // namespace slicewise
