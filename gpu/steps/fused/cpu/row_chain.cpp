#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/threads.h"
#include "gpu/steps/edges/cpu/edge_rows.h"
#include "gpu/steps/fused/cpu/source_rows.h"
#include "gpu/steps/resize/cpu/resize_rows.h"
#include "gpu/steps/smooth/cpu/smooth_rows.h"
#include "gpu/steps/stencil/cpu/stencil_rows.h"

#include "gpu/steps/convert/convert.h"
#include "gpu/steps/fused/cpu/plain_rows.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/gray/gray.h"
#include "gpu/steps/reduce/reduce.h"
#include "gpu/steps/smooth/smooth.h"
#include <span>

namespace slicewise::cpu {
namespace {

using Stages = std::span<const Stage>;

// About how many rows of its input a thread holds for a stage.
int rowsHeldFor(const Stage& stage)
{
    if (const auto* edges = stage.as<EdgesOp>())
        return (edges->isAutomatic() ? 2 : 1) * (std::min(stage.in.height, 4) + 1)
               + (edges->mode == EdgeMode::Thin ? 8 : 0);
    if (const auto* op = stage.as<StencilOp>())
        return static_cast<int>(std::min<std::size_t>(op->stencil.offsets.size(), 8));
    const bool filters = stage.as<ResizeOp>() || stage.as<SmoothOp>();
    return filters ? std::min(stage.in.height, 4) + 1 : stage.as<CropOp>() ? 1 : 0;
}

bool isAutomaticEdges(const Stage& stage)
{
    return stage.as<EdgesOp>() && stage.as<EdgesOp>()->isAutomatic();
}

// How many rows beside its own a row of the output reads.
int rowsReachedBy(const Stage& stage)
{
    if (stage.as<ResizeOp>())
        return static_cast<int>(std::min(resizeAxisOf(stage, true).filterWidth, 1e6));
    return stage.as<EdgesOp>() ? 4 : 2 * stage.placement.y.halo;
}

// All stages must compute in one type, and rows are made more than once only at the start of a
// chain.
bool canChain(Stages stages, const Preparation& how)
{
    constexpr int mostRowsHeld = 16;
    constexpr int mostRowsOfStencil = 7;
    constexpr int longRow = 1 << 18; // Rings hold fewer rows of this length.
    const bool inDouble = needsDouble(stages.front().in.type);
    int rowsReached = 0;
    for (const Stage& stage : stages) {
        const bool isFirst = &stage == &stages.front();
        const bool isLast = &stage == &stages.back();
        const bool makesRows = stage.as<ResizeOp>() || stage.as<SmoothOp>() || stage.as<StencilOp>()
                               || stage.as<EdgesOp>() || stage.as<CropOp>() || stage.as<FlipOp>()
                               || stage.as<ThresholdOp>() || stage.as<ReduceOp>()
                               || (stage.as<GrayOp>() && isFirst)
                               || (stage.as<ConvertOp>() && (isLast || !how.lost));
        if (!makesRows || needsDouble(stage.in.type) != inDouble)
            return false;
        if (isFirst || (&stage == &stages[1] && stages.front().as<GrayOp>()))
            continue;
        rowsReached += rowsReachedBy(stage);
        if (rowsReached > mostRowsHeld
            || (stage.as<StencilOp>() && rowsReachedBy(stage) > mostRowsOfStencil)
            || (rowsReachedBy(stage) > 4 && stage.in.rowElements() > longRow))
            return false;
    }
    return std::ranges::count_if(stages, isAutomaticEdges) <= 1;
}

template <class Real>
class ChainKernel final : public CpuKernel {
public:
    // There are taps for each resize.
    ChainKernel(Stages stages, std::vector<ResizeTaps> taps, LostValues* lost)
        : m_stages(stages.begin(), stages.end()),
          m_whole{stages.back().operation, stages.front().in, stages.back().out},
          m_lost(stages.back().in.type != stages.back().out.type ? lost : nullptr)
    {
        for (const Stage& stage : m_stages) {
            if (stage.as<ResizeOp>())
                m_resizers.emplace_back(stage, std::move(taps[m_resizers.size()]));
            if (isAutomaticEdges(stage))
                m_automatic = &stage;
        }
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return m_automatic ? m_automatic->out.height * sizeof(SquareSum) : 0;
    }

    std::size_t workspaceBytes() const override
    {
        std::size_t elements = m_whole.out.rowElements();
        for (const Stage& stage : m_stages)
            elements += std::size_t(rowsHeldFor(stage)) * stage.in.rowElements();
        const int bands = divideUp(m_whole.out.height, rowsInBand(m_whole, 1));
        return elements * sizeof(Real) * std::min(bands, threadCount());
    }

    void run(const Batch& in, const Batch& out, std::byte* scratch, const Extras& extras) override
    {
        auto* tallies = reinterpret_cast<SquareSum*>(scratch);
        if (m_automatic) {
            tallySquares(
                {m_whole.operation, m_whole.in, m_automatic->out}, in, extras, tallies,
                [this](const Band& band) -> SquareSums& { return *workspaceFor(band).squares; });
        }
        const auto sliceOf = [&](int plane) {
            return Slice{in[plane], limitOf(plane, tallies), extras.from(plane)};
        };
        if (m_whole.as<ReduceOp>()) {
            forEachBand(m_whole, 1, [&](const Band& band) {
                for (int plane = 0; plane < in.count; ++plane)
                    makeBand(sliceOf(plane), band, out.first);
            });
        } else {
            forEachBand(m_whole, in.count, [&](const Band& band) {
                makeBand(sliceOf(band.plane), band, out[band.plane]);
            });
        }
    }

private:
    struct Workspace {
        RowsPointer<Real> results;
        std::unique_ptr<SquareSums> squares;
        std::vector<Real> row;
    };

    bool isStoredByLastStage() const { return m_whole.as<ReduceOp>() || m_whole.as<ConvertOp>(); }

    // All stages if there is no such one.
    RowsPointer<Real> chainBefore(const Stage* end) const
    {
        RowsPointer<Real> chain =
            std::make_unique<SourceRows<Real>>(m_stages.front().template as<GrayOp>());
        auto resizer = m_resizers.begin();
        for (const Stage& stage : m_stages) {
            if (&stage == end)
                break;
            if (stage.as<ResizeOp>())
                chain = resizer++->appendTo(std::move(chain));
            else if (stage.as<SmoothOp>())
                chain = appendSmoothing(std::move(chain), stage);
            else if (stage.as<StencilOp>())
                chain = appendStencil(std::move(chain), stage);
            else if (stage.as<EdgesOp>())
                chain = appendEdges(std::move(chain), stage);
            else if (stage.as<CropOp>())
                chain = std::make_unique<CropRows<Real>>(std::move(chain), stage);
            else if (!stage.as<GrayOp>())
                chain = std::make_unique<InPlaceRows<Real>>(std::move(chain), stage);
        }
        return chain;
    }

    Workspace& workspaceFor(const Band& band)
    {
        Workspace& own = m_workspaces[band.thread];
        if (!own.results) {
            own.row = paddedRow<Real>(m_whole.out.rowElements());
            if (m_automatic)
                own.squares = appendSquareSums(chainBefore(m_automatic), *m_automatic);
            own.results = chainBefore(isStoredByLastStage() ? &m_stages.back() : nullptr);
        }
        return own;
    }

    void makeBand(const Slice& slice, const Band& band, const Plane& out)
    {
        Workspace& own = workspaceFor(band);
        const RowOps<Real>& ops = rowOps<Real>();
        const int count = out.shape.rowElements();
        const auto* reduce = m_whole.as<ReduceOp>();
        const auto* convert = m_whole.as<ConvertOp>();
        // Written in place, a row's wait for memory overlaps its arithmetic.
        const bool isInPlace = !reduce && !convert && !isInteger(out.shape.type)
                               && sizeOf(out.shape.type) == sizeof(Real)
                               && (out.hasOwnPadding || std::ssize(own.row) == count)
                               && out.pitch >= own.row.size() * sizeof(Real);
        LostValues lost;
        own.results->begin(slice);
        for (int y = band.top; y < band.bottom; ++y) {
            if (isInPlace) {
                own.results->make(y, out.row<Real>(y));
                continue;
            }
            own.results->make(y, own.row.data());
            if (convert && convert->divisor != 1) {
                for (Real& value : own.row)
                    value /= static_cast<Real>(convert->divisor);
            }
            if (convert && m_lost)
                ops.noteLost(own.row.data(), count, out.shape.type, lost);
            if (reduce && reduce->hasCarries)
                ops.addWithCarries(own.row.data(), count, out.row<Real>(y),
                                   carriesOf(out).row<Real>(y));
            else if (reduce)
                ops.reduce(own.row.data(), count, reduce->reduction, out.shape.type, out.row(y));
            else
                (convert ? ops.store : ops.storeExact)(own.row.data(), count, out.shape.type,
                                                       out.row(y));
        }
        if (m_lost)
            addLost(*m_lost, lost);
    }

    double limitOf(int plane, const SquareSum* tallies) const
    {
        if (!m_automatic)
            return 0;
        const SquareSum& total = tallies[std::size_t(plane) * m_automatic->out.height];
        return automaticLimit<Real>(total.sum, total.count);
    }

    std::vector<Stage> m_stages;
    const Stage* m_automatic = nullptr; // The edges that find a threshold for each plane.
    Stage m_whole; // From the first stage's input to the last one's output, with its operation.
    LostValues* m_lost;
    std::vector<Resizer<Real>> m_resizers;
    std::vector<Workspace> m_workspaces = std::vector<Workspace>(threadCount());
};

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

// A stage that is no fusion is a chain of one.
KernelPointer RowChainOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    const cpu::Stages stages = stage.parts.empty() ? cpu::Stages(&stage, 1) : stage.parts;
    // A stage that is alone asks for its own kernel, which may be this one.
    if (stage.parts.size() == 1 || !cpu::canChain(stages, how))
        return nullptr;
    bool inDouble = needsDouble(stage.in.type);
    std::vector<ResizeTaps> taps;
    for (const Stage& resize : stages) {
        if (!resize.as<ResizeOp>())
            continue;
        if (!ResizeTaps::areWorthMaking(resize))
            return nullptr;
        if (taps.emplace_back(resize).addsInDouble && !inDouble && stages.size() > 1)
            return nullptr; // The other stages would round differently than they do alone.
        inDouble = taps.back().addsInDouble;
    }
    if (inDouble)
        return std::make_unique<cpu::ChainKernel<double>>(stages, std::move(taps), how.lost);
    return std::make_unique<cpu::ChainKernel<float>>(stages, std::move(taps), how.lost);
}

} // namespace slicewise
