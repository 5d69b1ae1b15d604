#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/edge_rows.h"
#include "gpu/cpu/resize_rows.h"
#include "gpu/cpu/smooth_rows.h"
#include "gpu/cpu/source_rows.h"
#include "gpu/cpu/stencil_rows.h"
#include "gpu/cpu/threads.h"

#include <atomic>

namespace slicewise::cpu {
namespace {

template <class Step>
const Stage* findStage(Stages stages)
{
    const auto found = std::ranges::find_if(stages, [](const Stage& s) { return s.as<Step>(); });
    return found == stages.end() ? nullptr : &*found;
}

struct Band {
    int plane;
    int top;
    int bottom;
    int thread;
};

// Each band makes a few rows of its neighbours again, so bands are as tall as the threads allow.
int rowsInBand(const Stage& whole, int planes)
{
    constexpr std::size_t leastElements = 16384;
    const int height = whole.out.height;
    const std::size_t elements = std::max(whole.in.elements(), whole.out.elements());
    const auto wanted = static_cast<std::size_t>(divideUp(4 * threadCount(), planes));
    // A thread holds several rows. Where those are long, low bands would multiply the memory.
    constexpr int longRow = 1 << 18;
    const int leastRows = whole.out.rowElements() > longRow ? 16 : 1;
    return std::max(leastRows, divideUp(height, static_cast<int>(std::clamp<std::size_t>(
                                                    elements / leastElements, 1, wanted))));
}

// About how many rows of its input a thread holds for a stage.
int rowsHeldFor(const Stage& stage)
{
    if (const auto* edges = stage.as<EdgesStep>())
        return (edges->isAutomatic() ? 2 : 1) * (std::min(stage.in.height, 4) + 1)
               + (edges->mode == EdgeMode::Thin ? 8 : 0);
    if (const auto* step = stage.as<StencilStep>())
        return static_cast<int>(std::min<std::size_t>(step->stencil.offsets.size(), 8));
    const bool filters = stage.as<ResizeStep>() || stage.as<SmoothStep>();
    return filters ? std::min(stage.in.height, 4) + 1 : 0;
}

template <class Body>
void forEachBand(const Stage& whole, int planes, Body body)
{
    const int height = whole.out.height;
    const int rows = rowsInBand(whole, planes);
    const long bands = divideUp(height, rows);
    forEachTask(bands * planes, [&](long task, int thread) {
        const int top = static_cast<int>(task % bands) * rows;
        body(Band{static_cast<int>(task / bands), top, std::min(top + rows, height), thread});
    });
}

template <class Real>
class ChainKernel final : public CpuKernel {
public:
    ChainKernel(Stages stages, std::optional<ResizeTaps> taps, LostValues* lost)
        : m_stages(stages.begin(), stages.end()),
          m_edges(findStage<EdgesStep>(m_stages)),
          m_whole{stages.back().step, stages.front().in, stages.back().out},
          m_lost(stages.back().in.type != stages.back().out.type ? lost : nullptr)
    {
        if (taps)
            m_resizer.emplace(*findStage<ResizeStep>(stages), std::move(*taps));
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

    void run(const Batch& in, const Batch& out, std::byte* scratch) override
    {
        auto* tallies = reinterpret_cast<SquareSum*>(scratch);
        if (isAutomatic())
            tallySquares(in, tallies);
        const auto sliceOf = [&](int plane) { return Slice{in[plane], limitOf(plane, tallies)}; };
        if (m_whole.as<ReduceStep>()) {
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

    bool isAutomatic() const { return m_edges && m_edges->as<EdgesStep>()->isAutomatic(); }

    RowsPointer<Real> chainBeforeEdges() const
    {
        RowsPointer<Real> chain =
            std::make_unique<SourceRows<Real>>(findStage<GrayStep>(m_stages) != nullptr);
        if (m_stages.front().template as<SmoothStep>())
            return appendSmoothing(std::move(chain), m_stages.front());
        if (m_stages.front().template as<StencilStep>())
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
        const auto* reduce = m_whole.as<ReduceStep>();
        const auto* convert = m_whole.as<ConvertStep>();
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
        if (lost.clipped + lost.nans > 0) {
            std::atomic_ref(m_lost->clipped) += lost.clipped;
            std::atomic_ref(m_lost->nans) += lost.nans;
        }
    }

    // One tally for each row, so that the sum does not depend on how rows are shared out.
    // The plane's total ends up in its first.
    void tallySquares(const Batch& in, SquareSum* tallies)
    {
        const Shape& shape = m_whole.out;
        forEachBand(m_whole, in.count, [&](const Band& band) {
            Workspace& own = workspaceFor(band);
            own.squares->begin({in[band.plane]});
            for (int y = band.top; y < band.bottom; ++y)
                tallies[std::size_t(band.plane) * shape.height + y] = own.squares->ofRow(y);
        });
        for (int plane = 0; plane < in.count; ++plane) {
            SquareSum* rows = tallies + std::size_t(plane) * shape.height;
            for (int y = 1; y < shape.height; ++y)
                rows[0] = {rows[0].sum + rows[y].sum, rows[0].count + rows[y].count};
        }
    }

    double limitOf(int plane, const SquareSum* tallies) const
    {
        if (!isAutomatic())
            return m_edges ? m_edges->as<EdgesStep>()->limitFor(m_edges->in.type) : 0;
        const SquareSum& total = tallies[std::size_t(plane) * m_whole.out.height];
        return automaticLimit<Real>(total.sum, total.count);
    }

    std::vector<Stage> m_stages;
    const Stage* m_edges;
    Stage m_whole; // From the first stage's input to the last one's output, with its step.
    LostValues* m_lost;
    std::optional<Resizer<Real>> m_resizer;
    std::vector<Workspace> m_workspaces = std::vector<Workspace>(threadCount());
};

} // namespace

std::unique_ptr<CpuKernel> prepareChain(Stages stages, LostValues* lost)
{
    // These two take rows out of order, which only the start of a chain gives cheaply.
    if (findStage<SmoothStep>(stages.subspan(1)) || findStage<StencilStep>(stages.subspan(1)))
        return nullptr;
    bool inDouble = needsDouble(stages.front().in.type);
    std::optional<ResizeTaps> taps;
    if (const Stage* resize = findStage<ResizeStep>(stages)) {
        if (!ResizeTaps::areWorthMaking(*resize))
            return stages.size() == 1 ? prepareThinResize(*resize) : nullptr;
        taps.emplace(*resize);
        if (taps->addsInDouble && !inDouble && stages.size() > 1)
            return nullptr; // The other stages would round differently than they do alone.
        inDouble = taps->addsInDouble;
    }
    if (inDouble)
        return std::make_unique<ChainKernel<double>>(stages, std::move(taps), lost);
    return std::make_unique<ChainKernel<float>>(stages, std::move(taps), lost);
}

} // namespace slicewise::cpu
