#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/edges.h"

namespace slicewise::cuda {
namespace {

class EdgesKernel final : public CudaKernel {
public:
    EdgesKernel(const EdgesStep& step, PixelType type, Kernels kernels)
        : m_step(step), m_limit(step.limitFor(type)), m_kernels(kernels)
    {
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_step.isAutomatic() ? automaticLimitBytesPerPlane() : 0;
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        EdgesLaunch edges{in, out, m_step.mode, m_step.border, m_limit};
        if (m_step.isAutomatic())
            edges.planeLimits = launchAutomaticLimits(edges, scratch, launcher);
        if (m_kernels == Kernels::General || !launchPackedEdges(edges, launcher.stream))
            launchGeneralEdges(edges, launcher);
    }

private:
    EdgesStep m_step;
    double m_limit;
    Kernels m_kernels;
};

} // namespace

std::unique_ptr<CudaKernel> prepareEdges(Stages stages, const Preparation& how)
{
    const auto* step = stages.front().as<EdgesStep>();
    if (stages.size() != 1 || !step)
        return nullptr;
    return std::make_unique<EdgesKernel>(*step, stages.front().in.type, how.kernels);
}

} // namespace slicewise::cuda
