#include "gpu/core/table_store.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/smooth/cuda/smooth_launch.h"
#include "gpu/steps/smooth/smooth.h"

namespace slicewise::cuda {
namespace {

template <class Real>
class SmoothKernel final : public CudaKernel {
public:
    SmoothKernel(const std::vector<double>& weights, TableStore& tables)
        : m_weights(tables.upload(std::vector<Real>(weights.begin(), weights.end()))),
          m_radius(static_cast<int>(weights.size() / 2))
    {
    }

    void launch(const Batch& in, const Batch& out, std::byte* /*scratch*/,
                const Launcher& launcher) override
    {
        launchSmoothing(m_weights, m_radius, in, out, launcher);
    }

    Effort effortOf(const Shape& in, const Shape& /*out*/) const override
    {
        return smoothingEffort(m_radius, in);
    }

private:
    const Real* m_weights;
    int m_radius;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer SmoothOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    const std::vector<double> weights = stage.as<SmoothOp>()->taps();
    if (needsDouble(stage.in.type))
        return std::make_unique<cuda::SmoothKernel<double>>(weights, *how.tables);
    return std::make_unique<cuda::SmoothKernel<float>>(weights, *how.tables);
}

// A weighted mean stays within its type's range, so no value is lost.
KernelPointer RoundedSmoothOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return stage.out.type == stage.in.type ? SmoothOp::cudaKernel(stage.parts[0], how) : nullptr;
}

} // namespace slicewise
