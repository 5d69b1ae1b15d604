// A step turns planes on the device into others. It never allocates, copies or waits in a launch.
#pragma once

#include "support.h"

#include <memory>

// The planes of one launch.
struct Call {
    Planes input{};
    std::vector<Planes> outputs; // One, or the levels of a pyramid.
    std::vector<Planes> arrays;
    const int* indices = nullptr;
    void* workspace = nullptr;

    slicewise_task task() const
    {
        return {input, outputs.data(), arrays.data(), indices, workspace};
    }
};

// An array's place among Stack::constants, or else among Slices::inputs.
struct ArrayPlace {
    bool isConstant;
    size_t index;
};

class Step {
public:
    explicit Step(std::vector<ArrayPlace> places) : arrays(std::move(places)) { }
    virtual ~Step() = default;

    // Fills in the sizes of the outputs, and returns the bytes of workspace for each slice.
    virtual size_t prepare(Call& call) = 0;

    virtual void launch(const Call& call, cudaStream_t stream) = 0;

    const std::vector<ArrayPlace> arrays;
};

// Steps from libslicewise.
class BuiltIn final : public Step {
public:
    explicit BuiltIn(const std::string& text, std::vector<ArrayPlace> places = {})
        : Step(std::move(places))
    {
        slicewise_steps* steps = nullptr;
        CHECK(slicewise_steps_create(("@OPTIONS@ --steps '" + text + "'").c_str(), &steps));
        m_steps.reset(steps);
    }

    size_t prepare(Call& call) override
    {
        size_t workspaceBytes = 0;
        call.outputs.resize(slicewise_steps_output_count(handle()));
        const slicewise_task task = call.task();
        CHECK(slicewise_steps_prepare(handle(), &task, call.outputs.data(), &workspaceBytes));
        return workspaceBytes;
    }

    void launch(const Call& call, cudaStream_t stream) override
    {
        const slicewise_task task = call.task();
        CHECK(slicewise_steps_launch(handle(), &task, stream));
    }

    slicewise_steps* handle() const { return m_steps.get(); }

private:
    std::unique_ptr<slicewise_steps, void (*)(slicewise_steps*)> m_steps{nullptr,
                                                                         slicewise_steps_destroy};
};

using Steps = std::vector<std::unique_ptr<Step>>;

// These are in this_recipe.cpp.
Steps stepsForEachSlice();
//@if hasLaterSteps
Steps stepsAfterTheTotal();
//@end
