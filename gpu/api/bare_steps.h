#pragma once

#include "gpu/api/session_options.h"
#include "gpu/api/slicewise_steps.h"
#include "gpu/backends/backends.h"
#include "gpu/engine/program_cache.h"
#include "gpu/engine/running_total.h"

namespace slicewise {

// What is behind a slicewise_steps. The header says what its calls do; these throw instead.
class BareSteps {
public:
    // The launches of some tasks, one table after another.
    struct Tables {
        std::vector<std::pair<KernelPointer, std::size_t>>
            launches; // Each with its place in the bytes.
        std::vector<std::byte> bytes;
    };

    BareSteps(const SessionOptions& options, Kernels kernels);

    const DeviceChoice& choice() const { return m_choice; }
    int outputCount() const { return m_levels; }

    std::size_t prepare(const slicewise_task& task, slicewise_planes* outputs);
    void launch(const slicewise_task& task, void* stream);

    slicewise_planes total() const;
    void finish(const slicewise_planes* outputs, void* stream);
    void restart() { m_total.restart(); }

    Tables tabulate(std::span<const slicewise_task> tasks);
    void launch(const Tables& tables, std::byte* onDevice, void* stream);

private:
    Batch planesOf(const slicewise_planes& planes, const std::string& role) const;
    Batch outputOf(const slicewise_planes& planes, const Shape& shape, int count) const;
    Extras extrasOf(const slicewise_task& task, const Plan& plan);
    std::vector<std::size_t> workspaceParts(const Program& program) const;

    // Calls launch(kernel, in, out, scratch) for each launch of the task.
    template <class Launch>
    void forEachLaunch(const slicewise_task& task, const Program& program, Launch launch);

    DeviceChoice m_choice;
    OpenedDevice m_opened;
    Device& m_device = *m_opened.device;
    std::unique_ptr<Queue> m_queue = m_device.queue();
    std::unique_ptr<MemoryResource> m_memory = m_device.memory(MemoryKind::Plain);
    ProgramCache m_programs;
    int m_levels = m_programs.recipe().levels();
    RunningTotal m_total{m_device, *m_memory, *m_queue, Layout::Pitched};
    std::vector<Batch> m_arrays;
    std::vector<Batch> m_targets;
    Shape m_lastShape; // These two are of the last slice that was reduced.
    Extras m_lastExtras;
};

} // namespace slicewise
