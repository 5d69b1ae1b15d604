#include "gpu/core/program.h"

#include "gpu/core/error.h"

namespace slicewise {
namespace {

struct PreparedRun {
    std::unique_ptr<Kernel> kernel;
    std::size_t length;
};

// The longest run at the front of the stages, up to most, that the device does in one kernel.
PreparedRun prepareLongest(Device& device, Stages stages, std::size_t most)
{
    for (std::size_t length = most; length > 1; --length) {
        if (auto kernel = device.prepare(stages.first(length)))
            return {std::move(kernel), length};
    }
    return {device.prepare(stages.first(1)), 1};
}

void requireMemory(const Capabilities& device, std::size_t bytes, const Plan& plan)
{
    if (bytes <= device.memoryBytes)
        return;
    throw OutOfMemory(
        "Turning a plane of " + describe(plan.input) + " into one of " + describe(plan.output)
        + " needs at least " + std::to_string(bytes / 1000000) + " MB, and " + device.name + " has "
        + std::to_string(device.memoryBytes / 1000000) + " MB. Lower the output size.");
}

} // namespace

Program::Program(Device& device, Plan planned, bool fused) : plan(std::move(planned))
{
    // Before the kernels, whose tables grow with the planes.
    for (const Stage& stage : plan.stages)
        requireMemory(device.capabilities(), stage.in.bytes() + stage.out.bytes(), plan);

    for (Stages rest = plan.stages; !rest.empty();) {
        auto [kernel, length] = prepareLongest(device, rest, fused ? rest.size() : 1);
        const Stage& last = rest[length - 1];
        const auto* reduce = last.as<ReduceStep>();
        steps.push_back({std::move(kernel), last.out, reduce != nullptr});
        if (reduce) {
            const Stage clearing{ClearStep{reduce->reduction}, last.out, last.out};
            clear = device.prepare({&clearing, 1});
        }
        rest = rest.subspan(length);
    }
}

} // namespace slicewise
