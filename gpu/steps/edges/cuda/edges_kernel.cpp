#include "gpu/cuda/cuda_kernel.h"
#include "gpu/steps/edges/cuda/edges_launch.h"

namespace slicewise::cuda {
namespace {

class EdgesKernel final : public CudaKernel {
public:
    EdgesKernel(const EdgesOp& op, PixelType type, Kernels kernels)
        : m_op(op), m_limit(op.limitFor(type)), m_kernels(kernels)
    {
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_op.isAutomatic() ? automaticLimitBytesPerPlane() : 0;
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        EdgesLaunch edges{in, out, m_op.mode, m_op.border, m_limit};
        if (m_op.isAutomatic())
            edges.planeLimits = launchAutomaticLimits(edges, scratch, launcher);
        if (m_kernels == Kernels::General || !launchPackedEdges(edges, launcher.stream))
            launchGeneralEdges(edges, launcher);
    }

private:
    EdgesOp m_op;
    double m_limit;
    Kernels m_kernels;
};

class SquareSumKernel final : public CudaKernel {
public:
    explicit SquareSumKernel(const SquareSumOp& op) : m_op(op) { }

    std::size_t scratchBytesPerPlane() const override { return automaticLimitBytesPerPlane(); }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        launchSquareSums({in, {{nullptr, m_op.gradients}}, EdgeMode::Threshold, m_op.border}, out,
                         scratch, launcher);
    }

private:
    SquareSumOp m_op;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer EdgesOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return std::make_unique<cuda::EdgesKernel>(*stage.as<EdgesOp>(), stage.in.type, how.kernels);
}

KernelPointer SquareSumOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return std::make_unique<cuda::SquareSumKernel>(*stage.as<SquareSumOp>());
}

} // namespace slicewise
