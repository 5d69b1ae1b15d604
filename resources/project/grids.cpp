// The strategy @STRATEGY@. @SUMMARY@
//
// Every slice is a grid that stays on the device, with an array for each step's output.

#include "loop.h"

#include <algorithm>

namespace {

struct Grid {
    Slices slice;            // On the device.
    std::vector<Call> calls; // By step.
    Planes workspace{};      // One row of bytes, which may be empty.
};

class GridLoop final : public Loop {
public:
    explicit GridLoop(Recipe& recipe) : m_recipe(recipe), m_steps(recipe.steps()) { }

    void pass(const Taker& take) override
    {
//@if !once
        allocate(m_outputs);
        connectSteps();
//@end
//@if reduces
        m_recipe.restartTotal();
//@end
//@if oneLaunch
        for (const Table& table : m_tables) // Each does one step of every grid.
            CHECK(slicewise_table_launch(table.onHost, table.onDevice, m_stream));
//@end
        for (size_t g = 0; g < m_grids.size(); ++g) {
//@if table
//@if !oneLaunch
            for (size_t k = 0; k < stepsWithOutputs(); ++k) {
                const Table& table = m_tables[k * m_grids.size() + g];
                CHECK(slicewise_table_launch(table.onHost, table.onDevice, m_stream));
            }
//@end
//@if reduces
            // The total takes one grid after another.
            m_steps.back()->launch(m_grids[g].calls.back(), m_stream);
//@end
//@else
            for (size_t k = 0; k < m_steps.size(); ++k)
                m_steps[k]->launch(m_grids[g].calls[k], m_stream);
//@end
//@if !reduces
            if (take)
                take(m_grids[g].calls.back().outputs, m_stream);
//@end
        }
//@if reduces
        const std::vector<Planes>& results = m_recipe.finishTotal(m_stream);
        if (take)
            take(results, m_stream);
//@end
        CHECK(cudaStreamSynchronize(m_stream));
//@if !once
        for (Planes* array : m_outputs) {
            CHECK(cudaFree(array->data));
            array->data = nullptr;
        }
//@end
    }

    void setUp(const Stack& stack)
    {
        CHECK(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking));
        for (const Slices& run : stack.runs) {
            const Plan& plan = m_recipe.planFor(run);
            const size_t workspace =
                *std::max_element(plan.workspaceBytes.begin(), plan.workspaceBytes.end());
            for (int i = 0; i < run.count(); ++i)
                m_grids.push_back(
                    {part(run, i, 1),
                     plan.calls,
                     {nullptr, 0, 0, int(workspace), 1, 1, 1, SLICEWISE_UINT8, SLICEWISE_DEVICE}});
        }
        for (Grid& grid : m_grids) {
            for (Planes& input : grid.slice.inputs)
                m_inputs.push_back(&(input = at(input, nullptr)));
            for (size_t k = 0; k < stepsWithOutputs(); ++k) {
                for (Planes& output : grid.calls[k].outputs)
                    m_outputs.push_back(&output);
            }
            if (grid.workspace.width > 0)
                m_outputs.push_back(&grid.workspace);
        }
//@if slab
        placeInSlab();
//@else
        allocate(m_inputs);
//@if once
        allocate(m_outputs);
//@end
//@end
//@if once
        connectSteps();
//@end
//@if table
        makeTables();
//@end
    }

    void load(const Stack& stack) override
    {
        auto input = m_inputs.begin();
        for (const Slices& run : stack.runs) {
            for (int i = 0; i < run.count(); ++i) {
                for (const Planes& given : run.inputs)
                    copyAsync(**input++, part(given, i, 1), cudaMemcpyHostToDevice, m_stream);
            }
        }
        CHECK(cudaStreamSynchronize(m_stream));
    }

    // The statuses are dropped, since this may run because of another error.
    ~GridLoop() override
    {
        cudaStreamSynchronize(m_stream);
//@if table
        for (const Table& table : m_tables) {
            cudaFree(table.onDevice);
            slicewise_table_destroy(table.onHost);
        }
//@end
//@if slab
        cudaFree(m_slab);
//@else
        for (const auto* arrays : {&m_inputs, &m_outputs}) {
            for (const Planes* array : *arrays)
                cudaFree(array->data);
        }
//@end
        cudaStreamDestroy(m_stream);
    }

private:
//@if reduces
    size_t stepsWithOutputs() const
    {
        return m_steps.size() - 1;
    } // The last adds to the total instead.
//@else
    size_t stepsWithOutputs() const { return m_steps.size(); }
//@end

//@if slab
    // One allocation holds every array.
    void placeInSlab()
    {
        std::vector<Planes*> arrays = m_inputs;
        arrays.insert(arrays.end(), m_outputs.begin(), m_outputs.end());
        std::vector<size_t> offsets;
        size_t bytes = 0;
        for (Planes* array : arrays) {
//@if pitched
            *array = withPitch(*array, roundUp(rowBytes(*array), 512)); // As cudaMallocPitch would.
            offsets.push_back(bytes);
//@else
            // An array starts on the largest power of two that its rows start on.
            *array = packed(*array);
            offsets.push_back(roundUp(bytes, std::min<size_t>(array->pitch & -array->pitch, 512)));
//@end
            bytes = offsets.back() + bytesOf(*array);
        }
        CHECK(cudaMalloc(&m_slab, bytes));
        for (size_t i = 0; i < arrays.size(); ++i)
            arrays[i]->data = static_cast<char*>(m_slab) + offsets[i];
    }
//@else
    static void allocate(const std::vector<Planes*>& arrays)
    {
        for (Planes* array : arrays) {
//@if pitched
            size_t pitch = 0;
            CHECK(cudaMallocPitch(&array->data, &pitch, rowBytes(*array), array->height));
            *array = withPitch(*array, pitch);
//@else
            *array = packed(*array);
            CHECK(cudaMalloc(&array->data, bytesOf(*array)));
//@end
        }
    }
//@end

    // Each step reads what the one before has written.
    void connectSteps()
    {
        for (Grid& grid : m_grids) {
            for (size_t k = 0; k < m_steps.size(); ++k) {
                Call& call = grid.calls[k];
                call.input = k == 0 ? grid.slice.inputs[0] : grid.calls[k - 1].outputs[0];
                call.arrays = m_recipe.arraysFor(*m_steps[k], grid.slice);
                call.indices = grid.slice.indices;
                call.workspace = grid.workspace.data;
            }
        }
    }
//@if table

    // The pointers and pitches of some grids' arrays, from which a kernel finds its planes.
    struct Table {
        slicewise_table* onHost = nullptr;
        void* onDevice = nullptr;
    };

    void makeTables()
    {
        for (size_t k = 0; k < stepsWithOutputs(); ++k) {
            std::vector<slicewise_task> tasks;
            for (const Grid& grid : m_grids)
                tasks.push_back(grid.calls[k].task());
//@if oneLaunch
            addTable(*m_steps[k], tasks.data(), int(tasks.size()));
//@else
            for (const slicewise_task& task : tasks)
                addTable(*m_steps[k], &task, 1);
//@end
        }
    }

    void addTable(const Step& step, const slicewise_task* tasks, int count)
    {
        Table& table = m_tables.emplace_back();
        const void* bytes = nullptr;
        size_t size = 0;
        CHECK(slicewise_table_create(static_cast<const BuiltIn&>(step).handle(), tasks, count,
                                     &table.onHost));
        CHECK(slicewise_table_bytes(table.onHost, &bytes, &size));
        CHECK(cudaMalloc(&table.onDevice, size));
        CHECK(cudaMemcpyAsync(table.onDevice, bytes, size, cudaMemcpyHostToDevice, m_stream));
    }
//@end

    Recipe& m_recipe;
    const Steps& m_steps;
    cudaStream_t m_stream = nullptr;
    std::vector<Grid> m_grids;
    std::vector<Planes*> m_inputs; // Both point into the grids.
    std::vector<Planes*> m_outputs;
//@if slab
    void* m_slab = nullptr;
//@end
//@if table
    std::vector<Table> m_tables;
//@end
};

} // namespace

std::unique_ptr<Loop> makeLoop(Recipe& recipe, const Stack& stack)
{
    auto loop = std::make_unique<GridLoop>(recipe);
    loop->setUp(stack);
    return loop;
}
