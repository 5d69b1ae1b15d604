#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/module_cache.h"
#include "gpu/fusion/chain.h"
#include "gpu/steps/edges/cuda/edges_launch.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/resize/resize.h"

namespace slicewise::cuda {
namespace {

class GeneratedKernel final : public CudaKernel {
public:
    GeneratedKernel(fusion::Chain chain, std::shared_ptr<const Module> module, const Stage& first)
        : m_chain(std::move(chain)),
          m_module(std::move(module)),
          m_main(m_module->kernel(fusion::Chain::mainKernel)),
          m_survey(m_chain.hasSurvey() ? m_module->kernel(fusion::Chain::surveyKernel) : nullptr),
          m_scratchOfResize(first.as<ResizeOp>() ? mostScratchOfResize(first) : 0)
    {
    }

    std::size_t scratchBytesPerPlane() const override { return m_chain.scratchBytesPerPlane(); }
    bool mayComeApart() const override { return m_chain.dependsOnSize(); }

    std::size_t mostScratchBytesPerPlane() const override
    {
        return std::max(scratchBytesPerPlane(), m_scratchOfResize);
    }

    Effort effortOf(const Shape& /*in*/, const Shape& /*out*/) const override
    {
        return m_chain.effortOfPlane();
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        const auto start = [&](fusion::Chain::Start& each) {
            void* job = each.job.data();
            startWithDriver(
                each.isSurvey ? m_survey : m_main,
                {dim3(each.strips, each.tileRows, each.planes), fusion::lanes, each.sharedBytes},
                &job, launcher.stream);
        };
        const auto sumUp = [&](const Stage& edges, int planes) {
            launchLimits(edges.out, edges.in.type, planes, scratch, launcher);
        };
        m_chain.run({in, out, scratch, launcher.extras}, launcher.budget, {start, sumUp});
    }

private:
    fusion::Chain m_chain;
    std::shared_ptr<const Module> m_module;
    const void* m_main;
    const void* m_survey;
    std::size_t m_scratchOfResize;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer GeneratedOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    auto chain =
        how.kernels == Kernels::Fastest ? fusion::Chain::of(stage.parts, how) : std::nullopt;
    auto module = chain ? how.modules->moduleIfAvailable(chain->text(), how.awaited) : nullptr;
    if (!module)
        return nullptr;
    chain->uploadTables(*how.tables);
    return std::make_unique<cuda::GeneratedKernel>(std::move(*chain), std::move(module),
                                                   stage.parts.front());
}

} // namespace slicewise
