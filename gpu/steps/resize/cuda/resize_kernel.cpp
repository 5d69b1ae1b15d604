#include "gpu/cuda/cuda_kernel.h"
#include "gpu/steps/resize/cuda/resize_pass.h"
#include "gpu/steps/resize/cuda/strip_tables.h"
#include "gpu/steps/resize/cuda/thin_resize.h"
#include "gpu/steps/resize/thin_resize.h"

#include "gpu/steps/edges/edges.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/reduce/reduce.h"
#include <functional>

namespace slicewise::cuda {
namespace {

using Pass = std::function<void(const Batch& in, const Batch& out, const Launcher& launcher)>;

// What the strip kernels can do after the resize, if they can do all of these stages.
std::optional<StripOutput> stripOutputFor(std::span<const Stage> after)
{
    if (after.empty())
        return StripOutput::Resized;
    const auto* edges = after.front().as<EdgesOp>();
    if (!edges || edges->border == Border::Zero || edges->mode == EdgeMode::Thin
        || edges->isAutomatic())
        return std::nullopt;
    const bool isMagnitude = edges->mode == EdgeMode::Magnitude;
    const PixelType type = after.front().in.type;
    if (!isMagnitude && type == PixelType::Float32
        && !isOrdinaryLimit<float>(edges->limitFor(type)))
        return std::nullopt;
    if (after.size() == 1)
        return isMagnitude ? StripOutput::Magnitude : StripOutput::Threshold;
    const auto* reduce = after[1].as<ReduceOp>();
    if (after.size() == 2 && isMagnitude && reduce
        && (reduce->reduction == Reduction::Sum || reduce->reduction == Reduction::Mean))
        return StripOutput::MagnitudeSum;
    return std::nullopt;
}

// One pass where a strip kernel can do both axes; otherwise one for each, with the plane between
// them in scratch memory. Every choice adds the same taps in the same order.
template <class Real>
class ResizeKernel final : public CudaKernel {
public:
    explicit ResizeKernel(const Preparation& how)
        : m_tables(*how.tables), m_canUseStrips(how.kernels != Kernels::General)
    {
    }

    // False if the stages after the resize cannot be fused with it after all.
    bool build(std::span<const Stage> stages, const ResizeTaps& taps, StripOutput output)
    {
        const Shape& in = stages.front().in;
        const Shape& out = stages.back().out;
        m_mostScratchBytes = mostScratchOfResize(stages.front());
        // Strip kernels compute in the type that the pixels call for.
        m_canUseStrips = m_canUseStrips && needsDouble(in.type) == std::is_same_v<Real, double>;
        if (output == StripOutput::Threshold)
            m_limit = static_cast<Real>(stages[1].as<EdgesOp>()->limitFor(in.type));

        if (taps.verticalFirst || taps.horizontal.isIdentity || taps.vertical.isIdentity) {
            m_last = stripPass({taps.horizontal, taps.vertical, out, output});
            if (m_last)
                return true;
        }
        m_between = in;
        if (taps.verticalFirst) {
            m_between.height = taps.vertical.outputSize();
            m_first = axisPass(taps.vertical, true, m_between, StripOutput::Resized);
        } else {
            m_between.width = taps.horizontal.outputSize();
            m_first = axisPass(taps.horizontal, false, m_between, StripOutput::Resized);
        }
        m_last = axisPass(taps.verticalFirst ? taps.horizontal : taps.vertical, !taps.verticalFirst,
                          out, output);
        return static_cast<bool>(m_last);
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_first ? pitchOf(m_between) * m_between.height : 0;
    }

    std::size_t mostScratchBytesPerPlane() const override { return m_mostScratchBytes; }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        if (!m_first) {
            m_last(in, out, launcher);
            return;
        }
        const Batch between{{scratch, m_between, pitchOf(m_between), Place::Device},
                            in.count,
                            scratchBytesPerPlane()};
        m_first(in, between, launcher);
        m_last(between, out, launcher);
    }

private:
    static std::size_t pitchOf(const Shape& shape) { return paddedPitch(shape.rowBytes(), 128); }

    Pass axisPass(const AxisTaps& taps, bool isVertical, const Shape& out, StripOutput output)
    {
        const AxisTaps other = identityTaps(isVertical ? m_between.width : m_between.height);
        if (Pass pass =
                stripPass({isVertical ? other : taps, isVertical ? taps : other, out, output}))
            return pass;
        return output == StripOutput::Resized ? generalPass(taps, isVertical) : nullptr;
    }

    Pass stripPass(const StripProblem& problem)
    {
        const auto tables =
            m_canUseStrips ? makeStripTables<Real>(problem, m_tables) : std::nullopt;
        if (!tables)
            return nullptr;
        const StripOutput output = problem.output;
        const auto start = output == StripOutput::Resized        ? launchStripResize<Real>
                           : output == StripOutput::MagnitudeSum ? launchStripSum<Real>
                                                                 : launchStripEdges<Real>;
        return [=, limit = m_limit](const Batch& in, const Batch& out, const Launcher& launcher) {
            start({*tables, in, out, output, limit}, launcher.stream);
        };
    }

    Pass generalPass(const AxisTaps& taps, bool isVertical)
    {
        std::vector<Real> weights;
        weights.reserve(taps.weights.size());
        for (int tap = 0; tap < taps.count; ++tap) {
            for (int output = 0; output < taps.outputSize(); ++output)
                weights.push_back(static_cast<Real>(taps.weight(output, tap)));
        }
        const ResizePass<Real> pass{isVertical, taps.count, m_tables.upload(taps.first),
                                    m_tables.upload(weights)};
        return [pass](const Batch& in, const Batch& out, const Launcher& launcher) {
            launchResizePass(pass, in, out, launcher);
        };
    }

    TableStore& m_tables;
    bool m_canUseStrips;
    Real m_limit = 0;
    Shape m_between;
    std::size_t m_mostScratchBytes = 0;
    Pass m_first;
    Pass m_last;
};

class ThinResizeKernel final : public CudaKernel {
public:
    explicit ThinResizeKernel(const Stage& stage) : m_resize(stage)
    {
        m_resize.forEachPass({{nullptr, stage.in}}, {{nullptr, stage.out}}, nullptr,
                             [this](const ResizeAxis& axis, const Batch&, const Batch& to) {
                                 m_partialSumBytes =
                                     std::max(m_partialSumBytes, partialSumBytes(axis, to.shape()));
                             });
    }

    // The partial sums of all planes come first, and keep the rest aligned.
    std::size_t scratchBytesPerPlane() const override
    {
        return m_partialSumBytes + m_resize.scratchBytesPerPlane();
    }

    void launch(const Batch& in, const Batch& out, std::byte* scratch,
                const Launcher& launcher) override
    {
        m_resize.forEachPass(in, out, scratch + m_partialSumBytes * in.count,
                             [&](const ResizeAxis& axis, const Batch& from, const Batch& to) {
                                 launchThinResizePass(axis, from, to, scratch, launcher);
                             });
    }

private:
    ThinResize m_resize;
    std::size_t m_partialSumBytes = 0;
};

template <class Real>
std::unique_ptr<CudaKernel> build(std::span<const Stage> stages, const ResizeTaps& taps,
                                  StripOutput output, const Preparation& how)
{
    auto kernel = std::make_unique<ResizeKernel<Real>>(how);
    return kernel->build(stages, taps, output) ? std::move(kernel) : nullptr;
}

KernelPointer prepareResize(std::span<const Stage> stages, const Preparation& how)
{
    const auto output = stripOutputFor(stages.subspan(1));
    if (!output)
        return nullptr;
    if (!ResizeTaps::areWorthMaking(stages.front()))
        return stages.size() == 1 ? std::make_unique<ThinResizeKernel>(stages.front()) : nullptr;
    const ResizeTaps taps(stages.front());
    return taps.addsInDouble ? build<double>(stages, taps, *output, how)
                             : build<float>(stages, taps, *output, how);
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer ResizeOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return cuda::prepareResize({&stage, 1}, how);
}

KernelPointer ResizeEdgesOp::cudaKernel(const Stage& stage, const Preparation& how)
{
    return cuda::prepareResize(stage.parts, how);
}

} // namespace slicewise
