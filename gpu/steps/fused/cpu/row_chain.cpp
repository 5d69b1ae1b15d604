#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/threads.h"
#include "gpu/steps/edges/cpu/edge_rows.h"
#include "gpu/steps/fused/cpu/source_rows.h"
#include "gpu/steps/resize/cpu/resize_rows.h"
#include "gpu/steps/smooth/cpu/smooth_rows.h"
#include "gpu/steps/stencil/cpu/stencil_rows.h"

#include "gpu/steps/convert/convert.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/gray/gray.h"
#include "gpu/steps/reduce/reduce.h"
#include "gpu/steps/smooth/smooth.h"
#include <span>

namespace slicewise::cpu {
namespace {

using Stages = std::span<const Stage>;

template <class Op>
const Stage* findStage(Stages stages)
{
    const auto found = std::ranges::find_if(stages, [](const Stage& s) { return s.as<Op>(); });
    return found == stages.end() ? nullptr : &*found;
}

// About how many rows of its input a thread holds for a stage.
int rowsHeldFor(const Stage& stage)
{
    if (const auto* edges = stage.as<EdgesOp>())
        return (edges->isAutomatic() ? 2 : 1) * (std::min(stage.in.height, 4) + 1)
               + (edges->mode == EdgeMode::Thin ? 8 : 0);
    if (const auto* op = stage.as<StencilOp>())
        return static_cast<int>(std::min<std::size_t>(op->stencil.offsets.size(), 8));
    const bool filters = stage.as<ResizeOp>() || stage.as<SmoothOp>();
    return filters ? std::min(stage.in.height, 4) + 1 : 0;
}

template <class Real>
class ChainKernel final : public CpuKernel {
public:
    ChainKernel(Stages stages, std::optional<ResizeTaps> taps, LostValues* lost)
        : m_stages(stages.begin(), stages.end()),
          m_edges(findStage<EdgesOp>(m_stages)),
          m_whole{stages.back().operation, stages.front().in, stages.back().out},
          m_lost(stages.back().in.type != stages.back().out.type ? lost : nullptr)
    {
        if (taps)
            m_resizer.emplace(*findStage<ResizeOp>(stages), std::move(*taps));
    }

    std::size_t scratchBytesPerPlane() const override
    {
        return isAutomatic() ? m_whole.out.height * sizeof(SquareSum) : 0;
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
        if (isAutomatic()) {
            tallySquares(m_whole, in, extras, tallies, [this](const Band& band) -> SquareSums& {
                return *workspaceFor(band).squares;
            });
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

    bool isAutomatic() const { return m_edges && m_edges->as<EdgesOp>()->isAutomatic(); }

    RowsPointer<Real> chainBeforeEdges() const
    {
        RowsPointer<Real> chain =
            std::make_unique<SourceRows<Real>>(findStage<GrayOp>(m_stages) != nullptr);
        if (m_stages.front().template as<SmoothOp>())
            return appendSmoothing(std::move(chain), m_stages.front());
        if (m_stages.front().template as<StencilOp>())
            return appendStencil(std::move(chain), m_stages.front());
        return m_resizer ? m_resizer->appendTo(std::move(chain)) : std::move(chain);
    }

    Workspace& workspaceFor(const Band& band)
    {
        Workspace& own = m_workspaces[band.thread];
        if (!own.results) {
            own.row = paddedRow<Real>(m_whole.out.rowElements());
            if (isAutomatic())
                own.squares = appendSquareSums(chainBeforeEdges(), *m_edges);
            own.results = m_edges ? appendEdges(chainBeforeEdges(), *m_edges) : chainBeforeEdges();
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
                ops.store(own.row.data(), count, out.shape.type, out.row(y));
        }
        if (m_lost)
            addLost(*m_lost, lost);
    }

    double limitOf(int plane, const SquareSum* tallies) const
    {
        if (!isAutomatic())
            return m_edges ? m_edges->as<EdgesOp>()->limitFor(m_edges->in.type) : 0;
        const SquareSum& total = tallies[std::size_t(plane) * m_whole.out.height];
        return automaticLimit<Real>(total.sum, total.count);
    }

    std::vector<Stage> m_stages;
    const Stage* m_edges;
    Stage m_whole; // From the first stage's input to the last one's output, with its operation.
    LostValues* m_lost;
    std::optional<Resizer<Real>> m_resizer;
    std::vector<Workspace> m_workspaces = std::vector<Workspace>(threadCount());
};

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

// A stage that is no fusion is a chain of one.
KernelPointer RowChainOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    const cpu::Stages stages = stage.parts.empty() ? cpu::Stages(&stage, 1) : stage.parts;
    bool inDouble = needsDouble(stage.in.type);
    std::optional<ResizeTaps> taps;
    if (const Stage* resize = cpu::findStage<ResizeOp>(stages)) {
        if (!ResizeTaps::areWorthMaking(*resize))
            return nullptr;
        taps.emplace(*resize);
        if (taps->addsInDouble && !inDouble && stages.size() > 1)
            return nullptr; // The other stages would round differently than they do alone.
        inDouble = taps->addsInDouble;
    }
    if (inDouble)
        return std::make_unique<cpu::ChainKernel<double>>(stages, std::move(taps), how.lost);
    return std::make_unique<cpu::ChainKernel<float>>(stages, std::move(taps), how.lost);
}

} // namespace slicewise
