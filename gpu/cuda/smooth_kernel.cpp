#include "gpu/core/table_store.h"
#include "gpu/core/taps.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/smooth.h"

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

std::unique_ptr<CudaKernel> prepareSmoothing(Stages stages, const Preparation& how)
{
    const auto* step = stages.front().as<SmoothStep>();
    if (stages.size() != 1 || !step)
        return nullptr;
    if (needsDouble(stages.front().in.type))
        return std::make_unique<SmoothKernel<double>>(gaussianTaps(step->sigma), *how.tables);
    return std::make_unique<SmoothKernel<float>>(gaussianTaps(step->sigma), *how.tables);
}

} // namespace slicewise::cuda
