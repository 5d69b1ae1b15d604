#include "gpu/engine/program.h"

#include "gpu/core/error.h"
#include "gpu/core/memory_need.h"
#include "gpu/core/taps.h"

namespace slicewise {
namespace {

class ChainBuilder {
public:
    ChainBuilder(Device& device, const Preparation& how, Program::Chain& chain)
        : m_device(device), m_how(how), m_chain(chain)
    {
    }

    // Each step is the longest run of stages that the device does in one kernel.
    void append(Stages stages, bool fused)
    {
        while (!stages.empty()) {
            std::size_t length = fused ? stages.size() : 1;
            while (!add(stages.first(length)))
                --length;
            stages = stages.subspan(length);
        }
    }

    void endWith(const std::vector<Level>& levels)
    {
        if (levels.empty())
            m_chain.results.push_back(m_tip);
        for (const Level& level : levels) {
            if (level.shrink)
                add({&*level.shrink, 1});
            const int unconverted = m_tip;
            if (level.convert)
                add({&*level.convert, 1});
            if (level.isResult)
                m_chain.results.push_back(m_tip);
            m_tip = unconverted;
        }
    }

private:
    bool add(Stages stages)
    {
        auto kernel = m_device.prepare(stages, m_how);
        if (!kernel)
            return false;
        m_chain.steps.push_back({std::move(kernel), stages.back().out, m_tip,
                                 stages.back().as<ReduceStep>() != nullptr});
        m_tip = static_cast<int>(m_chain.steps.size()) - 1;
        return true;
    }

    Device& m_device;
    const Preparation& m_how;
    Program::Chain& m_chain;
    int m_tip = Program::input;
};

std::size_t bytesToRun(const Stage& stage, Place place)
{
    // The host holds a filter's taps twice: as they are made, and as its kernel wants them.
    const bool holdsTaps =
        stage.as<ResizeStep>() && place == Place::Host && ResizeTaps::areWorthMaking(stage);
    return stage.in.bytes() + stage.out.bytes() + (holdsTaps ? 2 * ResizeTaps::bytesFor(stage) : 0);
}

void requireMemory(const Capabilities& device, std::size_t bytes, const Plan& plan)
{
    if (bytes <= device.memoryBytes)
        return;
    throw OutOfMemory(describeWork(plan.input, plan.output) + " needs at least "
                      + std::to_string(bytes / 1000000) + " MB, and " + device.name + " has "
                      + std::to_string(device.memoryBytes / 1000000)
                      + " MB. Lower the output size.");
}

} // namespace

std::optional<int> Program::Chain::levelOf(int step) const
{
    const auto found = std::ranges::find(results, step);
    return found == results.end() ? std::nullopt : std::optional<int>(found - results.begin());
}

Program::Program(Device& device, Plan planned, bool fused, const Preparation& how)
    : plan(std::move(planned)), lost(how.lost)
{
    // Before the kernels, whose tables grow with the planes.
    for (const Stage& stage : plan.stages)
        requireMemory(device.capabilities(), bytesToRun(stage, device.capabilities().place), plan);
    requireMemory(device.capabilities(), plan.outputBytes(), plan);

    ChainBuilder slice(device, how, forSlice);
    slice.append(plan.stages, fused);
    const ReduceStep* reduce = plan.reduction();
    if (!reduce) {
        slice.endWith(plan.levels);
        return;
    }
    const Shape& shape = plan.stages.back().out;
    const Stage clearing{ClearStep{reduce->reduction}, shape, shape};
    clear = device.prepare({&clearing, 1}, how);
    ChainBuilder total(device, how, forTotal);
    if (plan.finish)
        total.append({&*plan.finish, 1}, false);
    total.endWith(plan.levels);
}

} // namespace slicewise
