#include "gpu/fusion/part.h"
#include "gpu/steps/edges/edges.h"

namespace slicewise {
namespace {

using fusion::instanceOf;

// What the hand-written kernels for aligned rows do, at the copy rate.
bool hasPackedKernel(const EdgesOp& op, PixelType type)
{
    return op.mode != EdgeMode::Thin && !op.isAutomatic() && op.border != Border::Zero
           && type != PixelType::Int8 && type != PixelType::UInt32 && type != PixelType::Int32;
}

std::optional<fusion::Part> edgesPart(const Stage& stage, bool isTame)
{
    const EdgesOp& op = *stage.as<EdgesOp>();
    const PixelType type = stage.in.type;
    const auto window = fusion::Window::of({1, 1, 1, 1}, op.border, stage.in);
    if (!window)
        return std::nullopt;
    const std::string real = fusion::cudaRealFor(type);
    const bool mayLoseSquares = type == PixelType::Float32 && !isTame;
    const std::string hasAnyRange = fusion::cudaBool(mayLoseSquares);
    const SquareCells cells = cellsOf(stage.out);
    const auto writeLimit = [op, type, cells](fusion::JobBytes& job, const fusion::Launch& launch) {
        job.add(EdgeArguments{op.limitFor(type),
                              op.isAutomatic() ? cells.limitsIn(launch.scratch, launch.in.count)
                                               : nullptr});
    };

    fusion::Part part{.header = "gpu/steps/edges/device/edges.cuh",
                      .links = {{instanceOf("Gradients", {cudaTypeOf(type), window->rule()}),
                                 stage.in, window->halo, fusion::writeNoArguments, window->border}},
                      .registers = 5 * fusion::registersForReal(type),
                      .instructions = 13,
                      .isWorthItAlone = !hasPackedKernel(op, type)};
    if (op.mode == EdgeMode::Magnitude) {
        part.links.push_back({instanceOf("Magnitudes", {real, hasAnyRange}), stage.out});
    } else if (op.mode == EdgeMode::Threshold) {
        part.links.push_back(
            {instanceOf("StrongEdges", {real, hasAnyRange}), stage.out, {}, writeLimit});
    } else {
        part.links.push_back({instanceOf("ThinEdges", {real, hasAnyRange, "isExact"}),
                              stage.out,
                              {1, 1, 1, 1},
                              writeLimit});
        part.registers += 3 * fusion::registersForReal(type);
        part.instructions += 10;
        part.mayBeInexact = mayLoseSquares;
    }
    if (op.isAutomatic()) {
        const auto writeCells = [cells](fusion::JobBytes& job, const fusion::Launch& launch) {
            job.add(CellArguments{reinterpret_cast<SquareSum*>(launch.scratch), cells});
        };
        const std::string mayNotBeFinite = fusion::cudaBool(!isInteger(type) && !isTame);
        part.survey = {
            1,
            {instanceOf("SumSquares", {real, mayNotBeFinite}), stage.out, {}, writeCells},
            cells.rows,
            cells.scratchBytesPerPlane()};
    }
    return part;
}

} // namespace

std::optional<fusion::Part> EdgesOp::part(const Stage& stage, const Preparation& /*how*/)
{
    std::optional<fusion::Part> part = edgesPart(stage, false);
    if (part)
        part->forTameValues = std::make_shared<const fusion::Part>(*edgesPart(stage, true));
    return part;
}

} // namespace slicewise
