#include "gpu/cuda/analysis.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/pointwise.h"

namespace slicewise::cuda {
namespace {

template <class Launch>
class PointwiseKernel final : public CudaKernel {
public:
    explicit PointwiseKernel(Launch start) : m_launch(start) { }

    void launch(const Batch& in, const Batch& out, std::byte* /*scratch*/,
                const Launcher& launcher) override
    {
        m_launch(in, out, launcher);
    }

private:
    Launch m_launch;
};

template <class Launch>
std::unique_ptr<CudaKernel> kernelFrom(Launch launch)
{
    return std::make_unique<PointwiseKernel<Launch>>(launch);
}

void analyse(const AnalysisStep& any, const Plane& in, const Plane& out, cudaStream_t stream)
{
    if (const auto* tally = std::get_if<TallyStep>(&any))
        launchTally(in, out, tally->samples, stream);
    else if (const auto* histogram = std::get_if<HistogramStep>(&any))
        launchHistogram(in, out, histogram->samples, histogram->bins, stream);
    else if (const auto* difference = std::get_if<DifferenceStep>(&any))
        launchDifference(in, difference->other, out, stream);
    else if (const auto* interleave = std::get_if<InterleaveStep>(&any))
        launchInterleave(in, out, interleave->sample, stream);
    else
        launchLine(in, out, std::get<LineStep>(any).points, stream);
}

} // namespace

std::unique_ptr<CudaKernel> preparePointwise(Stages stages, const Preparation& how)
{
    if (stages.size() != 1)
        return nullptr;
    const Stage& stage = stages.front();
    if (stage.as<GrayStep>())
        return kernelFrom(launchGray);
    if (const auto* step = stage.as<ConvertStep>()) {
        LostValues* const lost = stage.in.type != stage.out.type ? how.lost : nullptr;
        return kernelFrom(
            [step = *step, lost](const Batch& in, const Batch& out, const Launcher& launcher) {
                launchConvert(in, out, step.divisor, lost, launcher);
            });
    }
    if (const auto* step = stage.as<ClearStep>()) {
        return kernelFrom([step = *step](const Batch&, const Batch& out, const Launcher& launcher) {
            launchClear(out.first, step.reduction, launcher);
        });
    }
    if (const auto* step = stage.as<ReduceStep>()) {
        return kernelFrom(
            [step = *step](const Batch& in, const Batch& out, const Launcher& launcher) {
                if (step.hasCarries)
                    launchSumWithCarries(in, out.first, launcher);
                else
                    launchReduce(in, out.first, step.reduction, launcher);
            });
    }
    if (const auto* step = stage.as<AnalysisStep>()) {
        return kernelFrom(
            [step = *step](const Batch& in, const Batch& out, const Launcher& launcher) {
                analyse(step, in.first, out.first, launcher.stream);
            });
    }
    return nullptr;
}

} // namespace slicewise::cuda
