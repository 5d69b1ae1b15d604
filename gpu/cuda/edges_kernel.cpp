#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/edges.h"

namespace slicewise::cuda {
namespace {

class EdgesKernel final : public CudaKernel {
public:
    EdgesKernel(const EdgesStep& step, PixelType type) : m_step(step), m_limit(step.limitFor(type))
    {
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_step.isAutomatic() ? automaticLimitBytesPerPlane() : 0;
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch, cudaStream_t stream) override
    {
        EdgesLaunch edges{in, out, m_step.mode, m_step.border, m_limit};
        if (m_step.isAutomatic())
            edges.planeLimits = launchAutomaticLimits(edges, scratch, stream);
        if (!launchPackedEdges(edges, stream))
            launchGeneralEdges(edges, stream);
    }

private:
    EdgesStep m_step;
    double m_limit;
};

} // namespace

std::unique_ptr<CudaKernel> prepareEdges(Stages stages)
{
    const auto* step = stages.front().as<EdgesStep>();
    if (stages.size() != 1 || !step)
        return nullptr;
    return std::make_unique<EdgesKernel>(*step, stages.front().in.type);
}

} // namespace slicewise::cuda
