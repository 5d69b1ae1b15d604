#pragma once

#include "app/window/step_times.h"
#include "app/window/view_controller.h"

namespace slicewise {

// Owns all that lies behind the window: the worker, the workspace, the exports and one controller
// for each view. Widgets connect to those directly.
class WindowModel {
public:
    WindowModel(DeviceChoice choice, const Recipe& recipe);
    WindowModel(DeviceOpener open, const Recipe& recipe);

    Worker& worker() { return m_worker; }
    Workspace& workspace() { return m_workspace; }
    ExportQueue& exports() { return m_exports; }
    const StepTimes& stepTimes() const { return m_stepTimes; }

    // In the order of the list of views.
    std::span<const std::unique_ptr<ViewController>> controllers() { return m_controllers; }
    ViewController& controllerOf(View view) { return *m_controllers[static_cast<int>(view)]; }

    // Throws std::logic_error if no view has a controller of that class.
    template <class Controller>
    Controller& controller()
    {
        for (const auto& candidate : m_controllers) {
            if (auto* found = dynamic_cast<Controller*>(candidate.get()))
                return *found;
        }
        throw std::logic_error("The controller's view is not in the list of views.");
    }

    void setVisibleView(std::optional<View> view);
    // Saves the workspace with every view's part. The file will open in the given view.
    void saveWorkspace(const std::string& path, View view, const std::function<void()>& then = {});

private:
    Worker m_worker;
    Workspace m_workspace;
    ExportQueue m_exports{m_worker};
    StepTimes m_stepTimes{m_worker, m_workspace, m_exports};
    std::vector<std::unique_ptr<ViewController>> m_controllers;
};

} // namespace slicewise
