#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/grid_size.h"
#include "gpu/cuda/module_cache.h"
#include "gpu/cuda/pack.h"
#include "gpu/steps/stencil/cuda_source.h"

namespace slicewise::cuda {
namespace {

class StencilKernel final : public CudaKernel {
public:
    StencilKernel(StencilOp op, const StencilSource& source, ModuleCache& modules)
        : m_op(std::move(op)),
          m_module(modules.moduleFor({source.text})),
          m_kernel(m_module->kernel(source.kernel)),
          m_quadKernel(source.quadKernel ? m_module->kernel(source.quadKernel) : nullptr),
          m_tableKernel(source.tableKernel ? m_module->kernel(source.tableKernel) : nullptr),
          m_rowsPerThread(source.rowsPerThread),
          m_instructionsPerPixel(source.instructionsPerPixel)
    {
    }

    void launch(const Batch& in, const Batch& out, std::byte* /*scratch*/,
                const Launcher& launcher) override
    {
        const int height = out.shape().height;
        Launcher forPart = launcher;
        for (int first = 0, count = 0; first < in.count; first += count) {
            forPart.extras = launcher.extras.from(first);
            count = m_readsSlice ? forPart.extras.evenlySpaced(in.count - first) : in.count;
            launcher.budget.forEachRun(
                height, effortOf(in.shape(), out.shape()).times(double(count) / height),
                [&](int begin, int end) {
                    launchRows(in.part(first, count), out.part(first, count), begin, end, forPart);
                });
        }
    }

    Effort effortOf(const Shape& /*in*/, const Shape& out) const override
    {
        return {(30.0 + m_instructionsPerPixel) * static_cast<double>(out.elements()),
                needsDouble(out.type)};
    }

private:
    void launchRows(const Batch& in, const Batch& out, int begin, int end, const Launcher& launcher)
    {
        bool takesQuads = m_quadKernel && holdsPacks(in, 4) && holdsPacks(out, 4);
        for (const ArrayOperand& array : m_op.arrays)
            takesQuads = takesQuads && holdsPacks(launcher.extras.array(array.index, in.count), 4);
        const dim3 block = takesQuads ? dim3(32, 4) : dim3(64, 2);
        const LaunchShape shape{gridFor(block,
                                        divideUp(out.shape().rowElements(), takesQuads ? 4 : 1),
                                        divideUp(end - begin, m_rowsPerThread), in.count),
                                block};
        std::vector<std::byte> job = stencilArguments(m_op, in, out, launcher.extras, begin, end);
        if (launcher.deferred) {
            launcher.deferred->push_back({startWithDriver, m_tableKernel, shape, std::move(job)});
            return;
        }
        void* argument = job.data();
        startWithDriver(takesQuads ? m_quadKernel : m_kernel, shape, &argument, launcher.stream);
    }

    StencilOp m_op;
    bool m_readsSlice = m_op.stencil.has(Stencil::Op::Slice);
    std::shared_ptr<const Module> m_module;
    const void* m_kernel;
    const void* m_quadKernel;
    const void* m_tableKernel;
    int m_rowsPerThread;
    int m_instructionsPerPixel;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer StencilOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return std::make_unique<cuda::StencilKernel>(*stage.as<StencilOp>(),
                                                 cudaSourceOf(stage, how.kernels), *how.modules);
}

} // namespace slicewise
