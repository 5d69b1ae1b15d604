#include "gpu/steps/kernel/kernel.h"

#include "gpu/core/arithmetic.h"
#include "gpu/core/mistake.h"
#include "gpu/core/number_text.h"
#include "gpu/recipe/planner.h"
#include "gpu/steps/convert/convert.h"
#include "gpu/steps/kernel/transpose.h"

#include <filesystem>

namespace slicewise {
namespace {

using Role = KernelArgument::Role;

bool holdsEveryValue(PixelType wide, PixelType narrow)
{
    if (!isInteger(wide))
        return wide == PixelType::Float64 || !needsDouble(narrow);
    const auto outer = integerRange<double>(wide);
    const auto inner = integerRange<double>(narrow);
    return isInteger(narrow) && outer.low <= inner.low && outer.high >= inner.high;
}

void refuseUnknownParameters(const KernelFile& file, const std::string& fileName)
{
    const std::vector<KernelArgument> known = file.arguments(Role::Parameter);
    std::vector<std::string_view> names;
    names.reserve(known.size());
    for (const KernelArgument& parameter : known)
        names.emplace_back(parameter.name);
    for (const auto& [name, value] : file.parameters) {
        if (std::ranges::count(names, name) == 0) {
            throw UsageError(std::string(trimmed(std::string("The kernel in ")
                                                     .append(fileName)
                                                     .append(" has no parameter ")
                                                     .append(name)
                                                     .append(". ")
                                                     .append(suggestionFor(name, names)))));
        }
    }
}

double valueFor(const KernelArgument& parameter, PixelType type, const KernelFile& file)
{
    const std::string& name = parameter.name;
    if (!file.parameters.contains(name) && !parameter.fallback)
        throw UsageError("The kernel needs a value for " + name + ". Give the step " + name
                         + "=VALUE.");
    const double value =
        file.parameters.contains(name) ? file.parameters.at(name) : *parameter.fallback;
    const auto range = integerRange<double>(type);
    if (isInteger(type)
        && !(value == std::trunc(value) && value >= range.low && value <= range.high)) {
        throw UsageError("The kernel takes " + name + " as " + pixelTypeNames.nameOf(type)
                         + ", which cannot hold " + exactText(value) + ".");
    }
    return value;
}

UsersKernelOp operationFor(const KernelFile& file, Planner& planner)
{
    const std::string fileName = std::filesystem::path(file.path).filename();
    if (!file.source) {
        throw UsageError("The kernel in \"" + file.path
                         + "\" is code that would run on your GPU. Allow it only if you trust it.");
    }
    if (!file.source->problem.empty())
        throw UsageError(file.source->problem);
    refuseUnknownParameters(file, fileName);

    UsersKernelOp op{fileName, file.source, planner.shape().type};
    op.readsSlice = !planner.hasFoldedZ();
    op.areArraysTransposed = planner.isTransposed();
    for (const KernelArgument& argument : file.source->arguments) {
        auto& bound = op.arguments.emplace_back(
            UsersKernelOp::Bound{argument, argument.type.forInput(op.stepInput)});
        if (argument.role == Role::Parameter)
            bound.value = valueFor(argument, bound.type, file);
        else if (argument.role == Role::Array)
            bound.array = planner.array(argument.name);
    }
    return op;
}

void transposeIfNeeded(Planner& planner)
{
    if (const Shape in = planner.shape(); planner.isTransposed())
        planner.add(TransposeOp{}, {in.height, in.width, in.samples, in.type}, wholePlaneInPlace);
}

void planKernel(const Step& step, Planner& planner)
{
    const UsersKernelOp op = operationFor(*step.kernel(), planner);
    const auto shapeFor = [&](Role role) {
        Shape shape = planner.shape();
        shape.type = std::ranges::find(op.arguments, role, [](const auto& bound) {
                         return bound.argument.role;
                     })->type;
        return shape;
    };
    const Shape in = shapeFor(Role::Input);
    if (!holdsEveryValue(in.type, op.stepInput)) {
        const std::string wanted = pixelTypeNames.nameOf(in.type);
        throw UsageError(
            "The kernel in " + op.fileName + " takes " + wanted
            + ", which cannot hold every value of " + pixelTypeNames.nameOf(op.stepInput)
            + ". Declare its input as Plane<const In>, or put convert(" + wanted + ") before it.");
    }
    if (in.type != op.stepInput)
        planner.add(ConvertOp{}, in);
    transposeIfNeeded(planner);
    if (constexpr int mostBlocks = 65535;
        divideUp(planner.shape().height, op.source->blockHeight) > mostBlocks) {
        throw UsageError("The planes have more than "
                         + std::to_string(mostBlocks * op.source->blockHeight)
                         + " rows, which is too many for one grid of the kernel's blocks.");
    }
    planner.add(op, shapeFor(Role::Output), wholePlaneInPlace);
    transposeIfNeeded(planner);
}

} // namespace

const StepKind& kernelStep()
{
    static const StepKind kind{
        .name = "kernel",
        .help = "Your own CUDA kernel. It needs a GPU.",
        .example = "kernel(\"step.cu\")",
        .arguments = {{.name = "file",
                       .type = ArgumentType::Kernel,
                       .help = "The kernel's source",
                       .example = "\"step.cu\""}},
        .plan = planKernel,
        .traits =
            [](const Step& step) {
                return StepTraits{.effect = Effect::Measures,
                                  .isProportional = false,
                                  .readsSlice = !step.kernel()->arguments(Role::Slice).empty()};
            },
    };
    return kind;
}

} // namespace slicewise
