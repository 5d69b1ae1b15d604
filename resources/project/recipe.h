// Takes slices on the device through the steps, in buffers that the loop provides.
#pragma once

#include "steps.h"

#include <map>

// What one slice of some size needs.
struct Plan {
    std::vector<Call> calls;            // By step. They have sizes, and no data.
    std::vector<size_t> workspaceBytes; // By step.

    // At most two between the steps, then the results, and any workspace.
    std::vector<size_t> bufferBytes;
};

class Recipe {
public:
    Recipe() = default;
    Recipe(const Recipe&) = delete;
    ~Recipe();

    // Uploads them, and waits. Their sizes must stay as they were the first time.
    void loadConstants(const std::vector<Planes>& constants);

    const Steps& steps() const { return m_steps; }

    // The first call for a size makes the kernels.
    const Plan& planFor(const Slices& slices);

    std::vector<Planes> arraysFor(const Step& step, const Slices& slices) const;

//@if reduces
    // Adds the slices to the running total, and returns that.
//@else
    // Returns the results.
//@end
    std::vector<Planes> launch(const Slices& slices, const std::vector<void*>& buffers,
                               cudaStream_t stream);
//@if downloads

    // How much that returns.
    size_t returnedBytes(const Slices& slices);
//@end
//@if reduces

    void restartTotal() { CHECK(slicewise_steps_restart(reduction())); }

    // Queues what follows the last slice, and returns the results.
    const std::vector<Planes>& finishTotal(cudaStream_t stream);
//@end

private:
    Planes allocate(const Planes& planes);
//@if reduces
    slicewise_steps* reduction() const { return static_cast<BuiltIn&>(*m_steps.back()).handle(); }
    void prepareFinish(const Call& reducing);
//@end

    Steps m_steps = stepsForEachSlice();
    std::map<std::pair<int, int>, Plan> m_plans; // By width and height.
    std::vector<Planes> m_constants;
    std::vector<void*> m_lasting; // The memory that no strategy would allocate more than once.
//@if reduces
    std::vector<Planes> m_reduced;
//@end
//@if hasLaterSteps
    Steps m_laterSteps = stepsAfterTheTotal();
    std::vector<Call> m_laterCalls;
//@end
};
