#include "recipe.h"

#include <algorithm>

Recipe::~Recipe()
{
    for (void* block : m_lasting)
        cudaFree(block);
}

Planes Recipe::allocate(const Planes& planes)
{
    CHECK(cudaMalloc(&m_lasting.emplace_back(), bytesOf(laidOut(planes))));
    return at(laidOut(planes), m_lasting.back());
}

void Recipe::loadConstants(const std::vector<Planes>& constants)
{
    for (size_t i = 0; i < constants.size(); ++i) {
        if (i == m_constants.size())
            m_constants.push_back(allocate(constants[i]));
        copyAsync(m_constants[i], constants[i], cudaMemcpyHostToDevice, nullptr);
        CHECK(cudaStreamSynchronize(nullptr));
    }
}

std::vector<Planes> Recipe::arraysFor(const Step& step, const Slices& slices) const
{
    std::vector<Planes> arrays;
    for (const ArrayPlace& place : step.arrays)
        arrays.push_back(place.isConstant ? m_constants[place.index] : slices.inputs[place.index]);
    return arrays;
}

const Plan& Recipe::planFor(const Slices& slices)
{
    const std::pair size(slices.inputs[0].width, slices.inputs[0].height);
    if (const auto found = m_plans.find(size); found != m_plans.end())
        return found->second;

    const Slices one = part(slices, 0, 1);
    Plan plan;
    plan.bufferBytes.resize(std::min<size_t>(m_steps.size() - 1, 2));
    for (size_t k = 0; k < m_steps.size(); ++k) {
        Call call;
        call.input = k == 0 ? one.inputs[0] : plan.calls.back().outputs[0];
        call.arrays = arraysFor(*m_steps[k], one);
        plan.workspaceBytes.push_back(m_steps[k]->prepare(call));
        for (Planes& output : call.outputs)
            output = laidOut(output);
        if (k + 1 < m_steps.size())
            plan.bufferBytes[k % 2] = std::max(plan.bufferBytes[k % 2], bytesOf(call.outputs[0]));
        plan.calls.push_back(call);
    }
//@if reduces
    if (m_plans.empty())
        prepareFinish(plan.calls.back());
//@else
    for (const Planes& result : plan.calls.back().outputs)
        plan.bufferBytes.push_back(bytesOf(result));
//@end
    if (const size_t most =
            *std::max_element(plan.workspaceBytes.begin(), plan.workspaceBytes.end()))
        plan.bufferBytes.push_back(most);
    return m_plans[size] = plan;
}

std::vector<Planes> Recipe::launch(const Slices& slices, const std::vector<void*>& buffers,
                                   cudaStream_t stream)
{
    const Plan& plan = planFor(slices);
    Call call;
    call.indices = slices.indices;
    for (size_t k = 0; k < m_steps.size(); ++k) {
        call.input = k == 0 ? slices.inputs[0] : call.outputs[0];
        call.arrays = arraysFor(*m_steps[k], slices);
        call.workspace =
            plan.workspaceBytes[k] > 0 ? buffers[plan.bufferBytes.size() - 1] : nullptr;
        call.outputs = plan.calls[k].outputs;
        for (Planes& output : call.outputs)
            output.count = slices.count();
        if (k + 1 < m_steps.size())
            call.outputs[0].data = buffers[k % 2];
//@if !reduces
        for (size_t level = 0; k + 1 == m_steps.size() && level < call.outputs.size(); ++level)
            call.outputs[level].data = buffers[std::min<size_t>(k, 2) + level];
//@end
        m_steps[k]->launch(call, stream);
    }
//@if reduces
    Planes total{};
    CHECK(slicewise_steps_total(reduction(), &total));
    return {total};
//@else
    return call.outputs;
//@end
}
//@if downloads

size_t Recipe::returnedBytes(const Slices& slices)
{
//@if reduces
    planFor(slices);
    Planes total{};
    CHECK(slicewise_steps_total(reduction(), &total));
    return bytesOf(total);
//@else
    size_t bytes = 0;
    for (const Planes& result : planFor(slices).calls.back().outputs)
        bytes += bytesOf(result) * slices.count();
    return bytes;
//@end
}
//@end
//@if reduces

void Recipe::prepareFinish(const Call& reducing)
{
    for (const Planes& result : reducing.outputs)
        m_reduced.push_back(allocate(result));
//@if hasLaterSteps
    static const int index = @LATER_SLICE@;
    for (const auto& step : m_laterSteps) {
        Call call;
        call.input = m_laterCalls.empty() ? m_reduced[0] : m_laterCalls.back().outputs[0];
        call.arrays = arraysFor(*step, {});
        call.indices = &index;
        CHECK(cudaMalloc(&m_lasting.emplace_back(), std::max<size_t>(step->prepare(call), 1)));
        call.workspace = m_lasting.back();
        for (Planes& output : call.outputs)
            output = allocate(output);
        m_laterCalls.push_back(call);
    }
//@end
}

const std::vector<Planes>& Recipe::finishTotal(cudaStream_t stream)
{
    CHECK(slicewise_steps_finish(reduction(), m_reduced.data(), stream));
//@if hasLaterSteps
    for (size_t k = 0; k < m_laterSteps.size(); ++k)
        m_laterSteps[k]->launch(m_laterCalls[k], stream);
    return m_laterCalls.back().outputs;
//@else
    return m_reduced;
//@end
}
//@end
