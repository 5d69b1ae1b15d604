#include "app/code/loop_text.h"

#include "gpu/engine/pipeline.h"

#include <sstream>

namespace slicewise {

Blanks blanksFor(const Strategy& strategy, const Plan& plan, int slices)
{
    const bool isOnce = strategy.allocation == Allocation::Once;
    const bool frees = strategy.allocation == Allocation::EveryIteration;
    const bool pools = !isOnce && !frees;
    const bool uploads = strategy.input == Residence::Host;
    const bool overlaps = uploads && strategy.inFlight > 1;

    Blanks blanks;
    blanks.setIf("reduces", plan.reduces());
    blanks.setIf("once", isOnce);
    blanks.setIf("everyIteration", frees);
    blanks.setIf("pool", pools);
    blanks.setIf("keepsPool", strategy.allocation == Allocation::Pool);
    blanks.setIf("uploads", uploads);
    blanks.setIf("resident", !uploads);
    blanks.setIf("overlaps", overlaps);
    blanks.setIf("pinned", strategy.pinned);
    blanks.setIf("stages", !uploads || strategy.pinned);
    blanks.setIf("stagesPinned", uploads && strategy.pinned);
    blanks.setIf("downloads", strategy.downloads);
    blanks.setIf("waits", strategy.waits);
    blanks.setIf("waitsEachTime", strategy.waits || frees);
    blanks.setIf("graph", strategy.graph);
    blanks.setIf("fused", strategy.fused);
    blanks.setIf("batched", strategy.batched);
    blanks.setIf("pitched", strategy.layout == Layout::Pitched);
    blanks.setIf("grids", strategy.holdsGrids());
    blanks.setIf("slab", strategy.arrays == Arrays::InOneSlab);
    blanks.setIf("table", strategy.addressing != Addressing::Arguments);
    blanks.setIf("oneLaunch", strategy.addressing == Addressing::TableInOneLaunch);

    // A fold that completes by itself must not end inside a batch.
    const auto& fold = plan.legs[0].fold;
    const bool isOneByOne = fold && fold->planes;
    blanks.values = {
        {"STRATEGY", strategy.name},
        {"SUMMARY", strategy.name.find('+') == std::string::npos ? strategy.summary + "."
                                                                 : "It has some knobs turned."},
        {"MALLOC", pools ? "cudaMallocAsync" : "cudaMalloc"},
        {"FREE", pools ? "cudaFreeAsync" : "cudaFree"},
        {"ON_STREAM", pools ? ", m_stream" : ""},
        {"SLOTS", std::to_string(overlaps ? strategy.inFlight : 1)},
        {"SLOT", overlaps ? "m_turn % slots" : "0"},
        {"UPLOAD_STREAM", overlaps ? "m_uploads" : "m_stream"},
        {"LONGEST_BATCH", isOneByOne ? "1" : "run.count()"},
        {"BATCHES_IN_GRAPH",
         std::to_string(strategy.batched
                            ? 1
                            : slicesInGraph(slices, std::max(plan.input().elements(),
                                                             plan.output().elements())))},
    };
    return blanks;
}

std::string loopText(const Blanks& blanks)
{
    return filledIn(blanks.conditions.contains("grids") ? "grids.cpp" : "loop.cpp", blanks);
}

std::vector<std::vector<CodeLine>> loopsSideBySide(std::span<const Strategy> strategies,
                                                   const Plan& plan, int slices)
{
    std::vector<std::vector<CodeLine>> loops;
    for (const Strategy& strategy : strategies) {
        std::istringstream lines(loopText(blanksFor(strategy, plan, slices)));
        std::vector<CodeLine>& loop = loops.emplace_back();
        for (std::string line; std::getline(lines, line);)
            loop.push_back({line});
    }

    // The indentation counts, so a call that moves into the loop is marked.
    for (std::size_t i = 0; i < loops.size() && loops.size() > 1; ++i) {
        const std::vector<CodeLine>& other = loops[i == 0 ? 1 : i - 1];
        for (CodeLine& line : loops[i])
            line.differs = std::ranges::find(other, line.text, &CodeLine::text) == other.end();
    }
    return loops;
}

} // namespace slicewise
