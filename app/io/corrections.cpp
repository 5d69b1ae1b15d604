#include "app/io/corrections.h"

namespace slicewise {
namespace {

Input withoutCorrections(Input input)
{
    input.options.axes.clear();
    input.hyperstack.clear();
    input.voxel.reset();
    input.interval.reset();
    input.selection = {};
    return input;
}

std::string lettersOf(const StackInfo& stack)
{
    return stack.array ? stack.array->letters : "";
}

} // namespace

bool hasCorrections(const Input& input)
{
    return !input.options.axes.empty() || !input.hyperstack.empty() || input.voxel
           || input.interval;
}

Input correctedLike(const Input& model, Input input)
{
    if (!hasCorrections(model))
        return input;
    const StackInfo first = openSource(withoutCorrections(model))->info();
    const StackInfo own = openSource(input)->info();
    if (lettersOf(own) == lettersOf(first)) {
        input.options.axes = model.options.axes;
        input.hyperstack = model.hyperstack;
    }
    if (!own.calibration.hasSize() || voxelText(own.calibration) == voxelText(first.calibration))
        input.voxel = model.voxel;
    if (own.metadata.times.empty()
            ? own.calibration.seconds == 0 || own.calibration.seconds == first.calibration.seconds
            : own.metadata.times == first.metadata.times)
        input.interval = model.interval;
    return input;
}

} // namespace slicewise
