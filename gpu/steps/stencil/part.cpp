#include "gpu/fusion/part.h"
#include "gpu/steps/stencil/cuda_expression.h"
#include "gpu/steps/stencil/stencil_op.h"

#include <algorithm>

namespace slicewise {
namespace {

using fusion::instanceOf;
using std::to_string;

// The job has room for one of each even if there is none, since an array cannot be empty.
std::size_t roomFor(std::size_t count)
{
    return std::max<std::size_t>(count, 1);
}

std::string lambdaText(const std::string& name, const std::string& pixel)
{
    return "        const auto " + name + " = [&](int dy, int dx) { return " + pixel + "; };\n";
}

std::string expressionText(const Stage& stage, const fusion::Window& window)
{
    const StencilOp& op = *stage.as<StencilOp>();
    const std::string above = to_string(window.reach.above);
    const std::string left = to_string(window.reach.left);
    std::string text =
        "using Real = " + cudaTypeOf(stage.out.type) + ";" + stencilFunctionsText
        + "struct Expression {\n    using Result = Real;\n    using Arguments = "
        + instanceOf("StencilArguments", {"Real", to_string(roomFor(op.arrays.size())),
                                          to_string(roomFor(op.stencil.parameters.size()))})
        + ";\n    template <class Pixel>\n    SLICEWISE_DEVICE static Real of(Pixel pixel, const "
          "Arguments& job, const Place& at, int x, int y)\n    {\n"
        + "        x += " + left + ";\n        y += " + above + ";\n"
        + "        const Real row = y, col = x, slice = job.firstSlice + job.sliceStep * "
          "at.tile.plane;\n"
        + lambdaText("I", "pixel(" + above + " + dy, " + left + " + dx)");
    for (std::size_t i = 0; i < op.arrays.size(); ++i) {
        text += lambdaText(
            "A" + to_string(i),
            instanceOf("arrayPixel", {"Real", cudaTypeOf(op.arrays[i].shape.type), window.rule()})
                + "(job.arrays[" + to_string(i) + "], at, x + dx, y + dy)");
    }
    return text + "        return "
           + cudaExpressionOf(op.stencil, stage.out.type == PixelType::Float64) + ";\n    }\n};\n";
}

void writeArguments(const StencilOp& op, PixelType type, fusion::JobBytes& job,
                    const fusion::Launch& launch)
{
    const Extras& extras = launch.extras;
    for (const ArrayOperand& array : op.arrays)
        job.add(fusion::planesOf(extras.array(array.index, launch.in.count), 1, false));
    if (op.arrays.empty())
        job.add(fusion::Planes{});
    job.add(extras.slice(0));
    job.add(launch.in.count > 1 ? extras.slice(1) - extras.slice(0) : 0);
    for (const Stencil::Parameter& parameter : op.stencil.parameters)
        job.addReal(extras.parameter(parameter.name, parameter.value), type);
    if (op.stencil.parameters.empty())
        job.addReal(0, type);
}

} // namespace

// Offsets that move with a parameter cannot pick their pixels out of registers.
std::optional<fusion::Part> StencilOp::part(const Stage& stage, const Preparation& /*how*/)
{
    constexpr std::size_t mostOperands = 12; // A launch has room for 4 KB of arguments.
    constexpr int mostWeight = 400;
    const StencilOp& op = *stage.as<StencilOp>();
    const Stencil& stencil = op.stencil;
    const auto window = fusion::Window::of(reachOf(stencil), op.border, stage.in);
    if (!window || !stencil.hasFixedOffsets() || weightOf(stencil) > mostWeight
        || op.arrays.size() + stencil.parameters.size() > mostOperands)
        return std::nullopt;

    const Reach& halo = window->halo;
    const PixelType type = stage.out.type;
    const std::string body = expressionText(stage, *window);
    const std::string name = "stencil" + to_string(std::hash<std::string>()(body));
    const int rows = std::min(halo.above + halo.below, 1000);
    const int rowsOfFour = rows * (4 + std::min(halo.left + halo.right, 1000));
    return fusion::Part{
        .header = "gpu/steps/stencil/device/stencil.cuh",
        .links = {{instanceOf("StencilPart",
                              {name + "::Expression", to_string(halo.above), to_string(halo.below),
                               to_string(halo.left), to_string(halo.right), window->rule()}),
                   stage.in, halo,
                   [op, type](fusion::JobBytes& job, const fusion::Launch& launch) {
                       writeArguments(op, type, job, launch);
                   },
                   window->border, stencil.has(Stencil::Op::Row) || !op.arrays.empty()}},
        .registers = divideUp(rowsOfFour, 4) * fusion::registersForReal(type),
        .instructions = weightOf(stencil) + 6 * static_cast<int>(op.arrays.size()),
        .definitions = "namespace " + name + " {\n" + body + "}\n",
        .readsSlice = stencil.has(Stencil::Op::Slice),
        .dependsOnSize = window->border == Border::Mirror,
        .isWorthItAlone = false};
}

} // namespace slicewise
