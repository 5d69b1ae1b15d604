#include "gpu/engine/fusion.h"

#include "gpu/steps/convert/convert.h"
#include "gpu/steps/edges/edges.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/gray/gray.h"
#include "gpu/steps/reduce/reduce.h"
#include "gpu/steps/resize/resize.h"
#include "gpu/steps/smooth/smooth.h"
#include "gpu/steps/stencil/stencil_op.h"

#include <algorithm>

namespace slicewise {
namespace {

struct PatternPart {
    bool (*accepts)(const Stage& stage);
    bool isOptional;
};

template <class... Ops>
bool isAnyOf(const Stage& stage)
{
    return (... || (stage.as<Ops>() != nullptr));
}

template <class... Ops>
constexpr PatternPart one{isAnyOf<Ops...>, false};

template <class... Ops>
constexpr PatternPart maybe{isAnyOf<Ops...>, true};

struct Fusion {
    Operation operation;
    std::vector<PatternPart> pattern;

    bool matches(std::span<const Stage> run) const
    {
        for (const PatternPart& part : pattern) {
            if (!run.empty() && part.accepts(run.front()))
                run = run.subspan(1);
            else if (!part.isOptional)
                return false;
        }
        return run.empty();
    }
};

// A run that none of these matches is done stage by stage.
const std::vector<Fusion>& fusionTable()
{
    static const std::vector<Fusion> table{
        {ResizeEdgesOp{}, {one<ResizeOp>, one<EdgesOp>, maybe<ReduceOp>}},
        {RoundedSmoothOp{}, {one<SmoothOp>, one<ConvertOp>}},
        {RowChainOp{},
         {maybe<GrayOp>, maybe<ResizeOp>, maybe<EdgesOp>, maybe<ReduceOp, ConvertOp>}},
        // These two take rows out of order, which only the start of a chain gives cheaply.
        {RowChainOp{}, {one<SmoothOp, StencilOp>, maybe<EdgesOp>, maybe<ReduceOp, ConvertOp>}},
    };
    return table;
}

} // namespace

std::vector<Stage> fusionsAtStartOf(std::span<const Stage> run)
{
    std::vector<Stage> found;
    for (; run.size() > 1; run = run.first(run.size() - 1)) {
        for (const Fusion& fusion : fusionTable()) {
            if (!fusion.matches(run))
                continue;
            found.push_back(
                {fusion.operation, run.front().in, run.back().out, {}, run.front().step});
            found.back().parts.assign(run.begin(), run.end());
        }
    }
    return found;
}

} // namespace slicewise
